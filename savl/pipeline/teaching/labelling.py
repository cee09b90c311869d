"""What a taught or watched frame says about each category.

What was said and seen of a frame is kept apart from what follows from it, so that an edit of the
tree only has to draw the conclusions again, and once for all the frames that are alike.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from savl.learning.examples import Label
from savl.project.entries import Entry, Origin
from savl.project.taxonomy import Taxonomy

type Shown = frozenset[tuple[str, Origin]]

_SILENCE_OVER = {Origin.SUGGESTION: Label.PASSED_OVER, Origin.AUTO: Label.LEFT_STANDING}


class Word(NamedTuple):
    """A yes or a no."""

    category: str | None
    present: bool
    context: frozenset[str] = frozenset()
    """For a no, the categories that were in view, or for "nothing here" all that there were."""


class Facts(NamedTuple):
    said: tuple[Word, ...]
    """In order. A frame of which nothing was said was only watched."""
    known: frozenset[str]
    """The categories that the operator could have tagged."""
    shown: Shown
    """What the recogniser had logged or suggested there."""
    logged: frozenset[str]
    """The categories that the operator's own entries say are, or may well be, there."""


def shown_at(time: Fraction, entries: Iterable[Entry]) -> Shown:
    return frozenset((entry.category, entry.origin) for entry in entries if entry.holds(time))


class Labeller:
    """Frames with the same facts share one mapping of labels."""

    def __init__(self, tree: Taxonomy) -> None:
        self.tree = tree
        self._manual = tree.ids - tree.learnt.keys()
        self._labels: dict[Facts, Mapping[str, Label]] = {}
        self._absences: dict[tuple[frozenset[str], Label, Label], dict[str, Label]] = {}

    def labels(self, facts: Facts) -> Mapping[str, Label]:
        if (known := self._labels.get(facts)) is None:
            labels = self._unstated(facts)
            self._add_stated(labels, facts)
            for id_ in self._manual:
                labels.pop(id_, None)
            known = self._labels[facts] = labels
        return known

    def picture_of(self, categories: Iterable[str]) -> Mapping[str, Label]:
        """The labels of a still that shows these categories, which may be none."""
        if said := tuple(Word(id_, True) for id_ in categories):
            return self.labels(Facts(said, self.tree.ids, frozenset(), frozenset()))
        return dict.fromkeys(self.tree.learnt, Label.IMPLIED_NO)

    def restated(self, facts: Facts) -> Facts:
        """Facts that give the same labels, and name only the categories that there are now."""
        tree, said = self.tree, []
        for word in facts.said:
            if word.category is None:
                said.append(Word(None, False, tree.within(word.context)))
            elif (
                id_ := tree.resolve(word.category) if word.present else self._denied_by(word, facts)
            ):
                said.append(Word(id_, word.present))
        shown = frozenset((id_, how) for was, how in facts.shown if (id_ := tree.resolve(was)))
        logged = frozenset(self._resolved(facts.logged))
        return Facts(tuple(said), tree.within(facts.known), shown, logged)

    def _unstated(self, facts: Facts) -> dict[str, Label]:
        """What silence means. Nobody tags what is logged already, or what has no key yet."""
        tree, tagged = self.tree, [word.category for word in facts.said if word.present]
        if facts.said and not tagged:
            return {}
        absent = (Label.IMPLIED_NO, Label.WEAK_NO) if tagged else (Label.WEAK_NO, Label.UNKNOWN)
        labels = self._absent(facts.known, *absent).copy()
        present = self._resolved([*tagged, *facts.logged])
        shown = self._resolved(id_ for id_, _ in facts.shown)
        sought = {id_ for each in shown for id_ in tree.lineage(each) if id_ in labels}
        # Which kind of a thing it is stays open, until a kind is named.
        for id_ in tree.within([*tree.narrowest(present), *tree.narrowest(present | shown)]):
            labels.pop(id_, None)
        for origin, label in _SILENCE_OVER.items():
            for id_ in self._resolved(id_ for id_, how in facts.shown if how == origin):
                labels |= dict.fromkeys(sought.intersection(tree.lineage(id_)), label)
        for id_ in present:
            for wider in tree.lineage(id_):
                labels.pop(wider, None)
        return labels

    def _add_stated(self, labels: dict[str, Label], facts: Facts) -> None:
        """A yes holds for ancestors and a no for descendants. The last word stands."""
        tree = self.tree
        present: set[str] = set()
        denied: dict[str | None, Mapping[str, Label]] = {}
        for word in facts.said:
            if word.category is None:
                present.clear()
                denied[None] = self._absent(word.context, Label.NO, Label.WEAK_NO)
            elif word.present:
                for id_ in self._resolved([word.category]):
                    present.add(id_)
                    self._reopen(denied, id_)
            elif category := self._denied_by(word, facts):
                present -= tree.with_descendants(category)
                denied[category] = dict.fromkeys(tree.with_descendants(category), Label.NO)
        for noes in denied.values():
            labels |= noes
        for id_ in present:
            labels |= dict.fromkeys(tree.lineage(id_), Label.YES)

    def _reopen(self, denied: dict[str | None, Mapping[str, Label]], category: str) -> None:
        """A yes takes back, for a category's descendants, any no that they only inherited."""
        family = self.tree.with_descendants(category)
        for wider in denied.keys() & {None, *self.tree.lineage(category)}:
            denied[wider] = {id_: no for id_, no in denied[wider].items() if id_ not in family}

    def _denied_by(self, no: Word, facts: Facts) -> str | None:
        category = no.category and self.tree.denied_by(no.category, no.context)
        # If a merged category is logged here all the same, the no was about another part of it.
        is_overruled = category in facts.logged and len(self.tree.aliases(category or "")) > 1
        return None if is_overruled else category

    def _absent(self, known: frozenset[str], label: Label, otherwise: Label) -> dict[str, Label]:
        """One label for the categories that there were, or are kinds of those, and another."""
        if (key := (known, label, otherwise)) not in self._absences:
            existed = self.tree.within(known)
            every = {id_: label if id_ in existed else otherwise for id_ in self.tree.categories}
            self._absences[key] = {id_: each for id_, each in every.items() if each}
        return self._absences[key]

    def _resolved(self, ids: Iterable[str | None]) -> set[str]:
        return {found for id_ in ids if id_ and (found := self.tree.resolve(id_))}
