"""Mappings that are cheap to copy and to compare, for state of which versions are kept."""

from collections.abc import Iterator, Mapping
from itertools import compress, count, islice
from operator import is_not
from typing import Any

_EMPTY: Mapping[Any, Any] = {}


class Shelves[Name, Key, Item]:
    """Named mappings. A copy shares each of them with its original, until it is edited.

    >>> before = Shelves()
    >>> before.edit("a")[1] = before.edit("b")[1] = "old"
    >>> after = before.copy()
    >>> after.edit("a")[1] = "new"
    >>> before["a"], after["a"], after["b"] is before["b"]
    ({1: 'old'}, {1: 'new'}, True)
    """

    def __init__(self) -> None:
        self._shelves: dict[Name, dict[Key, Item]] = {}
        self._own: set[Name] = set()

    def __getitem__(self, name: Name) -> Mapping[Key, Item]:
        return self._shelves.get(name, _EMPTY)

    def __iter__(self) -> Iterator[Name]:
        return iter(self._shelves)

    def edit(self, name: Name) -> dict[Key, Item]:
        """Not to be called on an original once it has been copied."""
        if name not in self._own:
            self._shelves[name] = self._shelves.get(name, {}).copy()
            self._own.add(name)
        return self._shelves[name]

    def copy(self) -> Shelves[Name, Key, Item]:
        twin: Shelves[Name, Key, Item] = Shelves()
        twin._shelves = self._shelves.copy()
        return twin

    def changed_since(self, earlier: Shelves[Name, Key, Item]) -> list[Name]:
        return changed(earlier._shelves, self._shelves)


def changed[Key, Item](old: Mapping[Key, Item], new: Mapping[Key, Item]) -> list[Key]:
    """The keys that were added, removed or given another value. No two keys may share a value.

    Most changes are near the end, so what the two begin with is skipped without any Python.

    >>> changed({1: "a", 2: "b", 3: "c"}, {1: "a", 3: "C", 4: "d"})
    [2, 3, 4]
    """
    if old is new:
        return []
    unlike = compress(count(), map(is_not, old.values(), new.values(), strict=False))
    same = next(unlike, min(len(old), len(new)))
    keys = dict.fromkeys([*islice(old, same, None), *islice(new, same, None)])
    return [
        key for key in keys if (was := old.get(key)) is not (now := new.get(key)) and was != now
    ]
