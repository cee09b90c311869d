"""Offsets that bring a source's timecodes into line with a camera's clock."""

from fractions import Fraction

from savl.errors import SavlError
from savl.media.timecode import Clock
from savl.typed import in_ascii

_SECONDS_IN_A_DAY = 24 * 60 * 60


def read_offset(offset: str | Fraction | float, clock: Clock) -> Fraction:
    """Seconds, `h:mm:ss.s` or `hh:mm:ss:ff`, with or without a sign, to the nearest frame.

    >>> read_offset("-00:00:01:05", Clock(Fraction(25), "10:00:00:00"))
    Fraction(-6, 5)
    """
    text = in_ascii(offset if isinstance(offset, str) else f"{float(offset):f}")
    clock = _from_zero(clock)
    size = clock.parse(text[1:] if text.startswith(("+", "-")) else text)
    if size >= _SECONDS_IN_A_DAY:
        raise SavlError("An offset must be less than a day.")
    return (-1 if text.startswith("-") else 1) * clock.frame(size) / clock.rate


def write_offset(offset: Fraction, clock: Clock) -> str:
    """As `read_offset` reads it.

    >>> write_offset(Fraction(-6, 5), Clock(Fraction(25), "10:00:00:00"))
    '-00:00:01:05'
    """
    return f"{'-' if offset < 0 else '+'}{_from_zero(clock).timecode(abs(offset))}"


def _from_zero(clock: Clock) -> Clock:
    return Clock(clock.label_rate, "00:00:00;00" if clock.drop_frame else None)
