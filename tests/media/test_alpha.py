"""Whatever is transparent is black, wherever a picture is used."""

from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image, ImageCms

from savl.media.conforming import Conformer
from savl.media.cuts import mark_cuts
from savl.media.file import FileSource
from savl.media.pictures import read_picture
from tests.videos import RATE, scenery

SIZE = WIDTH, HEIGHT = 96, 48
ORANGE = np.array([220, 120, 40])
COUNT = 20
LOSSLESS = {"lossless": "1", "auto-alt-ref": "0"}


def graphic(hidden):
    """A third each of solid orange, half-transparent orange, and wholly hidden scenery."""
    picture = np.dstack([scenery(hidden, SIZE), np.zeros((HEIGHT, WIDTH), np.uint8)])
    picture[:, :32], picture[:, 32:64] = (*ORANGE, 255), (*ORANGE, 128)
    return picture


def assert_over_black(picture):
    middles = picture[len(picture) // 2, picture.shape[1] // 6 :: picture.shape[1] // 3]
    assert middles == pytest.approx(np.array([ORANGE, ORANGE / 2, ORANGE * 0]), abs=5)


def filmed(path, codec, pixel_format, pictures, options=None):
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, RATE, options)
        stream.cctx.width, stream.cctx.height, stream.cctx.pix_fmt = *SIZE, pixel_format
        for picture in pictures:
            frame = av.VideoFrame.from_ndarray(
                picture, "pal8" if pixel_format == "pal8" else "rgba"
            )
            container.mux(
                stream.encode(frame.reformat(format=pixel_format, dst_colorspace="ITU601"))
            )
        container.mux(stream.encode())
    return path


@pytest.mark.parametrize(
    ("name", "codec", "pixel_format", "options"),
    [
        ("a.mov", "prores_ks", "yuva444p10le", {"profile": "4444"}),
        ("a.mov", "qtrle", "argb", None),
        ("a.mov", "png", "rgba64be", None),
        ("a.mkv", "ffv1", "yuva420p", None),
        ("a.avi", "rawvideo", "bgra", None),
        ("a.webm", "libvpx-vp9", "yuva420p", LOSSLESS),
        ("a.webm", "libvpx", "yuva420p", {"auto-alt-ref": "0", "b": "5M"}),
    ],
)
def test_video_is_shown_and_cut_over_black(tmp_path, name, codec, pixel_format, options):
    pictures = (graphic(number // 10) for number in range(COUNT))
    with FileSource(filmed(tmp_path / name, codec, pixel_format, pictures, options)) as source:
        frames = list(source.frames())
        sought = source.frame_at(3 / RATE)
    assert len(frames) == COUNT
    for frame in frames[-1], sought:
        assert_over_black(frame.picture())
        assert_over_black(frame.picture(48))
        assert_over_black(Conformer(*SIZE, "yuv444p").conformed(frame).to_ndarray(format="rgb24"))
        assert frame.thumbnail()[:, 18, 56].tolist() == pytest.approx([16, 128, 128], abs=1)


def test_a_change_of_hidden_colour_is_no_cut_and_a_change_of_alpha_is(tmp_path):
    shots = [(0, 0), (1, 0), (1, 255)]
    pictures = (
        np.dstack([scenery(scene, SIZE), np.full((HEIGHT, WIDTH), alpha, np.uint8)])
        for scene, alpha in shots
        for _ in range(12)
    )
    with FileSource(filmed(tmp_path / "a.mov", "qtrle", "argb", pictures)) as source:
        assert [frame.time * RATE for frame, cut in mark_cuts(source.frames()) if cut] == [24]


def test_the_unused_byte_of_a_32_bit_avi_hides_nothing(tmp_path):
    padded = np.full((HEIGHT, WIDTH, 4), (*ORANGE, 0), np.uint8)
    with FileSource(filmed(tmp_path / "a.avi", "rawvideo", "bgra", [padded] * 2)) as source:
        assert (source.frame_at(Fraction(0)).picture() == ORANGE).all()


def test_a_palette_is_shown_over_black(tmp_path):
    palette = np.zeros((256, 4), np.uint8)
    palette[:3] = [(alpha, *ORANGE) for alpha in (255, 128, 0)]
    indices = np.tile(np.arange(3, dtype=np.uint8).repeat(32), (HEIGHT, 1))
    with FileSource(filmed(tmp_path / "a.mov", "png", "pal8", [(indices, palette)] * 2)) as source:
        assert_over_black(source.frame_at(Fraction(0)).picture())


def test_hidden_colour_does_not_bleed_into_a_smaller_picture(tmp_path):
    stripes = np.full((HEIGHT, WIDTH, 4), (0, 255, 0, 0), np.uint8)
    stripes[:, ::2] = 200, 0, 0, 255
    with FileSource(filmed(tmp_path / "a.mov", "qtrle", "argb", [stripes] * 2)) as source:
        picture = source.frame_at(Fraction(0)).picture(24)
    assert (picture == (100, 0, 0)).all()


def test_opaque_prores_4444_reaches_a_clip_at_its_own_depth(tmp_path):
    solid = np.dstack([scenery(0, SIZE), np.full((HEIGHT, WIDTH), 255, np.uint8)])
    path = filmed(tmp_path / "a.mov", "prores_ks", "yuva444p10le", [solid] * 2, {"profile": "4444"})
    with FileSource(path) as source:
        assert source.frame_at(Fraction(0)).untouched().format.name == "yuva444p12le"


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.webp"])
@pytest.mark.parametrize("has_profile", [False, True])
def test_a_photograph_is_read_over_black(tmp_path, name, has_profile):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    details = {"icc_profile": profile} if has_profile else {}
    Image.fromarray(graphic(0)).save(tmp_path / name, lossless=True, exact=True, **details)
    assert_over_black(read_picture(tmp_path / name))


@pytest.mark.parametrize(("name", "mode"), [("a.gif", "P"), ("a.png", "P"), ("a.png", "L")])
def test_a_photograph_s_transparent_colour_is_black(tmp_path, name, mode):
    image = Image.fromarray(np.array([[200, 100]], np.uint8)).convert(mode)
    image.save(tmp_path / name, transparency=100)
    assert read_picture(tmp_path / name).tolist() == [[[200] * 3, [0] * 3]]
