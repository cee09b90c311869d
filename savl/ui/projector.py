"""One viewer's decoder, which turns frames into packets of JPEG for the page."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from time import time as wall_clock

from savl.media.backwards import backwards
from savl.media.frame import Frame
from savl.media.pictures import to_jpeg
from savl.media.source import Source
from savl.project.sources import Clip
from savl.ui.packets import packet

_SECONDS_WORTH_SEEKING = 5


class Projector:
    """One thread at a time may use it."""

    def __init__(self) -> None:
        self._open: tuple[Clip, Source] | None = None
        self._segment = 0
        self._follows = False
        self._frames: Iterator[Frame] = iter(())

    def cue(
        self, clip: Clip, segment: int, time: Fraction | None, stride: int, reverse: bool
    ) -> None:
        """Play from a time, or with None from the end, keeping up with it if it is live."""
        if self._open is None or self._open[0] is not clip:
            self.close()
            self._open = clip, clip.open()
        _, source = self._open
        self._segment, self._follows = segment, time is None
        if time is None:
            self._frames = _keeping_up(source, source.frames(source.info.duration))
        elif reverse:
            self._frames = backwards(source, time, stride)
        else:
            self._frames = _every(stride, source.frames(time))

    def interrupt(self) -> None:
        """From any thread, stop `next` from waiting for a live source."""
        if opened := self._open:
            opened[1].interrupt()

    def next(self, longest_side: int) -> bytes | None:
        """The next frame's packet, or None past the end."""
        if self._open is None or (frame := next(self._frames, None)) is None:
            return None
        clip, _ = self._open
        stamp = clip.id, self._segment, frame.time, frame.end
        decoded = wall_clock()  # So that the time taken to reach the screen can be measured.
        jpeg = to_jpeg(frame.picture(longest_side))
        stale = self._follows and clip.tape is not None and clip.tape.signal_lost
        timecode = clip.clock.timecode(frame.time)
        return packet(jpeg, *stamp, timecode=timecode, decoded=decoded, stale=stale)

    def close(self) -> None:
        if self._open:
            self._open[1].close()
        self._open, self._frames = None, iter(())


def _keeping_up(source: Source, frames: Iterator[Frame]) -> Iterator[Frame]:
    """Frames that are late are passed over, so a slow page sees fewer frames but no older ones."""
    fresh_start = True
    while frame := next(frames, None):
        if fresh_start or not source.is_behind(frame):
            fresh_start = False
            yield frame
        elif source.info.duration - frame.end > _SECONDS_WORTH_SEEKING:
            frames, fresh_start = source.frames(source.info.duration), True


def _every(stride: int, frames: Iterable[Frame]) -> Iterator[Frame]:
    """One frame in `stride`, and the last whichever it is."""
    skipped = None
    for index, frame in enumerate(frames):
        skipped = frame if index % stride else None
        if skipped is None:
            yield frame
    if skipped:
        yield skipped
