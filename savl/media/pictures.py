"""Still pictures: reading, shrinking and JPEG."""

from pathlib import Path
from typing import cast

import cv2
import numpy as np

from savl.arrays import Picture
from savl.errors import SavlError


def read_picture(path: Path, longest_side: int | None = None) -> Picture:
    """Read an image file as upright RGB, no larger than `longest_side`."""
    try:
        # OpenCV cannot open every file name on every system, so it is given the bytes.
        data = path.read_bytes()
    except OSError as error:
        raise SavlError(f"{path} cannot be read: {error.strerror}.") from error
    picture = _decode(data, str(path))
    return picture if longest_side is None else shrink(picture, longest_side)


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


def to_jpeg(picture: Picture, quality: int = 85) -> bytes:
    """Compress a picture, at a quality from 0 to 100."""
    blue_first = cv2.cvtColor(picture, cv2.COLOR_RGB2BGR)
    _, data = cv2.imencode(".jpg", blue_first, [cv2.IMWRITE_JPEG_QUALITY, quality])
    return data.tobytes()


def from_jpeg(data: bytes) -> Picture:
    """Decompress what `to_jpeg` made."""
    return _decode(data, "The data")


def _decode(data: bytes, name: str) -> Picture:
    complaint = f"{name} is not an image that can be read."
    try:
        blue_first = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error as error:
        raise SavlError(complaint) from error
    if blue_first is None:
        raise SavlError(complaint)
    return cast(Picture, cv2.cvtColor(blue_first, cv2.COLOR_BGR2RGB))
