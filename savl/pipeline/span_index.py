"""Finding the few things that lie near a time, among very many."""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from savl.arrays import Doubles, Flags
from savl.project.shelves import Shelves, changed

type Extent = tuple[float, float]
"""Seconds from and to, both included. Floats keep the order of fractions, and are far quicker."""

_SECONDS_A_SHELF = 16


class Filed[Item](NamedTuple):
    start: float
    end: float
    item: Item


class SpanIndex[Key: Hashable, Item]:
    """Things filed by when they are. A copy shares with its original all that it does not change.

    >>> index = SpanIndex()
    >>> index.put("a", (0, 100), "long")
    >>> index.put("b", (70, 71), "short")
    >>> list(index.touching((50, 69))), list(index.touching((71, 72)))
    (['a'], ['a', 'b'])
    """

    def __init__(self, shelves: Shelves[int, Key, Filed[Item]] | None = None) -> None:
        self._shelves = shelves or Shelves()

    def copy(self) -> SpanIndex[Key, Item]:
        return SpanIndex(self._shelves.copy())

    def put(self, key: Key, extent: Extent, item: Item) -> None:
        filed = Filed(*extent, item)
        for number in _numbers(extent):
            self._shelves.edit(number)[key] = filed

    def drop(self, key: Key, extent: Extent) -> None:
        for number in _numbers(extent):
            self._shelves.edit(number).pop(key, None)

    def touching(self, extent: Extent) -> dict[Key, Filed[Item]]:
        start, end = extent
        return {
            key: filed
            for number in _numbers(extent)
            for key, filed in self._shelves[number].items()
            if filed[0] <= end and start <= filed[1]
        }

    def may_touch(self, starts: Doubles, ends: Doubles) -> Flags:
        """For many extents at once. It is false only of those that touch nothing."""
        used = np.sort([number for number in self._shelves if self._shelves[number]])
        before = np.searchsorted(used, starts // _SECONDS_A_SHELF, "left")
        return before < np.searchsorted(used, ends // _SECONDS_A_SHELF, "right")

    def items_in(self, extent: Extent) -> list[Item]:
        return [filed.item for filed in self.touching(extent).values()]

    def everything(self) -> dict[Key, Filed[Item]]:
        filed: dict[Key, Filed[Item]] = {}
        for number in self._shelves:
            filed.update(self._shelves[number])
        return filed

    def changes_since(self, earlier: SpanIndex[Key, Item]) -> Iterator[Extent]:
        """Where anything has been put or dropped since `earlier` was copied."""
        for number in self._shelves.changed_since(earlier._shelves):
            old, new = earlier._shelves[number], self._shelves[number]
            for key in changed(old, new):
                yield from (shelf[key][:2] for shelf in (old, new) if key in shelf)


def widened(extent: Extent, margin: float) -> Extent:
    return extent[0] - margin, extent[1] + margin


def joined(extents: Iterable[Extent]) -> list[Extent]:
    """In order, with those that touch made one.

    >>> joined([(5, 6), (0, 2), (2, 3)])
    [(0, 3), (5, 6)]
    """
    runs: list[Extent] = []
    for start, end in sorted(extents):
        if runs and start <= runs[-1][1]:
            runs[-1] = runs[-1][0], max(runs[-1][1], end)
        else:
            runs.append((start, end))
    return runs


def _numbers(extent: Extent) -> range:
    return range(int(extent[0] // _SECONDS_A_SHELF), int(extent[1] // _SECONDS_A_SHELF) + 1)
