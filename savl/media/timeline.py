"""From a stream's timestamps, which may be missing or wrong, to times that only go forward."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction

from av import VideoFrame

from savl.media.decoder import Packet
from savl.media.frame import Frame
from savl.media.geometry import Geometry

# A longer step back than this is a clock that restarted, as where recordings were joined.
_LONGEST_STUMBLE = Fraction(1)


class Stamps(Enum):
    """Which of a stream's timestamps tell when its pictures are shown."""

    PRESENTATION = auto()
    DECODING = auto()
    NONE = auto()

    def of(self, item: "VideoFrame | Packet") -> int | None:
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
    """

    stamps: Stamps
    origin: int
    tick: Fraction
    period: Fraction

    def time(self, stamp: int) -> Fraction:
        """The time of a timestamp."""
        return (stamp - self.origin) * self.tick

    def stamp(self, time: Fraction) -> int:
        """The last timestamp at or before a time."""
        return self.origin + math.floor(time / self.tick)

    def frames(self, pictures: Iterable[VideoFrame], geometry: Geometry) -> Iterator[Frame]:
        """Give each picture its time. Each ends as the next begins, whatever it claims."""
        timed = self._timed(pictures)
        if (first := next(timed, None)) is None:
            return
        shown, time = first
        for following, end in timed:
            yield Frame(shown, geometry, time, end)
            shown, time = following, end
        stated = shown.duration * self.tick if self.stamps is Stamps.PRESENTATION else 0
        yield Frame(shown, geometry, time, time + (stated or self.period))

    def _timed(self, pictures: Iterable[VideoFrame]) -> Iterator[tuple[VideoFrame, Fraction]]:
        previous = -self.period
        shift = Fraction(0)
        for decoded in pictures:
            stamp = self.stamps.of(decoded)
            time = previous + self.period if stamp is None else self.time(stamp) + shift
            if time < previous - _LONGEST_STUMBLE:
                shift += previous + self.period - time
                time = previous + self.period
            if time > previous:
                yield decoded, time
                previous = time
