"""Times as editors count them: frame numbers and SMPTE timecode.

Drop-frame timecode keeps up with the clock at 29.97 frames a second by skipping the first two
labels of each minute (four at 59.94), except in every tenth minute. No pictures are dropped.

A rate such as 12.5 has no timecode of its own, since a second holds a whole number of labels. Its
pictures are labelled at a standard rate, by the clock: at 25, each takes every second label.
"""

import math
import re
from bisect import bisect_right
from dataclasses import dataclass, replace
from datetime import datetime
from fractions import Fraction
from functools import cache, cached_property

from timecode.timecode import Timecode

from savl.errors import SavlError
from savl.media.limits import check_rate
from savl.tables.numbers import plain_time

_SECONDS_IN_A_MINUTE = _MINUTES_IN_AN_HOUR = 60
_HOURS_IN_A_DAY = 24
_DROP_FRAME_BASE = 30
_FILM_BASE = 24
_NTSC = Fraction(1000, 1001)
_WHOLE_STANDARD_RATES = (25, 30, 50, 60, 100, 120)

_TIMECODE = re.compile(r"(\d{1,2})[:;](\d{1,2})[:;](\d{1,2})[:;](\d{1,3})", re.ASCII)
_ELAPSED = re.compile(
    r"(?:(?:(\d{1,9}):)?(\d{1,9}):)?(\d{1,9}(?:\.\d{0,30})?|\.\d{1,30})", re.ASCII
)


class _Day:
    """Every label from midnight to midnight.

    The `timecode` library says where each minute ends, and labels are counted back from there,
    since asking it for each one would take longer than all the rest of an export.
    """

    def __init__(self, base: int, drop_frame: bool) -> None:
        # Labels are the same at 30 as at 29.97, and this way no base is mistaken for another.
        counter = Timecode(f"{base}000/1001", force_non_drop_frame=not drop_frame)
        self._base = base
        self._minutes = [
            f"{hours:02}:{minutes:02}:"
            for hours in range(_HOURS_IN_A_DAY)
            for minutes in range(_MINUTES_IN_AN_HOUR)
        ]
        separator = ";" if drop_frame else ":"
        self._seconds = [f"{seconds:02}{separator}" for seconds in range(_SECONDS_IN_A_MINUTE)]
        self._frames = [f"{frames:02}" for frames in range(base)]
        # It counts from 1, so the number of a minute's last frame is that of the next one's first.
        last = self._seconds[-1] + self._frames[-1]
        self._ends = [counter.tc_to_frames(minute + last) for minute in self._minutes]
        self.length = self._ends[-1]

    def label(self, count: int) -> str:
        count %= self.length
        minute = bisect_right(self._ends, count)
        from_the_end, frames = divmod(count - self._ends[minute], self._base)
        return f"{self._minutes[minute]}{self._seconds[from_the_end]}{self._frames[frames]}"

    def count(self, minute: int, seconds: int, frames: int) -> int | None:
        """The frames since midnight, or None for a label that is skipped."""
        count = self._ends[minute] - (_SECONDS_IN_A_MINUTE - seconds) * self._base + frames
        return count if bisect_right(self._ends, count) == minute else None


_day_of = cache(_Day)


def timecode_rate(rate: Fraction) -> Fraction:
    """The rate at which a source is labelled: its own, unless no timecode counts at that.

    >>> [str(timecode_rate(Fraction(r))) for r in ("15", "24000/1001", "12.5", "7.5", "15000/1001")]
    ['15', '24000/1001', '25', '30', '30']
    """
    ntsc_base = rate / _NTSC
    if rate.denominator == 1 or ntsc_base % _FILM_BASE == 0 or ntsc_base % _DROP_FRAME_BASE == 0:
        return rate
    faster = [each for each in _WHOLE_STANDARD_RATES if each > rate] or [math.ceil(rate)]
    multiples = (each for each in faster if each % rate == 0 or each % ntsc_base == 0)
    return Fraction(next(multiples, faster[0]))


