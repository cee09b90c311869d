"""A line of the log."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction


class Origin(StrEnum):
    OPERATOR = "operator"
    AUTO = "auto"
    SUGGESTION = "suggestion"


@dataclass(frozen=True, slots=True)
class Entry:
    """A category is on screen from `start` up to `end`, in seconds from the first picture."""

    category: str
    """The category's id."""
    start: Fraction
    end: Fraction
    origin: Origin
    confidence: float = 1.0

    def holds(self, time: Fraction) -> bool:
        return self.start <= time < self.end
