"""The names by which frames are known to the bank, and to whoever edits examples."""

from fractions import Fraction

from savl.errors import SavlError
from savl.project.packing import unpack_time


def example_id(source: str, time: Fraction) -> str:
    return f"{source} {time}"


def watched_id(source: str, time: Fraction) -> str:
    """A sample may borrow its features, so it is not the example that a tag on it gives."""
    return f"{example_id(source, time)} watched"


def locate(example: str) -> tuple[str, Fraction]:
    """The source and the time of a tagged frame.

    >>> locate(example_id("reel", Fraction(1, 25)))
    ('reel', Fraction(1, 25))
    """
    source, _, time = example.partition(" ")
    try:
        return source, unpack_time(time)
    except ValueError, TypeError, ZeroDivisionError:
        raise SavlError(f"There is no example {example!r}.") from None
