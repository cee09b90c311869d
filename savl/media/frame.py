"""A decoded frame, which is converted and scaled only when asked."""

from copy import copy
from fractions import Fraction
from typing import cast

import cv2
import numpy as np
from av import VideoFrame
from numpy.typing import NDArray

from savl.arrays import Picture
from savl.media.geometry import Geometry
from savl.media.pictures import fit
from savl.media.pixels import Pixels

type Thumbnail = NDArray[np.uint8]
"""Y, U and V planes in limited range, shaped (3, THUMBNAIL_HEIGHT, THUMBNAIL_WIDTH)."""

THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT = 64, 36

_THUMBNAIL_OVERSAMPLING = 2


class Frame:
    """One picture of a source, on screen from `time` up to `end`. Threads may share it."""

    __slots__ = ("_geometry", "_pixels", "end", "time")

    def __init__(
        self, decoded: VideoFrame, geometry: Geometry, time: Fraction, end: Fraction
    ) -> None:
        self.time = time
        self.end = end
        self._pixels = Pixels(decoded)
        self._geometry = geometry

    def __repr__(self) -> str:
        return f"<Frame from {float(self.time):.3f} s to {float(self.end):.3f} s>"

    def delayed(self, seconds: Fraction) -> Frame:
        """The same picture, on a timeline that began this much earlier."""
        later = copy(self)
        later.time, later.end = self.time + seconds, self.end + seconds
        return later

    def lasting_until(self, end: Fraction) -> Frame:
        changed = copy(self)
        changed.end = end
        return changed

    @property
    def size(self) -> tuple[int, int]:
        """The width and height as displayed."""
        return self._geometry.width, self._geometry.height

    def untouched(self) -> VideoFrame | None:
        """The frame as it was decoded, if it needs nothing but stretching to look right."""
        decoded = self._pixels.decoded
        needs_more = self._geometry.turns or decoded.interlaced_frame
        return None if needs_more or not self._pixels.are_ordinary() else decoded

    def picture(self, longest_side: int | None = None) -> Picture:
        """The frame as displayed, scaled down if a side would exceed `longest_side`."""
        width, height = fit(self._geometry.width, self._geometry.height, longest_side)
        if self._geometry.transposed:
            width, height = height, width
        scale = self._one_field if self._pixels.decoded.interlaced_frame else self._pixels.rgb
        return self._geometry.upright(scale(width, height))

    def thumbnail(self) -> Thumbnail:
        """A tiny upright copy, for comparing frames. It is not kept in proportion.

        It averages a sparse grid of pixels, so its cost hardly grows with the frame's size.
        """
        width = THUMBNAIL_WIDTH * _THUMBNAIL_OVERSAMPLING
        height = THUMBNAIL_HEIGHT * _THUMBNAIL_OVERSAMPLING
        geometry = self._geometry
        grid = self._pixels.grid(*((height, width) if geometry.transposed else (width, height)))
        if geometry.turns:
            grid = np.array([geometry.upright(plane) for plane in grid])
        stacked = grid.reshape(-1, width)
        shrinkage = 1 / _THUMBNAIL_OVERSAMPLING
        averaged = cv2.resize(stacked, None, None, shrinkage, shrinkage, cv2.INTER_AREA)
        return cast(Thumbnail, averaged.reshape(-1, THUMBNAIL_HEIGHT, THUMBNAIL_WIDTH))

    def _one_field(self, width: int, height: int) -> Picture:
        """Every other line, which are all of one moment and so show no combing."""
        field = self._pixels.rgb(width, self._pixels.decoded.height)[::2]
        method = cv2.INTER_LINEAR if height > len(field) else cv2.INTER_AREA
        return cast(Picture, cv2.resize(field, (width, height), interpolation=method))
