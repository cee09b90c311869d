"""One viewer's decoder, which turns frames into packets for the page.

A packet is the length of a JSON header (two bytes, big-endian), the header, and a JPEG.
"""

import json
import struct
from collections.abc import Iterable, Iterator
from fractions import Fraction

from savl.media.file import FileSource
from savl.media.frame import Frame
from savl.media.pictures import to_jpeg
from savl.project.sources import Clip
from savl.ui.fields import exact

_HEADER_LENGTH = struct.Struct(">H")


class Projector:
    """One thread at a time may use it."""

    def __init__(self) -> None:
        self._open: tuple[Clip, FileSource] | None = None
        self._segment = 0
        self._frames: Iterator[Frame] = iter(())

    def cue(self, clip: Clip, segment: int, time: Fraction, stride: int) -> None:
        if self._open is None or self._open[0] is not clip:
            self.close()
            self._open = clip, clip.open()
        self._segment, self._frames = segment, _every(stride, self._open[1].frames(time))

    def next(self, longest_side: int) -> bytes | None:
        """The next frame's packet, or None past the end."""
        if self._open is None or (frame := next(self._frames, None)) is None:
            return None
        clip, _ = self._open
        facts = {
            "source": clip.id,
            "segment": self._segment,
            "time": exact(frame.time),
            "end": exact(frame.end),
            "timecode": clip.clock.timecode(frame.time),
        }
        header = json.dumps(facts).encode()
        return _HEADER_LENGTH.pack(len(header)) + header + to_jpeg(frame.picture(longest_side))

    def close(self) -> None:
        if self._open:
            self._open[1].close()
        self._open, self._frames = None, iter(())


def _every(stride: int, frames: Iterable[Frame]) -> Iterator[Frame]:
    """One frame in `stride`, and the last whichever it is."""
    skipped = None
    for index, frame in enumerate(frames):
        skipped = frame if index % stride else None
        if skipped is None:
            yield frame
    if skipped:
        yield skipped
