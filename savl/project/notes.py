"""What an operator writes about a moment, or about one entry."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from hashlib import blake2b

from savl.errors import SavlError
from savl.project.entries import Entry, Origin
from savl.project.text import tidy

MAX_NOTE_LENGTH = 1000
_ENTRY_BYTES, _CATEGORY_BYTES = 5, 3
_TIE = re.compile(r".*-on-([0-9a-f]{10})([0-9a-f]{6})")
"""How the id of a note about one entry ends: with digests of the entry's id and its category's."""


@dataclass(frozen=True, slots=True)
class Note:
    id: str
    source: str
    time: Fraction
    text: str
    operator: str = ""

    @property
    def is_tied(self) -> bool:
        """Whether it is about one entry, rather than about whatever is logged at its time."""
        return bool(_TIE.fullmatch(self.id))

    def is_tied_to(self, entry: str) -> bool:
        return (tie := _TIE.fullmatch(self.id)) is not None and tie[1] == _digest(
            entry, _ENTRY_BYTES
        )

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


def tied_id(id_: str, entry: str, category: str) -> str:
    """An id for a note that is about one entry alone."""
    return f"{id_}-on-{_digest(entry, _ENTRY_BYTES)}{_digest(category, _CATEGORY_BYTES)}"


def owners(notes: Iterable[Note], log: Sequence[Entry]) -> dict[str, Entry]:
    """By a note's id, the entry that it is tied to, if that is in the log.

    An entry that has been joined to another or found afresh has lost its id. The one of its
    category that now covers the note stands in for it.
    """
    ties = [(note, tie) for note in notes if (tie := _TIE.fullmatch(note.id))]
    by_id, by_category = {}, defaultdict(list)
    for entry in log if ties else ():
        if entry.origin is not Origin.SUGGESTION:
            by_id[_digest(entry.id, _ENTRY_BYTES)] = entry
            by_category[_digest(entry.category, _CATEGORY_BYTES)].append(entry)
    found = {}
    for note, tie in ties:
        heirs = (entry for entry in by_category[tie[2]] if entry.holds(note.time))
        if owner := by_id.get(tie[1]) or next(heirs, None):
            found[note.id] = owner
    return found


@lru_cache(maxsize=100_000)
def _digest(id_: str, size: int) -> str:
    return blake2b(id_.encode(), digest_size=size).hexdigest()


def checked_text(text: str) -> str:
    """A note's text on one line, or a `SavlError` if it could not be used."""
    text = tidy(text)
    if len(text) > MAX_NOTE_LENGTH:
        raise SavlError(f"A note may have at most {MAX_NOTE_LENGTH} characters.")
    return text
