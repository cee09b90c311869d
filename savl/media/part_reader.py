"""One unbroken recording in a video file, played or sought to the exact frame."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, dropwhile
from pathlib import Path

from av import VideoFrame

from savl.errors import SavlError
from savl.media.decoder import Decoder, Packet
from savl.media.frame import Frame
from savl.media.sparing import can_spare, sparingly
from savl.media.survey import Part
from savl.media.timeline import Stamps

# A frame's time, once rounded down to milliseconds, must still find that frame.
SLACK = Fraction(1, 1000)
# Seeking restarts from a key frame, so nearer than this it is quicker to keep decoding.
_FURTHEST_ONWARD = Fraction(2)
_FIRST_RETREAT = Fraction(1, 2)


class PartReader:
    """A position in one part of a file. Its times count from that part's first picture."""

    def __init__(self, path: Path, part: Part, threads: int) -> None:
        self.path = path
        self.part = part
        self._sparing = False
        self._decoder = Decoder(path, threads, part.within)
        self._current: Frame | None = None
        self._upcoming: Iterator[Frame] = iter(())

    @property
    def times_every_packet(self) -> bool:
        """Whether pictures can be left undecoded without mistiming the rest."""
        stamped = self.part.timeline.stamps is Stamps.PRESENTATION
        return stamped and not self._decoder.infers_stamps

    @property
    def lost(self) -> set[tuple[Fraction, Fraction]]:
        """The spans, in what has been read so far, whose pictures damage has taken."""
        return self._decoder.damage.lost | self.part.lost

    def frames(self, start: Fraction = Fraction(0)) -> Iterator[Frame]:
        """Yield frames from `frame_at(start)` to the end, even if other reads come between."""
        frame: Frame | None = self.frame_at(start)
        while frame is not None:
            yield frame
            if self._current is not frame:
                self._move_to(frame.time)
            frame = self._advance()

    def some_frames(self, start: Fraction = Fraction(0)) -> Iterator[Frame]:
        """As `frames`, less most that nothing refers to. No other read may come between.

        They are for analysis: large ones lack the codec's smoothing, and hardware may decode them.
        """
        self._sparing = self.times_every_packet and can_spare(self._decoder.context)
        self._decoder.hurried, self._current = True, None
        try:
            yield from self.frames(start)
        finally:
            self._sparing, self._decoder.hurried, self._current = False, False, None

    def packets(self, start: Fraction) -> Iterator[tuple[Fraction, Packet]]:
        """Timed packets from a key frame at or before `start`. No other read may come between."""
        self._current, timeline = None, self.part.timeline
        found = (self._packets_near(aim, start) for aim in self._aims(start))
        packets = next(filter(None, found), None) or self._decoder.packets_from_start()
        return ((timeline.time(each.pts), each) for each in packets if each.pts is not None)

    def frame_at(self, time: Fraction) -> Frame:
        """The frame on screen at `time`, or the first or last frame for a time outside them."""
        return self._move_to(max(time, Fraction(0)) + SLACK)

    def close(self) -> None:
        """Close the file. Frames already yielded stay usable."""
        self._current, self._upcoming = None, iter(())
        self._decoder.close()

    def _advance(self) -> Frame | None:
        following = next(self._upcoming, None)
        self._current = following or self._current
        return following

    def _move_to(self, time: Fraction) -> Frame:
        frame = self._current
        if frame is None or not self._is_worth_decoding_to(time, frame):
            frame = self._restart_before(time)
        while frame.end <= time and (following := self._advance()):
            frame = following
        return frame

    def _is_worth_decoding_to(self, time: Fraction, current: Frame) -> bool:
        can_seek = self.part.timeline.stamps is not Stamps.NONE
        return current.time <= time and (time < current.end + _FURTHEST_ONWARD or not can_seek)

    def _restart_before(self, time: Fraction) -> Frame:
        """Move to a frame at or before `time`, seeking ever earlier until one turns up."""
        for aim in self._aims(time):
            frame = self._play(self._pictures_near(aim, time))
            if frame is not None and frame.time <= time:
                return frame
        frame = self._play(self._decode(self._decoder.packets_from_start()))
        if frame is None:
            raise SavlError(f"{self.path} can no longer be read.")
        return frame

    def _aims(self, time: Fraction) -> Iterator[Fraction]:
        aim, retreat = min(time, self.part.info.duration), _FIRST_RETREAT
        while aim > SLACK and self.part.timeline.stamps is not Stamps.NONE:
            yield aim
            aim, retreat = aim - retreat, retreat * 2

    def _decode(self, packets: Iterator[Packet]) -> Iterator[VideoFrame]:
        context = self._decoder.context
        context.skip_frame = "DEFAULT"
        return self._decoder.decode(sparingly(context, packets) if self._sparing else packets)

    def _play(self, pictures: Iterator[VideoFrame]) -> Frame | None:
        self._current = None
        timeline = self.part.timeline
        frames = timeline.frames(pictures, self._decoder.framer().geometry_of)
        self._upcoming = self._decoder.damage.watch_frames(frames, timeline.period)
        return self._advance()

    def _packets_near(self, aim: Fraction, latest: Fraction) -> Iterator[Packet] | None:
        """Packets from the key frame that seeking to `aim` finds, unless it is after `latest`."""
        timeline = self.part.timeline
        packets = self._decoder.packets_near(timeline.stamp(aim))
        key = next(packets, None)
        if key is None or (stamp := timeline.stamps.of(key)) is None:
            return None
        return chain([key], packets) if 0 <= timeline.time(stamp) <= latest else None

    def _pictures_near(self, aim: Fraction, latest: Fraction) -> Iterator[VideoFrame]:
        if (packets := self._packets_near(aim, latest)) is None:
            return iter(())
        key, stamps = next(packets), self.part.timeline.stamps
        key_stamp = stamps.of(key) or 0

        def precedes_key(decoded: VideoFrame) -> bool:
            # In an open GOP these refer to pictures that the seek skipped.
            stamp = stamps.of(decoded)
            return stamp is None or stamp < key_stamp

        return dropwhile(precedes_key, self._decode(chain([key], packets)))
