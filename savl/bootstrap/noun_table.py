"""The nouns of WordNet 3.0, read from the table that `scripts/make_noun_table.py` writes.

G. A. Miller, "WordNet: a lexical database for English", Communications of the ACM 38(11), 1995.
The licence is in `data/`, beside the table.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from savl.arrays import Integers
from savl.bootstrap.spelling import squashed

TABLE_PATH = Path(__file__).parent / "data" / "nouns.npz"

SYNSET_ID = re.compile(r"n[0-9]{8}")
"""A noun synset as ImageNet names it: its byte offset in WordNet's `data.noun`."""


@dataclass(frozen=True)
class Usage:
    """One word used in one sense."""

    word: str
    synset: str
    count: int
    """How often the word has this sense in WordNet's tagged texts."""
    is_headword: bool
    """Whether the word is the synset's first, and so its usual name."""
    is_physical: bool
    is_individual: bool
    """Whether the synset is one person, place or thing rather than a kind."""


class NounTable:
    """Look-ups by word and by synset.

    The file holds columns, which load in a fraction of the time that objects would take to build.
    Synsets are in order of id, links in order of child, and usages in order of squashed word and
    then of sense.
    """

    def __init__(self, path: Path) -> None:
        with np.load(path) as columns:

            def lines(column: str) -> list[str]:
                return bytes(columns[column]).decode().split("\n")

            self._offsets: Integers = columns["offset_steps"].cumsum(dtype=np.int64)
            self._is_physical = columns["is_physical"]
            self._is_individual = columns["is_individual"]
            self._glosses = lines("glosses")

            self._link_children = np.repeat(np.arange(len(self._offsets)), columns["parent_counts"])
            self._link_parents: Integers = columns["link_parents"].astype(np.int64)

            self._words = lines("words")
            self._usage_rows = columns["usage_rows"]
            self._usage_counts = columns["usage_counts"]
            self._usage_places = columns["usage_places"]

            self.given_names = frozenset(lines("given_names"))
            self.irregular_plurals = {
                plural: singulars for plural, *singulars in map(str.split, lines("plurals"))
            }

    def __contains__(self, synset: str) -> bool:
        return self._find(synset) is not None

    def usages(self, spelling: str) -> list[Usage]:
        """The senses of a squashed word, commonest first."""
        first = bisect_left(self._words, spelling, key=squashed)
        end = bisect_right(self._words, spelling, lo=first, key=squashed)
        return [self._usage(index) for index in range(first, end)]

    def usages_below(self, synset: str, least_count: int) -> list[Usage]:
        """The words for the synset's hyponyms that were tagged at least so often."""
        row = self._row(synset)
        below = self._family(row)
        below = below[below != row]
        wanted = np.isin(self._usage_rows, below) & (self._usage_counts >= least_count)
        return [self._usage(index) for index in np.flatnonzero(wanted).tolist()]

    def words(self, synset: str) -> list[str]:
        """The synset's words, headword first."""
        indices = np.flatnonzero(self._usage_rows == self._row(synset))
        return [self._words[index] for index in indices[self._usage_places[indices].argsort()]]

    def gloss(self, synset: str) -> str:
        """The start of the definition. To keep the table small, only physical kinds have one."""
        return self._glosses[self._row(synset)]

    def parents(self, synset: str) -> list[str]:
        """The direct hypernyms, or for an individual the kinds that it is an instance of."""
        row = self._row(synset)
        first, end = self._link_children.searchsorted([row, row + 1])
        return self._ids(self._link_parents[first:end])

    def ancestors(self, synset: str) -> dict[str, int]:
        """The synset and all its hypernyms, each with the fewest links that lead up to it."""
        links = {synset: 0}
        queue = [synset]
        for child in queue:
            for parent in self.parents(child):
                if parent not in links:
                    links[parent] = links[child] + 1
                    queue.append(parent)
        return links

    def family(self, synset: str) -> frozenset[str]:
        """The synset and all its hyponyms and instances."""
        return frozenset(self._ids(self._family(self._row(synset))))

    def _family(self, row: int) -> Integers:
        generations = [np.array([row])]
        while len(generations[-1]):
            generations.append(self._link_children[np.isin(self._link_parents, generations[-1])])
        return np.unique(np.concatenate(generations))

    def _usage(self, index: int) -> Usage:
        row = self._usage_rows[index]
        return Usage(
            word=self._words[index],
            synset=self._ids([row])[0],
            count=int(self._usage_counts[index]),
            is_headword=bool(self._usage_places[index] == 0),
            is_physical=bool(self._is_physical[row]),
            is_individual=bool(self._is_individual[row]),
        )

    def _ids(self, rows: Iterable[int]) -> list[str]:
        return [f"n{self._offsets[row]:08d}" for row in rows]

    def _find(self, synset: str) -> int | None:
        if not SYNSET_ID.fullmatch(synset):
            return None
        offset = int(synset.removeprefix("n"))
        row = int(self._offsets.searchsorted(offset))
        return row if row < len(self._offsets) and self._offsets[row] == offset else None

    def _row(self, synset: str) -> int:
        row = self._find(synset)
        if row is None:
            raise KeyError(synset)
        return row


@cache
def nouns() -> NounTable:
    """The table that ships with SAVL, loaded on first use."""
    return NounTable(TABLE_PATH)
