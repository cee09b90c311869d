"""The strokes that an operator's acts make on a source's log.

Each names the category that its act meant when it was made, so that no later edit of the tree lets
an old no cut into an entry that it was never about.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from savl.project.entries import Entry, Origin
from savl.project.events import AcceptedInBulk, Act, Denied, ExamplesMoved, Held, Revised, Tagged
from savl.project.lessons import statement_of
from savl.project.taxonomy import Taxonomy


@dataclass(frozen=True, slots=True)
class Yes:
    category: str
    tag: Tagged
    hold: Held | None = None


@dataclass(frozen=True, slots=True)
class No:
    category: str | None
    denial: Denied
    known: frozenset[str]
    """The categories that there were."""
    cuts: frozenset[str] | None
    """The categories whose entries it cuts short, if not all."""


@dataclass(frozen=True, slots=True)
class Put:
    """An entry was written in just as it is."""

    category: str
    entry: Entry


@dataclass(frozen=True, slots=True)
class Strike:
    """An entry was taken out, and the recogniser is not to put it back."""

    category: str
    entry: Entry
    cuts: frozenset[str]
    """The category, and any that had been merged into it."""


Mark = Yes | No | Put | Strike


def marks_of(act: Act, tree: Taxonomy) -> Iterator[Mark]:
    """In order. An act that is about a category that has been removed makes none."""
    for was, now in rewrites_of(act, tree):
        if (now or was.origin == Origin.OPERATOR) and (category := tree.resolve(was.category)):
            yield Strike(category, was, tree.aliases(category))
        if now and (category := tree.resolve(now.category)):
            yield Put(category, now)
    match act:
        case Tagged():
            if category := tree.resolve(act.category):
                yield Yes(category, act)
        case Denied(category=str(id_)):
            if category := tree.resolve(id_):
                yield No(category, act, tree.ids, tree.counting_for(category))
        case Denied():
            yield No(None, act, tree.ids, None)
        case Revised():
            denial = statement_of(act)
            if isinstance(denial, Denied) and (category := tree.resolve(act.was.category)):
                yield No(category, denial, tree.ids, frozenset())


def rewrites_of(act: Act, tree: Taxonomy) -> list[tuple[Entry, Entry | None]]:
    """Each entry that an act changes, as it was and as it is now."""
    match act:
        case Revised():
            return [(act.was, act.now)]
        case AcceptedInBulk():
            return [(entry, entry.adopted_by(act.operator)) for entry in act.entries]
        case ExamplesMoved():
            moves = (move for move in act.entries if tree.resolve(move.to))
            return [(move.was, replace(move.was, category=move.to)) for move in moves]
    return []