@dataclass(frozen=True)
class Clock:
    """Converts between one source's times, frame numbers and timecodes.

    Attributes:
        rate: The nominal frames a second.
        start_timecode: The first picture's label, or None for zero. A `;` makes it drop-frame,
            at the rates that have such a thing.
        labelled_at: The labels a second, if that is not `timecode_rate(rate)`.

    >>> clock = Clock(Fraction(30000, 1001), "01:00:00;00")
    >>> clock.frame(Fraction("60.06")), clock.timecode(Fraction("60.06"))
    (1800, '01:01:00;02')
    >>> clock.parse("01:01:00;02") == clock.parse("1:00.06")
    True
    >>> Clock(Fraction("12.5")).timecode(Fraction("26.4"))
    '00:00:26:10'
    """

    rate: Fraction
    start_timecode: str | None = None
    labelled_at: Fraction | None = None

    def __post_init__(self) -> None:
        check_rate("A source", self.rate)
        _ = self.start_frame  # Refuse a bad start now, not at the first conversion.

    @cached_property
    def label_rate(self) -> Fraction:
        """The labels a second, which at every usual rate is one for each frame."""
        return self.labelled_at or timecode_rate(self.rate)

    @cached_property
    def for_editors(self) -> Clock:
        """The same timecode with a frame for each label, as an editor's timeline counts."""
        return replace(self, rate=self.label_rate) if self._skips_labels else self

    @cached_property
    def base(self) -> int:
        """How many labels a second has: 30 at 29.97 frames a second."""
        return max(1, round(self.label_rate))

    @cached_property
    def drop_frame(self) -> bool:
        """Whether the first labels of most minutes do not exist."""
        can_drop = self.base % _DROP_FRAME_BASE == 0 and not self._skips_labels
        return can_drop and ";" in (self.start_timecode or "")

    @cached_property
    def start_frame(self) -> int:
        """The labels from midnight to the first picture."""
        return 0 if self.start_timecode is None else self._count(self.start_timecode)

    @property
    def labels_in_a_day(self) -> int:
        return self._day.length

    def frame(self, time: Fraction) -> int:
        """The nearest frame at the nominal rate, counting the first picture as 0."""
        # In integers, since arithmetic on fractions is ten times slower. Halves round up.
        ticks, ticks_a_second = time.as_integer_ratio()
        frames, seconds = self._rate_in_integers
        denominator = ticks_a_second * seconds
        return (2 * ticks * frames + denominator) // (2 * denominator)

    def timecode(self, time: Fraction) -> str:
        """The label of the nearest frame, counted on from the start and wrapped at midnight."""
        return self.label(self.frame(time))

    def label(self, frame: int) -> str:
        """The label of a frame, counting the first picture as 0 and any before it as negative."""
        labels = self.labels_to(frame) if self._skips_labels else frame
        return self._day.label(self.start_frame + labels)

    def labels_to(self, frame: int) -> int:
        """How many labels after the first picture's a frame's own comes."""
        return self.for_editors.frame(frame / self.rate) if self._skips_labels else frame

    def time_of(self, labels: int) -> Fraction:
        """The time that many labels after the first picture: a frame's, if the label is one's."""
        frame = self.frame(time := labels / self.label_rate)
        return frame / self.rate if self.labels_to(frame) == labels else time

    def shifted(self, shift: Fraction) -> Clock:
        """One whose first picture has the label that this gives to the time `shift`."""
        return replace(self, start_timecode=self.for_editors.timecode(shift))

    def parse(self, text: str) -> Fraction:
        """The time that a user means by seconds, `m:ss.s`, `h:mm:ss.s` or a timecode.

        Only a timecode includes the start timecode. It is counted as this source counts,
        whichever separator was typed.
        """
        text = plain_time(text)
        if _TIMECODE.fullmatch(text):
            return self.time_of(self._labels_since_start(text))
        return _elapsed(text)

    @cached_property
    def _skips_labels(self) -> bool:
        return self.label_rate != self.rate

    @cached_property
    def _rate_in_integers(self) -> tuple[int, int]:
        return self.rate.as_integer_ratio()

    @cached_property
    def _day(self) -> _Day:
        return _day_of(self.base, self.drop_frame)

    def _labels_since_start(self, label: str) -> int:
        frames = self._count(label) - self.start_frame
        if frames >= 0:
            return frames
        # An earlier label is either past midnight or a mistake: believe the nearer reading.
        after_midnight = frames + self._day.length
        if after_midnight > -frames:
            raise SavlError(f"Timecode {label!r} is before the start, {self.start_timecode}.")
        return after_midnight

    def _count(self, label: str) -> int:
        """The labels from midnight to this one."""
        if not (match := _TIMECODE.fullmatch(label)):
            raise SavlError(f"{label!r} is not a timecode such as 01:00:00:00.")
        hours, minutes, seconds, frames = map(int, match.groups())
        _check_below(label, "hours", hours, _HOURS_IN_A_DAY)
        _check_below(label, "minutes", minutes, _MINUTES_IN_AN_HOUR)
        _check_below(label, "seconds", seconds, _SECONDS_IN_A_MINUTE)
        _check_below(label, "frames", frames, self.base)
        count = self._day.count(hours * _MINUTES_IN_AN_HOUR + minutes, seconds, frames)
        if count is None:
            raise SavlError(f"{label!r} is not a time: drop-frame timecode skips that label.")
        return count


def time_of_day(moment: datetime, rate: Fraction) -> str:
    """The timecode that reads as a clock does, in drop-frame if that is what keeps up with one.

    >>> time_of_day(datetime(2025, 6, 1, 14, 30, 5, 500_000), Fraction(30000, 1001))
    '14:30:05;16'
    """
    midnight = moment.replace(hour=0, minute=0, second=0, microsecond=0)
    seconds = Fraction((moment - midnight).total_seconds())
    rate = timecode_rate(rate)
    clock = Clock(rate, "00:00:00:00" if rate.denominator == 1 else "00:00:00;00")
    return clock.timecode(seconds if clock.drop_frame else seconds * clock.base / rate)


def _elapsed(text: str) -> Fraction:
    if not (match := _ELAPSED.fullmatch(text)):
        raise SavlError(
            f"{text!r} is not a time: write seconds (12.5), m:ss.s, h:mm:ss.s or hh:mm:ss:ff."
        )
    hours, minutes, seconds = (Fraction(field or 0) for field in match.groups())
    has_hours, has_minutes, _ = match.groups()
    if has_hours:
        _check_below(text, "minutes", minutes, _MINUTES_IN_AN_HOUR)
    if has_minutes:
        _check_below(text, "seconds", seconds, _SECONDS_IN_A_MINUTE)
    return (hours * _MINUTES_IN_AN_HOUR + minutes) * _SECONDS_IN_A_MINUTE + seconds


def _check_below(text: str, unit: str, value: int | Fraction, limit: int) -> None:
    if value >= limit:
        raise SavlError(f"{text!r} is not a time: its {unit} must be below {limit}.")
