"""Still pictures: reading, shrinking, compositing and JPEG."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageCms, ImageOps
from pillow_heif import register_heif_opener

from savl.arrays import Picture
from savl.errors import SavlError
from savl.media.limits import MAX_STILL_PIXELS

register_heif_opener()
# Pillow refuses twice its maximum, before decoding, and warns of anything in between.
Image.MAX_IMAGE_PIXELS = MAX_STILL_PIXELS // 2
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)

OPAQUE = 255

_FORMATS = ("JPEG", "PNG", "HEIF", "AVIF", "WEBP", "TIFF", "BMP", "GIF", "PPM")
"""Pillow would try others too, and hands PostScript to another program."""
_SMALLEST_DRAFT = 1024
"""A large JPEG is decoded at a fraction of its size, but with pixels to spare for averaging."""
_TRANSPOSING_ORIENTATIONS = range(5, 9)
_SRGB = ImageCms.createProfile("sRGB")


def read_picture(path: Path, longest_side: int | None = None) -> Picture:
    """Read an image file as upright sRGB over black, no larger than `longest_side`."""
    with _opened(path) as image:
        if longest_side is not None:
            image.draft(None, fit(*image.size, max(longest_side, _SMALLEST_DRAFT)))
        upright = ImageOps.exif_transpose(image)
        picture = np.array(_in_srgb(upright))
        if upright.has_transparency_data:
            picture = over_black(picture, np.array(upright.convert("RGBA").getchannel("A")))
    return picture if longest_side is None else shrink(picture, longest_side)


def picture_size(path: Path) -> tuple[int, int]:
    """An image's width and height when upright, from its header."""
    with _opened(path) as image:
        transposed = image.getexif().get(ExifTags.Base.Orientation) in _TRANSPOSING_ORIENTATIONS
        return (image.height, image.width) if transposed else image.size


def fit(width: int, height: int, longest_side: int | None) -> tuple[int, int]:
    """Scale a size down, never up, so that neither side exceeds `longest_side`.

    >>> fit(1920, 1080, 640), fit(320, 240, 640)
    ((640, 360), (320, 240))
    """
    if longest_side is None or max(width, height) <= longest_side:
        return width, height
    scale = longest_side / max(width, height)
    return max(1, round(width * scale)), max(1, round(height * scale))


def resize(picture: Picture, width: int, height: int) -> Picture:
    """Area-average a picture to an exact size. One already that size is returned as it is."""
    if picture.shape[:2] == (height, width):
        return picture
    return cast(Picture, cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA))


def shrink(picture: Picture, longest_side: int) -> Picture:
    """Scale a picture down, never up, so that neither side exceeds `longest_side`."""
    height, width = picture.shape[:2]
    return resize(picture, *fit(width, height, longest_side))


def over_black(colour: Picture, alpha: NDArray[np.uint8]) -> Picture:
    return cast(Picture, cv2.multiply(colour, cv2.merge([alpha] * 3), scale=1 / OPAQUE))


def to_jpeg(picture: Picture, quality: int = 85) -> bytes:
    """Compress a picture, at a quality from 0 to 100."""
    blue_first = cv2.cvtColor(picture, cv2.COLOR_RGB2BGR)
    _, data = cv2.imencode(".jpg", blue_first, [cv2.IMWRITE_JPEG_QUALITY, quality])
    return data.tobytes()


def from_jpeg(data: bytes) -> Picture:
    """Decompress what `to_jpeg` made."""
    blue_first = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    if blue_first is None:
        raise SavlError("The data is not an image that can be read.")
    return cast(Picture, cv2.cvtColor(blue_first, cv2.COLOR_BGR2RGB))


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    try:
        with Image.open(path, formats=_FORMATS) as image:
            yield image
    except Image.DecompressionBombError as error:
        limit = f"{MAX_STILL_PIXELS // 10**6} megapixels"
        raise SavlError(f"{path} is too large a picture. The limit is {limit}.") from error
    except Exception as error:  # Each decoder has its own ways to fail on a damaged file.
        if isinstance(error, OSError) and error.strerror:
            raise SavlError(f"{path} cannot be read: {error.strerror}.") from error
        raise SavlError(f"{path} is not an image that can be read.") from error


def _in_srgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):  # Which `convert` would clip rather than scale.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if profile := image.info.get("icc_profile"):
        with suppress(ImageCms.PyCMSError):  # A broken profile leaves the colours as they are.
            image = (
                ImageCms.profileToProfile(image, BytesIO(profile), _SRGB, outputMode="RGB") or image
            )
    return image.convert("RGB")
