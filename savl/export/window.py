"""What a span of time that a user asks for comes to in one source."""

from fractions import Fraction
from typing import NamedTuple

from savl.errors import SavlError
from savl.media.timecode import Clock
from savl.typed import in_ascii

type When = str | Fraction | float | None

_SEPARATORS_IN_A_TIMECODE = 3


class Window(NamedTuple):
    """In seconds from the first picture, which either may be before. None is no limit."""

    start: Fraction | None
    end: Fraction | None


def window(first: When, last: When, clock: Clock, duration: Fraction) -> Window:
    """Timecodes are times of day, and both the span and the source may run through midnight."""
    midnight = Clock(clock.label_rate, "00:00:00;00" if clock.drop_frame else None)
    day = clock.labels_in_a_day / clock.label_rate

    def read(when: When) -> Fraction | None:
        if when is None or isinstance(when, Fraction):
            return when
        time = midnight.parse(when if isinstance(when, str) else f"{when:f}")
        if not _is_timecode(when):
            return time
        labels = midnight.frame(time) - clock.start_frame
        next_day = clock.time_of(labels + clock.labels_in_a_day)
        return next_day if next_day <= duration else clock.time_of(labels)

    start, end = read(first), read(last)
    if start is None or end is None or start < end:
        return Window(start, end)
    if _is_timecode(first) and _is_timecode(last) and start - end > day / 2:
        return Window(start, end + day) if start < duration else Window(start - day, end)
    if _is_timecode(first) == _is_timecode(last):
        raise SavlError(f"The end, {last}, must be after the start, {first}.")
    return Window(duration, Fraction(0))  # It may yet fit another source.


def _is_timecode(when: When) -> bool:
    text = in_ascii(when) if isinstance(when, str) else ""
    return text.replace(";", ":").count(":") == _SEPARATORS_IN_A_TIMECODE
