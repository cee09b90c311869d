"""What a row of the log said when it was exported, carried in a cell of the row itself.

The recogniser's entries come and go with each tag, so comparing a row with today's log cannot
show whether anyone edited it. Comparing it with its receipt can, on any day and in any project.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple, Self
from zlib import crc32

from savl.errors import SavlError
from savl.media.limits import check_rate
from savl.media.timecode import Clock
from savl.project.categories import identity
from savl.project.entries import Origin
from savl.project.text import tidy

RECEIPT_COLUMN = "as_exported"
BETWEEN_NOTES = " | "

type Exported = tuple[Origin, Fraction, Fraction, int, str, str, int]
"""A row's origin, start, end, rating, category, notes and revision."""

_ORIGINS = {origin[0]: origin for origin in Origin}
_SOURCE_ID_LETTERS = 8


class Receipt(NamedTuple):
    """Text is held as its `digest`."""

    origin: Origin
    source_id: str
    """Only its beginning."""
    clock: Clock
    """The one that gave the row's timecodes."""
    start: Fraction
    end: Fraction
    rating: int
    source: str
    category: str
    notes: tuple[str, ...]
    revision: int = 0
    """Tells an edit that is made a second time from a file that is applied a second time."""

    @classmethod
    def parse(cls, cell: str) -> Self:
        try:
            mark, id_, rate, zero, start, end, rating, source, category, notes = cell.split("_")
            origin, revision = _ORIGINS[mark[:1]], int(mark[1:] or 0)
            timing = _clock(rate, zero), _fraction(start), _fraction(end)
            digests = tuple(filter(None, notes.split(".")))
            return cls(origin, id_, *timing, int(rating), source, category, digests, revision)
        except (ValueError, KeyError, ZeroDivisionError, SavlError) as error:
            raise SavlError(
                f"The cell under {RECEIPT_COLUMN} has been altered. Put it back or clear it."
            ) from error


def receipts(source_id: str, source: str, clock: Clock, rows: Iterable[Exported]) -> list[str]:
    """Each begins with a letter and holds no delimiter, so spreadsheets leave it alone."""
    zero = (clock.start_timecode or "").replace(";", ".")
    rate = clock.rate if clock.label_rate == clock.rate else f"{clock.rate}x{clock.label_rate}"
    place, name = f"{source_id[:_SOURCE_ID_LETTERS]}_{rate}_{zero}", digest(source)
    digest_of = cache(lambda category: digest(identity(category)))
    return [
        f"{origin[0]}{revision or ''}_{place}_{start!s}_{end!s}_{rating}_{name}_"
        f"{digest_of(category)}_{note and '.'.join(map(digest, notes_in(note)))}"
        for origin, start, end, rating, category, note, revision in rows
    ]


@lru_cache(maxsize=1024)
def digest(text: str) -> str:
    return f"{crc32(tidy(text).encode(errors='replace')):08x}"


def notes_in(cell: str) -> list[str]:
    return tidy(cell).split(BETWEEN_NOTES) if cell else []


@lru_cache(maxsize=1024)
def _clock(rates: str, zero: str) -> Clock:
    """The labels a second follow an `x`, unless there is one for each frame."""
    rate, _, label_rate = rates.partition("x")
    check_rate("A source", labelled_at := _fraction(label_rate or rate))
    return Clock(_fraction(rate), zero.replace(".", ";") or None, labelled_at)


def _fraction(text: str) -> Fraction:
    numerator, _, denominator = text.partition("/")
    return Fraction(int(numerator), int(denominator or 1))
