"""Which frames the bank is given, when there are more than are worth their cost."""

from bisect import bisect_left, insort
from collections import defaultdict
from typing import Any

MAX_TAGGED_FRAMES = 21_000
"""Not far beyond this, the kernel cache no longer holds the support vectors."""
MAX_WATCHED_FRAMES = 2000


class Ration[Item: tuple[Any, ...]]:
    """The greatest few items of each kind, so that a rare kind keeps all of its own.

    One more item displaces at most one other.

    >>> ration = Ration(5)
    >>> for age, kind in enumerate("caaaabbbaa"):
    ...     ration.add(kind, (age,))
    >>> sorted(age for (age,) in ration.chosen())
    [0, 6, 7, 8, 9]
    >>> sorted(age for (age,) in ration.left_out())
    [1, 2, 3, 4, 5]
    """

    def __init__(self, most: int) -> None:
        self._most = most
        self._kinds: dict[str, list[Item]] = defaultdict(list)

    def add(self, kind: str, item: Item) -> None:
        insort(self._kinds[kind], item)

    def remove(self, kind: str, item: Item) -> None:
        items = self._kinds[kind]
        del items[bisect_left(items, item)]

    def chosen(self) -> list[Item]:
        return [item for items, first in self._divided() for item in items[first:]]

    def left_out(self) -> list[Item]:
        return [item for items, first in self._divided() for item in items[:first]]

    def _divided(self) -> list[tuple[list[Item], int]]:
        """Each kind's items, with the index of the first that is chosen."""
        sizes = {kind: len(self._kinds[kind]) for kind in sorted(self._kinds)}
        shares = _shares(sizes, self._most) if sum(sizes.values()) > self._most else sizes
        return [(self._kinds[kind], size - shares[kind]) for kind, size in sizes.items()]


def _shares(sizes: dict[str, int], most: int) -> dict[str, int]:
    """As if the kinds took one each in turn until there were none left."""
    rounds = bisect_left(range(most + 1), True, key=lambda n: _taken(sizes, n) >= most) - 1
    spare = most - _taken(sizes, rounds)
    lucky = set([kind for kind, size in sizes.items() if size > rounds][:spare])
    return {kind: min(size, rounds) + (kind in lucky) for kind, size in sizes.items()}


def _taken(sizes: dict[str, int], rounds: int) -> int:
    return sum(min(size, rounds) for size in sizes.values())
