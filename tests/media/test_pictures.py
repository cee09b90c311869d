"""Stills of every kind become upright RGB."""

import numpy as np
import pytest
from PIL import ExifTags, Image

from savl.errors import SavlError
from savl.media.pictures import from_jpeg, read_picture, shrink, to_jpeg
from tests.videos import numbered_picture, read_number, scenery

PICTURE = numbered_picture(1234, background=scenery(0))
TURN_CLOCKWISE = 6


@pytest.mark.parametrize(
    ("mode", "name"),
    [("L", "a.png"), ("RGBA", "a.png"), ("P", "a.png"), ("CMYK", "a.jpg"), ("RGB", "été:%d.jpg")],
)
def test_any_kind_of_image_is_read_as_rgb(tmp_path, mode, name):
    image = Image.fromarray(PICTURE).convert(mode)
    image.save(tmp_path / name, quality=95)
    expected = np.asarray(image.convert("RGB"), int)
    assert np.abs(read_picture(tmp_path / name) - expected).mean() < 3


def test_sixteen_bits_become_eight(tmp_path):
    Image.fromarray(np.full((4, 4), 0x8080, np.uint16)).save(tmp_path / "a.png")
    assert (read_picture(tmp_path / "a.png") == 0x80).all()


def test_exif_sets_a_picture_upright(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = TURN_CLOCKWISE
    Image.fromarray(np.rot90(PICTURE)).save(tmp_path / "a.jpg", exif=exif)
    picture = read_picture(tmp_path / "a.jpg", longest_side=160)
    assert (picture.shape, read_number(picture)) == ((90, 160, 3), 1234)


@pytest.mark.parametrize("content", [None, b"", b"Notes"])
def test_what_is_not_an_image_is_refused_by_name(tmp_path, content):
    path = tmp_path / "notes.jpg"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(SavlError, match=r"notes\.jpg"):
        read_picture(path)


def test_shrinking_never_enlarges_or_loses_a_side():
    assert shrink(PICTURE, 1000).shape == PICTURE.shape
    assert shrink(PICTURE[:1], 10).shape == (1, 10, 3)


def test_a_jpeg_keeps_the_colours():
    assert np.abs(from_jpeg(to_jpeg(PICTURE)) - PICTURE.astype(int)).mean() < 4
    assert len(to_jpeg(PICTURE, quality=30)) < len(to_jpeg(PICTURE))
