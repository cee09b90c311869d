"""A taxonomy of category names, by WordNet, with two branches at the root and three below."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from savl.bootstrap.noun_table import nouns
from savl.bootstrap.wordnet import likely_meanings

_ROOT_BRANCHES, _BRANCHES = 2, 3
_PICTURED = frozenset({"n00015388", "n00017222", "n00021939"})
"""Animal, plant and artefact. Read as anything else, a name has often been misread."""


@dataclass(frozen=True)
class Node:
    leaves: tuple[str, ...]
    children: tuple[Node, ...] = ()

    def __str__(self) -> str:
        return f"({', '.join(map(str, self.children))})" if self.children else self.leaves[0]


def build_taxonomy(names: Sequence[str], leaves: int, random: np.random.Generator) -> Node:
    """Over a random choice of the names, taking animals, plants and artefacts first.

    >>> print(build_taxonomy(["car", "dog", "bus", "cat"], 4, np.random.default_rng(0)))
    ((dog, cat), (bus, car))
    """
    lineages = {name: _lineage(name) for name in names}
    shuffled = [names[index] for index in random.permutation(len(names))]
    chosen = sorted(shuffled, key=lambda name: _PICTURED.isdisjoint(lineages[name]))[:leaves]
    in_order = sorted(chosen, key=lambda name: (lineages[name], name))
    return _grow(in_order, lineages, _ROOT_BRANCHES)


def _lineage(name: str) -> list[str]:
    """The synsets from WordNet's root down to the name's likeliest sense, if it has one."""
    lineage = likely_meanings(name)[:1]
    while lineage and (parents := nouns().parents(lineage[0])):
        lineage.insert(0, parents[0])
    return lineage


def _grow(names: list[str], lineages: dict[str, list[str]], branches: int) -> Node:
    """Relatives are neighbours in `names`, so cut between those that have least in common."""
    if len(names) == 1:
        return Node(tuple(names))
    shared = [len(set(lineages[a]) & set(lineages[b])) for a, b in pairwise(names)]
    cuts, fewest = [0, len(names)], len(names) / (2 * branches)

    def preference(cut: int) -> tuple[bool, int, int]:
        smaller_side = min(abs(cut - other) for other in cuts)
        return smaller_side < fewest, shared[cut - 1], -smaller_side

    for _ in range(min(branches, len(names)) - 1):
        cuts.append(min((cut for cut in range(len(names)) if cut not in cuts), key=preference))
    parts = (names[start:end] for start, end in pairwise(sorted(cuts)))
    return Node(tuple(names), tuple(_grow(part, lineages, _BRANCHES) for part in parts))
