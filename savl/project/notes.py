"""What an operator writes about a moment."""

from dataclasses import dataclass
from fractions import Fraction

from savl.errors import SavlError
from savl.project.entries import Entry, Origin
from savl.project.text import tidy

MAX_NOTE_LENGTH = 1000


@dataclass(frozen=True, slots=True)
class Note:
    id: str
    source: str
    time: Fraction
    text: str
    operator: str = ""

    def as_entry(self, rate: Fraction) -> Entry:
        """Its place in a log: one frame long, and of no category."""
        end = self.time + 1 / rate
        return Entry("", self.time, end, Origin.OPERATOR, given_id=self.id, operator=self.operator)

    def mentions(self, words: str) -> bool:
        """Whether it has all the words, in any order and however they are capitalised.

        >>> Note("a", "b", Fraction(0), "Boom in shot").mentions("SHOT boom")
        True
        """
        text = self.text.casefold()
        return all(word in text for word in tidy(words).casefold().split())


def checked_text(text: str) -> str:
    """A note's text on one line, or a `SavlError` if it could not be used."""
    text = tidy(text)
    if len(text) > MAX_NOTE_LENGTH:
        raise SavlError(f"A note may have at most {MAX_NOTE_LENGTH} characters.")
    return text
