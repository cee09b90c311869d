"""A line of the log."""

from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from typing import Self

MAX_OPERATOR_LENGTH = 40
MAX_RATING = 5
PERCENT = 100


class Origin(StrEnum):
    OPERATOR = "operator"
    AUTO = "auto"
    SUGGESTION = "suggestion"
    GAP = "gap"
    """Not a category at all: a live source sent no pictures."""


@dataclass(frozen=True, slots=True)
class Entry:
    """A category is on screen from `start` up to `end`, in seconds from the first picture."""

    category: str
    """The category's id."""
    start: Fraction
    end: Fraction
    origin: Origin
    confidence: float = 1.0
    given_id: str = ""
    rating: int = 0
    """Stars, or 0 if it has not been rated."""
    operator: str = ""
    """Who made it or last edited it, if they gave a name."""

    @property
    def id(self) -> str:
        """An operator's entry keeps it for good, and a found one while it starts where it does."""
        return self.given_id or f"{self.category}@{self.start}"

    @property
    def percent(self) -> int:
        """The confidence as an operator is shown it."""
        return round(self.confidence * PERCENT)

    def adopted_by(self, operator: str) -> Self:
        """The same entry as an operator's own, which re-scoring leaves alone."""
        return replace(
            self, origin=Origin.OPERATOR, confidence=1.0, given_id=self.id, operator=operator
        )

    def holds(self, time: Fraction) -> bool:
        return self.start <= time < self.end
