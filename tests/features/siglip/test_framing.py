import numpy as np
import pytest

from savl.features.siglip.framing import squared, without_bars

SCENE = np.random.default_rng(0).integers(60, 256, (90, 50, 3), np.uint8)


def framed(rows, columns):
    return np.pad(SCENE, [rows, columns, (0, 0)], constant_values=6)


@pytest.mark.parametrize(("rows", "columns"), [(0, 0), (15, 0), (0, 55), (10, 20)])
def test_bars_are_left_out(rows, columns):
    assert np.array_equal(without_bars(framed((rows, rows), (columns, columns))), SCENE)


@pytest.mark.parametrize(
    "picture",
    [framed((40, 0), (0, 0)), framed((200, 200), (200, 200)), np.zeros((9, 16, 3), np.uint8)],
    ids=["night sky", "a light in the dark", "black"],
)
def test_darkness_is_not_taken_for_bars(picture):
    assert without_bars(picture).shape == picture.shape


@pytest.mark.parametrize("shape", [(200, 400), (16, 400), (400, 16), (8, 8)])
def test_the_square_keeps_the_corners(shape):
    picture = np.zeros((*shape, 3), np.uint8)
    picture[: shape[0] // 8, : shape[1] // 8] = picture[-shape[0] // 8 :, -shape[1] // 8 :] = 255
    square = squared(picture, 32)
    assert square.shape == (32, 32, 3)
    assert min(square[0, 0, 0], square[-1, -1, 0]) > 200
