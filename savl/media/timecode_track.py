"""A timecode as a file's own track counts it, which need not be at the rate of its pictures."""

import math
from dataclasses import dataclass
from fractions import Fraction

from savl.media.timecode import Clock


@dataclass(frozen=True)
class TrackTimecode:
    """The first picture's place on a timecode track.

    Attributes:
        count: The track's frames since midnight. A picture may begin part of the way through one.
        base: How many of them the track counts to a second.
        drop_frame: Whether its labels are drop-frame.
        rate: How many of them really pass in a second, if the file says.
    """

    count: Fraction
    base: int
    drop_frame: bool = False
    rate: Fraction | None = None

    @classmethod
    def parse(cls, label: str, base: int) -> TrackTimecode:
        """A label whose frames count up to `base`, or `SavlError` if there is no such label."""
        clock = Clock(Fraction(base), label)
        return cls(Fraction(clock.start_frame), base, clock.drop_frame)

    @property
    def clock(self) -> Clock:
        """Labels the track's frames, from midnight."""
        return Clock(Fraction(self.base), "00:00:00;00" if self.drop_frame else None)

    def label_at(self, rate: Fraction) -> str:
        """The same hours, minutes and seconds, with the frames counted as a video's are.

        >>> TrackTimecode.parse("10:00:00:20", 25).label_at(Fraction(50))
        '10:00:00:40'
        """
        whole, part = divmod(self.count, 1)
        seconds, separator, frames = self.clock.label(whole).rpartition(
            ";" if self.clock.drop_frame else ":"
        )
        scaled = math.floor((int(frames) + part) * Clock(rate).base / self.base)
        return Clock(rate, f"{seconds}{separator}{scaled}").label(0)

    def seconds_at(self, rate: Fraction) -> Fraction | None:
        """The time since midnight by the track, if a video's label would give another."""
        clock = Clock(rate, self.label_at(rate))
        # A track at 24 beside pictures at 23.976, or at 30 beside 59.94, keeps step with them.
        keeps_step = clock.label_rate == rate and clock.base % self.base == 0
        track_rate = rate * self.base / clock.base if keeps_step else self.rate
        if track_rate is None or self.count < 0:
            return None
        seconds = self.count / track_rate
        return None if math.floor(seconds * clock.label_rate) == clock.start_frame else seconds


def nominal_base(rate: Fraction) -> int:
    """The frames that FFmpeg counts to a second, in the labels that it reads and writes."""
    return max(1, math.floor(rate + Fraction(1, 2)))
