"""How stored pixels are stretched and turned for display."""

import struct
from dataclasses import dataclass
from fractions import Fraction
from typing import Self, cast

import cv2

from savl.arrays import Picture

_DISPLAY_MATRIX = struct.Struct("9i")
_ABOUT_HORIZONTAL_AXIS, _ABOUT_VERTICAL_AXIS = 0, 1


@dataclass(frozen=True)
class Geometry:
    """A size as displayed, and the steps, in order, that set a stored picture upright."""

    width: int
    height: int
    transposed: bool = False
    mirrored: bool = False
    upside_down: bool = False
    pixel_aspect: Fraction = Fraction(1)
    """The width of a stored pixel over its height."""

    @classmethod
    def stated(cls, width: int, height: int, pixel_aspect: Fraction, matrix: bytes | None) -> Self:
        """From a stored size and FFmpeg's display matrix, to the nearest quarter turn."""
        width = max(1, round(width * pixel_aspect))
        # PyAV's `rotation` cannot express the mirroring that front cameras record.
        if matrix is None:
            return cls(width, height, pixel_aspect=pixel_aspect)
        x_to_x, x_to_y, _, y_to_x, y_to_y, *_ = _DISPLAY_MATRIX.unpack(matrix)
        if abs(x_to_y) > abs(x_to_x):
            return cls(height, width, True, y_to_x < 0, x_to_y < 0, pixel_aspect)
        return cls(width, height, False, x_to_x < 0, y_to_y < 0, pixel_aspect)

    @property
    def turns(self) -> bool:
        """Whether a stored picture is not yet upright."""
        return self.transposed or self.mirrored or self.upside_down

    def upright(self, stored: Picture) -> Picture:
        """Turn a picture from the way it is stored to the way it is shown."""
        picture = cv2.transpose(stored) if self.transposed else stored
        if self.mirrored:
            picture = cv2.flip(picture, _ABOUT_VERTICAL_AXIS)
        if self.upside_down:
            picture = cv2.flip(picture, _ABOUT_HORIZONTAL_AXIS)
        return cast(Picture, picture)
