"""One change that a row of an exported log asks for."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from savl.pipeline.sheets.receipt import Receipt
from savl.project.sources import Clip


class Verdict(StrEnum):
    NONE = ""
    ACCEPTED = "accepted"
    DELETED = "deleted"


class Edits(NamedTuple):
    """None is whatever was left as it was exported."""

    category: str | None = None
    start: Fraction | None = None
    end: Fraction | None = None
    rating: int | None = None
    notes: tuple[str, ...] | None = None
    verdict: Verdict = Verdict.NONE


@dataclass(frozen=True)
class Correction:
    place: str
    clip: Clip
    edits: Edits
    id: str = ""
    receipt: Receipt | None = None
    """None if the row is new, in which case `edits` states everything."""
    name: str = ""
    """The category's, as the row has it. It is empty for a note by itself."""
    operator: str = ""
    """Who a new row says made it."""
    imported: Receipt | None = None
    """What another project exported it as. Here it is a new row, though it has an id."""


def times_of(correction: Correction) -> tuple[Fraction, Fraction]:
    """The start and the end that the row shows. A new note lasts one frame."""
    edits, receipt = correction.edits, correction.receipt
    start = receipt.start if receipt and edits.start is None else edits.start or Fraction(0)
    end = receipt.end if receipt and edits.end is None else edits.end
    return start, start + 1 / correction.clip.info.rate if end is None else end
