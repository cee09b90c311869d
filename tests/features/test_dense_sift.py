import numpy as np
import pytest

from savl.features.dense_sift import BYTE_SCALE, dense_sift, mirrored
from tests.features.plain_sift import MIN_CONTRAST, plain_sift
from tests.videos import scenery


def grey(width, height):
    return np.ascontiguousarray(scenery(3, (width, height))[..., 1])


@pytest.mark.parametrize(
    ("width", "height", "step"),
    [(100, 60, 5), (97, 53, 5), (16, 16, 5), (20, 64, 5), (64, 21, 5), (83, 79, 10), (83, 79, 15)],
)
def test_descriptors_agree_with_the_plain_version(width, height, step):
    picture = grey(width, height)
    expected, patches = plain_sift(picture, step), dense_sift(picture, step)

    assert list(map(tuple, patches.corners.tolist())) == list(expected)
    levels = np.array([descriptor for descriptor, _ in expected.values()]) * BYTE_SCALE
    np.testing.assert_allclose(patches.descriptors, levels.clip(max=255), atol=1.5)


def test_patches_are_dropped_by_their_contrast():
    fading = 128 + (grey(200, 40) - 128.0) * np.linspace(0, 1, 200)
    picture = fading.astype(np.uint8)
    contrasts = {corner: contrast for corner, (_, contrast) in plain_sift(picture).items()}
    strong = {corner for corner, contrast in contrasts.items() if contrast > 1.01 * MIN_CONTRAST}
    faint = {corner for corner, contrast in contrasts.items() if contrast < 0.99 * MIN_CONTRAST}

    kept = set(map(tuple, dense_sift(picture).corners.tolist()))

    assert strong
    assert faint
    assert strong <= kept <= contrasts.keys() - faint


@pytest.mark.parametrize(
    "picture",
    [grey(1, 1), grey(15, 90), grey(90, 15), grey(90, 1), np.full((50, 50), 200, np.uint8)],
    ids=["one pixel", "narrow", "low", "one row", "blank"],
)
def test_tiny_and_blank_pictures_have_no_patches(picture):
    assert dense_sift(picture).descriptors.shape == (0, 128)


def test_mirroring_descriptors_is_describing_the_mirror_image():
    picture = grey(41, 16)  # At this width the grid is its own mirror image.
    flipped = dense_sift(np.ascontiguousarray(picture[:, ::-1])).descriptors[::-1]

    np.testing.assert_allclose(mirrored(dense_sift(picture).descriptors), 1.0 * flipped, atol=1)
