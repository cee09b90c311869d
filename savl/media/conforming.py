"""Any source's frames at another's rate, size and colour."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from av import VideoFrame
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter

from savl.media.frame import Frame
from savl.media.matrices import assumed_matrix
from savl.media.pictures import resize
from savl.media.source import Source

_UNSEEN_STRETCH = 2
"""A picture that falls short of the frame by this many pixels is stretched and not bordered."""


def frames_at_rate(source: Source, start: Fraction, rate: Fraction, count: int) -> Iterator[Frame]:
    """The frame on screen at each tick from `start`, or fewer if the pictures run out."""
    # Looking into the middle of a frame forgives timestamps that were rounded or that jitter.
    middle = 1 / max(rate, source.info.rate) / 2
    given = 0
    for frame in source.frames(start):
        while start + given / rate + middle < frame.end:
            yield frame
            if (given := given + 1) == count:
                return
    # A nominal rate may have a tick more than there are pictures.
    if given == count - 1:
        yield frame


class Conformer:
    """Gives pictures that are upright, in BT.709, and fitted whole between black borders."""

    def __init__(self, width: int, height: int, pixel_format: str) -> None:
        self._width, self._height = width, height
        self._pixel_format = pixel_format
        self._scaler = VideoReformatter()

    def conformed(self, frame: Frame) -> VideoFrame:
        width, height = self._fitted(*frame.size)
        fills = (width, height) == (self._width, self._height)
        picture = (fills and frame.untouched()) or self._bordered(frame, width, height)
        return self._scaler.reformat(
            picture,
            self._width,
            self._height,
            self._pixel_format,
            src_colorspace=None if picture.format.is_rgb else assumed_matrix(picture),
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            interpolation=Interpolation.BICUBIC,
        )

    def _fitted(self, width: int, height: int) -> tuple[int, int]:
        scale = min(self._width / width, self._height / height)
        width, height = max(round(width * scale), 1), max(round(height * scale), 1)
        if max(self._width - width, self._height - height) <= _UNSEEN_STRETCH:
            return self._width, self._height
        return width, height

    def _bordered(self, frame: Frame, width: int, height: int) -> VideoFrame:
        left, top = (self._width - width) // 2, (self._height - height) // 2
        canvas = np.zeros((self._height, self._width, 3), np.uint8)
        canvas[top : top + height, left : left + width] = resize(frame.picture(), width, height)
        return VideoFrame.from_ndarray(canvas, "rgb24")
