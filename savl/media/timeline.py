"""From a stream's timestamps, which may be missing or wrong, to times that only go forward."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from itertools import islice, takewhile

from av import VideoFrame

from savl.media.decoder import Packet
from savl.media.frame import Frame
from savl.media.geometry import Geometry

# A longer step back than this is a clock that restarted, as where recordings were joined.
_LONGEST_STUMBLE = Fraction(1)
_PICTURES_TO_CONFIRM_A_LEAP = 8
_FIELDS_IN_A_FRAME = 2


class Stamps(Enum):
    """Which of a stream's timestamps tell when its pictures are shown."""

    PRESENTATION = auto()
    DECODING = auto()
    NONE = auto()

    def of(self, item: VideoFrame | Packet) -> int | None:
        """A picture's or packet's timestamp of this kind, if it has one."""
        if self is Stamps.NONE:
            return None
        return item.pts if self is Stamps.PRESENTATION else item.dts


@dataclass(frozen=True)
class Timeline:
    """How one stream's timestamps map to seconds from its first picture.

    Attributes:
        stamps: The kind of timestamp to believe.
        origin: The first picture's timestamp.
        tick: The seconds in one unit of timestamp.
        period: The seconds that a frame lasts when nothing says otherwise.
        end: When the last frame ends, if another recording follows on from it.
    """

    stamps: Stamps
    origin: int
    tick: Fraction
    period: Fraction
    end: Fraction | None = None

    def time(self, stamp: int) -> Fraction:
        """The time of a timestamp."""
        return (stamp - self.origin) * self.tick

    def stamp(self, time: Fraction) -> int:
        """The last timestamp at or before a time."""
        return self.origin + math.floor(time / self.tick)

    def length_of_packet(self, packet: Packet) -> Fraction:
        """The seconds that a packet stands for, which is half a frame's if it holds one field."""
        return self._believable(packet.duration or 0)

    def length_of(self, picture: VideoFrame) -> Fraction:
        """The seconds that a picture says it lasts. A pair of fields states only its first."""
        stated = self._believable(picture.duration)
        is_whole_frame = picture.interlaced_frame or self.stamps is not Stamps.PRESENTATION
        return max(stated, self.period) if is_whole_frame else stated

    def frames(
        self, pictures: Iterable[VideoFrame], geometry_of: Callable[[VideoFrame], Geometry]
    ) -> Iterator[Frame]:
        """Give each picture its time. Each ends as the next begins, whatever it claims."""
        timed = self._timed(pictures)
        if (last_end := self.end) is not None:
            timed = takewhile(lambda each: each[1] < last_end, timed)
        if (first := next(timed, None)) is None:
            return
        shown, time = first
        framed = geometry_of(shown)
        for following, end in timed:
            frame, framed = Frame(shown, framed, time, end), geometry_of(following)
            yield frame
            shown, time = following, end
        yield Frame(shown, framed, time, last_end or time + self.length_of(shown))

    def _believable(self, ticks: int) -> Fraction:
        stated, field = ticks * self.tick, self.period / _FIELDS_IN_A_FRAME
        if self.stamps is not Stamps.NONE:
            return stated if ticks > 1 or stated >= field else self.period
        # FFmpeg makes up a bare stream's lengths, unless a picture is one field or repeats one.
        lengths = (each for each in (field, 3 * field) if abs(stated - each) < self.tick / 2)
        return next(lengths, self.period)

    def _timed(self, pictures: Iterable[VideoFrame]) -> Iterator[tuple[VideoFrame, Fraction]]:
        previous, length = -self.period, self.period
        shift = Fraction(0)
        for decoded in self._without_strays(iter(pictures)):
            stamp = self.stamps.of(decoded)
            time = previous + length if stamp is None else self.time(stamp) + shift
            if time < previous - _LONGEST_STUMBLE:
                shift += previous + self.period - time
                time = previous + self.period
            if time > previous:
                yield decoded, time
                previous = time
                length = self.length_of(decoded) if self.stamps is Stamps.NONE else length

    def _without_strays(self, pictures: Iterator[VideoFrame]) -> Iterator[VideoFrame]:
        """Around damage, pictures come late or with wild stamps, like a clock that restarted."""
        last, longest_step = None, math.ceil(_LONGEST_STUMBLE / self.tick)
        for decoded in pictures:
            run, stamp = [decoded], self.stamps.of(decoded)
            if last is not None and stamp is not None and abs(stamp - last) > longest_step:
                run += islice(pictures, _PICTURES_TO_CONFIRM_A_LEAP)
                run = self._leading_on(last, run)
            yield from run
            last = self.stamps.of(run[-1])

    def _leading_on(self, last: int, run: list[VideoFrame]) -> list[VideoFrame]:
        """Those that lie between `last` and the final one, in order, if time has gone forward."""
        end = self.stamps.of(run[-1])
        if end is None or end <= last:
            return run
        by_stamp = {s: each for each in run if (s := self.stamps.of(each)) is not None}
        return [by_stamp[stamp] for stamp in sorted(by_stamp) if last < stamp <= end]
