"""Paths and times as a caller gives them."""

from fractions import Fraction
from os import PathLike

from savl.errors import SavlError
from savl.media.timecode import Clock

type AnyPath = str | PathLike[str]
type Seconds = Fraction | float


def exact(seconds: Seconds) -> Fraction:
    """A float as it was written: 0.1 is a tenth."""
    if not 0 <= seconds < float("inf"):
        raise SavlError(f"{seconds} is not a number of seconds.")
    return Fraction(str(seconds))


def moment(time: Seconds | str, clock: Clock) -> Fraction:
    """A number of seconds, or a time or a timecode as it is typed."""
    return clock.parse(time) if isinstance(time, str) else exact(time)
