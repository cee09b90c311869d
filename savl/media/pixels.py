"""A decoded frame's pixels, whatever their format and colour tags, as an ordinary screen's."""

import os
import threading
from functools import lru_cache
from typing import Any

import numpy as np
from av import VideoFrame
from av.video.reformatter import ColorRange, Interpolation, VideoReformatter
from numpy.typing import NDArray

from savl.arrays import Picture
from savl.media.alpha import has_alpha
from savl.media.light import for_ordinary_screen, light_of
from savl.media.matrices import assumed_matrix, to_rgb, unusual_inverse
from savl.media.pictures import OPAQUE, over_black, resize

YUV_BLACK = np.array([16, 128, 128], np.float32).reshape(-1, 1, 1)

_SCALERS_KEPT = 16 + 2 * (os.cpu_count() or 1)


class Pixels:
    """Scales and converts one frame, the way up that it is stored. Threads may share it."""

    __slots__ = ("_tags", "decoded")

    def __init__(self, decoded: VideoFrame) -> None:
        self.decoded = decoded
        # PyAV rewrites a frame's colour tags for as long as it is scaling it.
        self._tags = threading.Lock()

    def are_ordinary(self) -> bool:
        """Whether FFmpeg's scaler alone would show them rightly."""
        with self._tags:
            is_unusual = light_of(self.decoded) or unusual_inverse(self.decoded)
        return not (is_unusual or self._are_transparent(self.decoded.width, self.decoded.height))

    def rgb(self, width: int, height: int) -> Picture:
        """Averaged to a size, and over black."""
        if not self._are_transparent(width, height):
            return self._colour(width, height)
        # At full size, since scaling first would smear hidden colour into the edges.
        stored = self.decoded.width, self.decoded.height
        composited = over_black(self._colour(*stored), self._alpha(*stored, Interpolation.AREA))
        return resize(composited, width, height)

    def grid(self, width: int, height: int) -> NDArray[np.uint8]:
        """The Y, U and V planes of some evenly spaced pixels, in limited range and over black."""
        planes = self._scaled(width, height, "yuv444p", Interpolation.POINT)
        if not has_alpha(self.decoded.format.name):
            return planes
        opacity = self._alpha(width, height, Interpolation.POINT) / np.float32(OPAQUE)
        return np.asarray(np.rint((planes - YUV_BLACK) * opacity + YUV_BLACK), np.uint8)

    def _are_transparent(self, width: int, height: int) -> bool:
        if not has_alpha(self.decoded.format.name):
            return False
        return bool(self._alpha(width, height, Interpolation.AREA).min() < OPAQUE)

    def _alpha(self, width: int, height: int, method: Interpolation) -> NDArray[np.uint8]:
        return self._scaled(width, height, "rgba", method)[..., -1]

    def _colour(self, width: int, height: int) -> Picture:
        """What would be shown if the frame were opaque."""
        with self._tags:
            light, inverse = light_of(self.decoded), unusual_inverse(self.decoded)
        if inverse:
            signal = to_rgb(self._scaled(width, height, "yuv444p16le", Interpolation.AREA), inverse)
        else:
            pixel_format = "rgb48le" if light and light.needs_deep_signal else "rgb24"
            signal = self._scaled(width, height, pixel_format, Interpolation.AREA)
        # A copy is contiguous, and never shares memory with a frame that was RGB already.
        return for_ordinary_screen(signal, light) if light else signal.copy()

    def _scaled(
        self, width: int, height: int, pixel_format: str, method: Interpolation
    ) -> NDArray[Any]:
        """In a YUV format, they keep the frame's own matrix and have limited range."""
        scaler = _scaler(threading.get_ident(), width, height, pixel_format)
        with self._tags:
            matrix = assumed_matrix(self.decoded)
            scaled = scaler.reformat(
                self.decoded,
                width,
                height,
                pixel_format,
                src_colorspace=matrix,
                dst_colorspace=matrix,
                dst_color_range=ColorRange.MPEG if pixel_format.startswith("yuv") else None,
                interpolation=method,
                threads=1,
            )
        return scaled.to_ndarray()


@lru_cache(maxsize=_SCALERS_KEPT)
def _scaler(thread: int, width: int, height: int, pixel_format: str) -> VideoReformatter:
    """A scaler for each thread and output, as setting one up costs more than using it."""
    return VideoReformatter()
