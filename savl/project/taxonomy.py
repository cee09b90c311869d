"""The tree of categories, and what became of those that were merged."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Self

from savl.project import events
from savl.project.categories import Category, key_sequence


@dataclass(frozen=True)
class Taxonomy:
    """It never changes: an edit makes another. Categories are named by id."""

    categories: Mapping[str, Category] = field(default_factory=dict)
    parents: Mapping[str, str | None] = field(default_factory=dict)
    successors: Mapping[str, str] = field(default_factory=dict)
    """For each category that was merged away, the one that it is now part of."""
    subsumed: frozenset[str] = frozenset()
    """Those that were merged into an ancestor, of which a no for them says nothing."""
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    """For each part of a split that was undone, the category that it was to come from."""
    set_aside: frozenset[tuple[str, str]] = frozenset()
    """A category, and a still that is not to stand for it."""
    colours: Mapping[str, int] = field(default_factory=dict)
    """Each category's place in the console's palette, which it keeps for as long as it exists."""
    keyless: Mapping[str, int] = field(default_factory=dict)
    """Likewise, the place among the key sequences of each category that has no key."""

    @cached_property
    def ids(self) -> frozenset[str]:
        return frozenset(self.categories)

    @cached_property
    def learnt(self) -> dict[str, Category]:
        return {id_: category for id_, category in self.categories.items() if not category.manual}

    @cached_property
    def learnt_aliases(self) -> frozenset[str]:
        """Every id that leads to a category that is learnt."""
        return frozenset(alias for id_ in self.learnt for alias in self.aliases(id_))

    def resolve(self, id_: str) -> str | None:
        """The category that an id stands for now, or None if it has been removed."""
        while id_ not in self.categories:
            if (following := self.successors.get(id_) or self.stand_ins.get(id_)) is None:
                return None
            id_ = following
        return id_

    def aliases(self, id_: str) -> frozenset[str]:
        """A category, and all that have been merged into it."""
        return self._aliases.get(id_, frozenset())

    def keystrokes(self, id_: str) -> str:
        """What tags a category in the console: its key, or failing that a sequence."""
        return self.categories[id_].key or key_sequence(self.keyless[id_])

    def parent(self, id_: str) -> str | None:
        return self.parents.get(id_)

    def children(self, id_: str | None) -> list[str]:
        """With None, the categories at the top."""
        return list(self._children.get(id_, ()))

    def lineage(self, id_: str) -> tuple[str, ...]:
        """A category, and then its ancestors."""
        return self._lineages[id_]

    def with_descendants(self, id_: str) -> frozenset[str]:
        """The categories whose entries count for this one."""
        return self._families[id_]

    def counting_for(self, id_: str) -> frozenset[str]:
        """Those, and all that have been merged into them."""
        return frozenset().union(*map(self.aliases, self.with_descendants(id_)))

    def path(self, id_: str) -> list[str]:
        """The names from the top of the tree down to a category."""
        return [self.categories[each].name for each in reversed(self.lineage(id_))]

    def in_order(self, under: str | None = None) -> list[str]:
        """Each category followed by its descendants, and otherwise as they were added."""
        return [each for child in self.children(under) for each in (child, *self.in_order(child))]

    def narrowest(self, ids: Collection[str]) -> list[str]:
        """Those that are not an ancestor of any of the others."""
        ancestors = {ancestor for id_ in ids for ancestor in self.lineage(id_)[1:]}
        return [id_ for id_ in ids if id_ not in ancestors]

    def within(self, ids: Iterable[str]) -> frozenset[str]:
        """The categories that some ids stand for now, with all their descendants."""
        present = filter(None, map(self.resolve, ids))
        return frozenset().union(*map(self.with_descendants, present))

    def denied_by(self, id_: str, in_view: Iterable[str]) -> str | None:
        """The category of which a no for `id_` still holds, given what else was in view.

        "Not a dog" said nothing of animals, nor of dogs-and-horses if a horse was showing.
        """
        category = self.resolve(id_)
        if id_ in self.subsumed or any(self.successors and self._joins(id_, o) for o in in_view):
            return None
        return category

    def after(self, edit: events.CategoryEdit) -> Self | None:
        """None if the edit cannot be made, because a category is missing or it makes a cycle."""
        if isinstance(edit, events.CategoryAdded):
            parents = {**self.parents, edit.id: edit.parent and self.resolve(edit.parent)}
            added = replace(self, parents=parents)._describing(edit.id, edit.details)
            return added if edit.parent is None or parents[edit.id] else None
        if (id_ := edit.category) not in self.categories:
            return None
        match edit:
            case events.CategoryChanged():
                return self._describing(id_, edit.details)
            case events.CategoryMoved():
                return self._moving(id_, edit.parent)
            case events.CategoryRemoved():
                return self._without([id_], self.parent(id_))
            case events.CategoriesMerged():
                return self._merging(edit)
            case events.StillSetAside():
                return replace(self, set_aside=self.set_aside | {(id_, edit.still)})

    def standing_in(self, part: str, whole: str) -> Self:
        return replace(self, stand_ins={**self.stand_ins, part: whole})

    def _joins(self, id_: str, other: str) -> bool:
        return other != id_ and other in self.aliases(self.resolve(id_) or id_)

    def _describing(self, id_: str, details: Category) -> Self:
        categories = {**self.categories, id_: details}
        keyless = [each for each, category in categories.items() if not category.key]
        return replace(
            self,
            categories=categories,
            colours=_placed(categories, self.colours),
            keyless=_placed(keyless, self.keyless),
        )

    def _moving(self, id_: str, parent: str | None) -> Self | None:
        if parent and (parent not in self.categories or id_ in self.lineage(parent)):
            return None
        return replace(self, parents={**self.parents, id_: parent})

    def _without(self, gone: Collection[str], adopter: str | None) -> Self:
        categories = {id_: each for id_, each in self.categories.items() if id_ not in gone}
        parents = {
            id_: adopter if self.parent(id_) in gone else self.parent(id_) for id_ in categories
        }
        return replace(self, categories=categories, parents=parents)

    def _merging(self, merge: events.CategoriesMerged) -> Self | None:
        id_, others = merge.category, set(merge.others)
        if not others <= self.ids or not others.isdisjoint(self.lineage(id_)):
            return None
        narrower = (other for other in others if {id_, *others} & {*self.lineage(other)[1:]})
        return replace(
            self._without(others, id_)._describing(id_, merge.details),
            successors={**self.successors, **dict.fromkeys(merge.others, id_)},
            subsumed=self.subsumed.union(*map(self.aliases, narrower)),
        )

    @cached_property
    def _aliases(self) -> dict[str | None, frozenset[str]]:
        aliases = defaultdict(set)
        for id_ in (*self.categories, *self.successors):
            aliases[self.resolve(id_)].add(id_)
        return {id_: frozenset(each) for id_, each in aliases.items()}

    @cached_property
    def _children(self) -> dict[str | None, list[str]]:
        children = defaultdict(list)
        for id_ in self.categories:
            children[self.parent(id_)].append(id_)
        return dict(children)

    @cached_property
    def _lineages(self) -> dict[str, tuple[str, ...]]:
        def lineage(id_: str | None) -> tuple[str, ...]:
            return (id_, *lineage(self.parent(id_))) if id_ else ()

        return {id_: lineage(id_) for id_ in self.categories}

    @cached_property
    def _families(self) -> dict[str, frozenset[str]]:
        families = defaultdict(set)
        for id_, lineage in self._lineages.items():
            for ancestor in lineage:
                families[ancestor].add(id_)
        return {id_: frozenset(family) for id_, family in families.items()}


def _placed(ids: Collection[str], before: Mapping[str, int]) -> dict[str, int]:
    """A number for each id: the one that it had before, or else the lowest that is free."""
    taken = {before[id_] for id_ in ids if id_ in before}
    free = (place for place in count() if place not in taken)
    return {id_: before[id_] if id_ in before else next(free) for id_ in ids}
