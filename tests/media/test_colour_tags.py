"""Any colour tags can be shown and cut, in the right colours if the tags mean anything."""

from fractions import Fraction

import av
import numpy as np
import pytest

from savl.media.conforming import Conformer
from savl.media.file import FileSource
from savl.media.frame import Frame
from savl.media.geometry import Geometry
from tests.videos import numbered_picture, numbered_video, scenery

BT709, BT2020, DISPLAY_P3 = 1, 9, 12
LINEAR, LOG, PQ, CINEMA, HLG = 8, 9, 16, 17, 18
LIMITED, FULL = 1, 2
SIDE = 16


def patch(levels, matrix, transfer=BT709, primaries=BT709, colour_range=LIMITED):
    """A frame of one colour, given as three 10-bit levels."""
    decoded = av.VideoFrame(SIDE, SIDE, "yuv444p10le")
    for plane, level in zip(decoded.planes, levels, strict=True):
        plane.update(np.full(plane.buffer_size // 2, round(level), "<u2"))
    decoded.colorspace, decoded.color_trc = matrix, transfer
    decoded.color_primaries, decoded.color_range = primaries, colour_range
    return Frame(decoded, Geometry(SIDE, SIDE), Fraction(0), Fraction(1))


def limited(luma, first, second):
    return 64 + 876 * luma, 512 + 896 * first, 512 + 896 * second


def ordinary(signal, red_share=0.2627, blue_share=0.0593):
    """The levels of R′, G′ and B′ by the usual kind of matrix, which is BT.2020's by default."""
    red, green, blue = signal
    luma = red_share * red + (1 - red_share - blue_share) * green + blue_share * blue
    return limited(luma, (blue - luma) / (2 - 2 * blue_share), (red - luma) / (2 - 2 * red_share))


def clipped(frame):
    """The picture that a clip is given."""
    return Conformer(*frame.size, "yuv444p").conformed(frame).to_ndarray(format="rgb24")


def assert_shown_and_cut_as(frame, colour):
    assert frame.picture()[8, 8].tolist() == pytest.approx(list(map(int, colour)), abs=3)
    assert clipped(frame)[8, 8].tolist() == pytest.approx(list(map(int, colour)), abs=3)


def bt709_signal(light):
    return 1.0993 * np.asarray(light) ** 0.45 - 0.0993


def pq_signal(light):
    power = np.asarray(light) ** (2610 / 16384)
    return ((3424 + 77216 * power) / (4096 + 76544 * power)) ** (2523 / 32)


def hlg_signal(light):
    return np.sqrt(3 * np.asarray(light))


@pytest.mark.parametrize("matrix", [*range(20), 255])
def test_a_file_with_any_matrix_is_shown_and_cut(tmp_path, matrix):
    grey = np.full((1, 1, 3), 100, np.uint8)
    path = numbered_video(tmp_path / "a.mp4", 1, size=(64, 48), background=lambda _: grey)
    with av.open(path) as container:
        decoded = next(container.decode(video=0))
    decoded.colorspace = matrix
    frame = Frame(decoded, Geometry(64, 48), Fraction(0), Fraction(1))
    assert frame.thumbnail()[:, 20, 20].tolist() == pytest.approx([102, 128, 128], abs=1)
    assert_shown_and_cut_as(frame, [100] * 3)


@pytest.mark.parametrize("tags", ["colormatrix=ICtCp", "colormatrix=GBR"])
def test_tags_that_mean_nothing_are_ignored(tmp_path, tags):
    options = {"x264-params": tags, "crf": "5"}
    path = numbered_video(tmp_path / "a.mp4", 1, background=scenery, options=options)
    with FileSource(path) as source:
        picture = source.frame_at(Fraction(0)).picture()
    assert np.abs(picture - numbered_picture(0, background=scenery(0)).astype(int)).mean() < 3


@pytest.mark.parametrize("pixel_format", ["yuv420p", "gray", "rgb24", "yuva444p"])
def test_every_transfer_and_primaries_leave_black_black(pixel_format):
    for tag in [*range(24), 255, 256]:
        black = av.VideoFrame.from_ndarray(np.zeros((SIDE, SIDE, 3), np.uint8), "rgb24")
        decoded = black.reformat(format=pixel_format, dst_colorspace="ITU709")
        decoded.colorspace = decoded.color_trc = decoded.color_primaries = tag
        frame = Frame(decoded, Geometry(SIDE, SIDE), Fraction(0), Fraction(1))
        assert frame.picture().max() == clipped(frame).max() == 0


@pytest.mark.parametrize("colour", [(200, 40, 60), (30, 180, 220)])
def test_ycgco_is_undone(colour):
    red, green, blue = np.array(colour) / 255
    luma, greenness = green / 2 + (red + blue) / 4, green / 2 - (red + blue) / 4
    levels = 64 + 876 * luma, 512 + 876 * greenness, 512 + 876 * (red - blue) / 2
    assert_shown_and_cut_as(patch(levels, 8), colour)


def test_reversible_ycgco_is_undone():
    red, green, blue = 200, 40, 60
    levels = (red + 2 * green + blue) / 4, 512 + green - (red + blue) / 2, 512 + red - blue
    assert_shown_and_cut_as(patch(levels, 16, colour_range=FULL), (red, green, blue))


@pytest.mark.parametrize("matrix", [10, 13])
@pytest.mark.parametrize("light", [(0.5, 0.15, 0.1), (0.15, 0.2, 0.6)])
def test_constant_luminance_looks_as_the_ordinary_matrix_does(matrix, light):
    red, _, blue = signal = bt709_signal(light)
    luma = bt709_signal(np.dot(light, [0.2627, 0.6780, 0.0593]))
    levels = limited(
        luma,
        (blue - luma) / (1.9404 if blue < luma else 1.5816),
        (red - luma) / (1.7184 if red < luma else 0.9936),
    )
    expected = patch(ordinary(signal), BT2020, primaries=BT2020).picture()[8, 8]
    assert_shown_and_cut_as(patch(levels, matrix, primaries=BT2020), expected)


@pytest.mark.parametrize(
    ("transfer", "to_signal", "light", "chroma"),
    [
        (PQ, pq_signal, (0.008, 0.003, 0.002), [[6610, -13613, 7003], [17933, -17390, -543]]),
        (HLG, hlg_signal, (0.08, 0.03, 0.02), [[3625, -7465, 3840], [9500, -9212, -288]]),
    ],
)
def test_ictcp_looks_as_the_ordinary_matrix_does(transfer, to_signal, light, chroma):
    cones = to_signal(np.dot([[1688, 2146, 262], [683, 2951, 462], [99, 309, 3688]], light) / 4096)
    levels = limited(cones[:2].mean(), *np.dot(chroma, cones) / 4096)
    expected = patch(ordinary(to_signal(light)), BT2020, transfer, BT2020).picture()[8, 8]
    assert_shown_and_cut_as(patch(levels, 14, transfer, BT2020), expected)


def test_display_p3_and_a_matrix_made_from_it_are_converted():
    colour = np.array([200, 60, 60])
    to_p3 = [[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]]
    signal = np.dot(to_p3, (colour / 255) ** 2.4) ** (1 / 2.4)
    assert_shown_and_cut_as(patch(ordinary(signal, 0.2290, 0.0793), 12, BT709, DISPLAY_P3), colour)


@pytest.mark.parametrize(
    ("transfer", "to_signal"),
    [
        (LINEAR, lambda light: light),
        (LOG, lambda light: 1 + np.log10(light) / 2),
        (CINEMA, lambda light: (light * 48 / 52.37) ** (1 / 2.6)),
    ],
)
def test_unusual_transfers_are_converted(transfer, to_signal):
    colour = np.array([200, 120, 70])
    levels = ordinary(to_signal((colour / 255) ** 2.4))
    assert_shown_and_cut_as(patch(levels, BT2020, transfer), colour)
