"""Paths and times as a caller gives them."""

from fractions import Fraction
from os import PathLike

from savl.errors import SavlError

type AnyPath = str | PathLike[str]
type Seconds = Fraction | float


def exact(seconds: Seconds) -> Fraction:
    """A float as it was written: 0.1 is a tenth."""
    if not 0 <= seconds < float("inf"):
        raise SavlError(f"{seconds} is not a number of seconds.")
    return Fraction(str(seconds))
