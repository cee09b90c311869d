"""A decoded frame, which is converted and scaled only when asked."""

import os
import threading
from copy import copy
from fractions import Fraction
from functools import lru_cache
from typing import cast

import cv2
import numpy as np
from av import VideoFrame
from av.video.reformatter import Colorspace, Interpolation, VideoReformatter
from numpy.typing import NDArray

from savl.arrays import Picture
from savl.media.geometry import Geometry
from savl.media.light import curve_of, for_ordinary_screen
from savl.media.pictures import fit

type Thumbnail = NDArray[np.uint8]
"""Y, U and V planes, shaped (3, THUMBNAIL_HEIGHT, THUMBNAIL_WIDTH)."""

THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT = 64, 36

_THUMBNAIL_OVERSAMPLING = 2
_UNSPECIFIED_MATRIX = 2  # FFmpeg's AVCOL_SPC_UNSPECIFIED
_WIDEST_STANDARD_DEFINITION, _TALLEST_STANDARD_DEFINITION = 1024, 608
_SCALERS_KEPT = 16 + 2 * (os.cpu_count() or 1)


class Frame:
    """One picture of a source, on screen from `time` up to `end`. Threads may share it."""

    __slots__ = ("_curve", "_decoded", "_geometry", "_scaling", "end", "time")

    def __init__(
        self, decoded: VideoFrame, geometry: Geometry, time: Fraction, end: Fraction
    ) -> None:
        self.time = time
        self.end = end
        self._decoded = decoded
        self._geometry = geometry
        self._curve = curve_of(decoded)
        # PyAV rewrites a frame's colour tags for as long as it is scaling it.
        self._scaling = threading.Lock()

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
        needs_more = self._geometry.turns or self._decoded.interlaced_frame or self._curve
        return None if needs_more else self._decoded

    def picture(self, longest_side: int | None = None) -> Picture:
        """The frame as displayed, scaled down if a side would exceed `longest_side`."""
        width, height = fit(self._geometry.width, self._geometry.height, longest_side)
        if self._geometry.transposed:
            width, height = height, width
        scale = self._one_field if self._decoded.interlaced_frame else self._rgb
        stored = scale(width, height)
        if self._curve:
            stored = for_ordinary_screen(stored, self._curve)
        return self._geometry.upright(stored)

    def thumbnail(self) -> Thumbnail:
        """A tiny copy, for comparing frames.

        It averages a sparse grid of pixels, so its cost hardly grows with the frame's size.
        It is neither turned upright nor kept in proportion.
        """
        width = THUMBNAIL_WIDTH * _THUMBNAIL_OVERSAMPLING
        height = THUMBNAIL_HEIGHT * _THUMBNAIL_OVERSAMPLING
        grid = self._scaled(width, height, "yuv444p", Interpolation.POINT)
        stacked = grid.reshape(-1, width)
        shrinkage = 1 / _THUMBNAIL_OVERSAMPLING
        averaged = cv2.resize(stacked, None, None, shrinkage, shrinkage, cv2.INTER_AREA)
        return cast(Thumbnail, averaged.reshape(-1, THUMBNAIL_HEIGHT, THUMBNAIL_WIDTH))

    def _one_field(self, width: int, height: int) -> Picture:
        """Every other line, which are all of one moment and so show no combing."""
        field = self._rgb(width, self._decoded.height)[::2]
        method = cv2.INTER_LINEAR if height > len(field) else cv2.INTER_AREA
        return cast(Picture, cv2.resize(field, (width, height), interpolation=method))

    def _rgb(self, width: int, height: int) -> Picture:
        matrix = assumed_matrix(self._decoded)
        # A copy is contiguous, and never shares memory with a frame that was RGB already.
        return self._scaled(width, height, "rgb24", Interpolation.AREA, matrix).copy()

    def _scaled(
        self,
        width: int,
        height: int,
        pixel_format: str,
        interpolation: Interpolation,
        matrix: Colorspace | None = None,
    ) -> NDArray[np.uint8]:
        scaler = _scaler(threading.get_ident(), width, height, pixel_format)
        with self._scaling:
            scaled = scaler.reformat(
                self._decoded,
                width,
                height,
                pixel_format,
                src_colorspace=matrix,
                interpolation=interpolation,
                threads=1,
            )
        return cast(NDArray[np.uint8], scaled.to_ndarray())


def assumed_matrix(decoded: VideoFrame) -> Colorspace | None:
    """The colour matrix that players assume for an untagged frame, or None if it is tagged."""
    if decoded.colorspace != _UNSPECIFIED_MATRIX:
        return None
    high_definition = (
        decoded.width > _WIDEST_STANDARD_DEFINITION or decoded.height > _TALLEST_STANDARD_DEFINITION
    )
    return Colorspace.ITU709 if high_definition else Colorspace.ITU601


@lru_cache(maxsize=_SCALERS_KEPT)
def _scaler(thread: int, width: int, height: int, pixel_format: str) -> VideoReformatter:
    """A scaler for each thread and output, as setting one up costs more than using it."""
    return VideoReformatter()
