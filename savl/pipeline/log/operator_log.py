"""What key presses and edits log in one clip, and how that overrides the recogniser."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from fractions import Fraction
from typing import Self

import numpy as np

from savl.pipeline.analysis.shots import moved_edges
from savl.pipeline.analysis.survey import Survey
from savl.pipeline.log.found import Found
from savl.pipeline.log.own_entries import Setting, extent_of, own_entries
from savl.pipeline.log.vetoes import extent_of_veto, vetoes
from savl.pipeline.span_index import Extent, Filed, SpanIndex
from savl.pipeline.spans import Spans
from savl.project.digest import Order
from savl.project.entries import Entry, Origin
from savl.project.history import History
from savl.project.marks import Mark, No, Put, Strike, Yes
from savl.project.shelves import changed
from savl.project.sources import Clip
from savl.project.taxonomy import Taxonomy

SHORTEST_REMNANT = Fraction(1, 2)
"""Less than this, left of an automatic entry beside the operator's, is dropped."""


class OperatorLog:
    """It starts empty and never changes, so threads may share it. `updated` makes the next one.

    A category's marks that touch one another make an island, whose entries depend on no other
    island. So only those are worked out again that a new mark or a new cut touches.
    """

    def __init__(self) -> None:
        self._tree = Taxonomy()
        self._setting = Setting(Survey(Fraction(0), {}), [], Fraction(1))
        self._read: Mapping[Order, Mark] = {}
        self._marks: SpanIndex[Order, Mark] = SpanIndex()
        self._vetoes: SpanIndex[Order, No | Strike] = SpanIndex()
        self._entries: SpanIndex[tuple[str, str, float], Entry] = SpanIndex()

    def updated(self, history: History, clip: Clip, survey: Survey) -> Self:
        setting = Setting(survey, clip.unpictured, 1 / clip.info.rate)
        marks = history.marks[clip.id]
        if marks is self._read and (history.tree, setting) == (self._tree, self._setting):
            return self
        log = copy(self)
        log._tree, log._setting, log._read = history.tree, setting, marks
        log._marks, log._vetoes = self._marks.copy(), self._vetoes.copy()
        log._entries = self._entries.copy()
        stale = defaultdict(list)
        for mark, extent in [*log._refile(self), *log._regroup(self), *log._recut(self)]:
            if category := log._tree.resolve(mark.category):
                stale[category].append(extent)
        for category, extents in stale.items():
            log._redraft(category, extents)
        return log

    @property
    def entries(self) -> list[Entry]:
        """The operator's own, in no order."""
        return [filed.item for filed in self._entries.everything().values()]

    def near(self, extent: Extent) -> Iterable[Filed[Entry]]:
        """The operator's own entries that touch an extent."""
        return self._entries.touching(extent).values()

    def logged_at(self, time: Fraction) -> frozenset[str]:
        seconds = float(time)
        entries = self.near((seconds, seconds))
        return frozenset(entry.category for _, end, entry in entries if seconds < end)

    def changes_since(self, earlier: Self) -> Iterator[Extent]:
        """Wherever an entry has come or gone."""
        return iter(()) if self is earlier else self._entries.changes_since(earlier._entries)

    def over(self, found: Found) -> list[Entry]:
        """The whole log in order: the operator's entries, and what they leave of those found."""
        tree, extents = self._tree, (found.starts, found.ends)
        ranks = {id_: rank for rank, id_ in enumerate(tree.categories)}
        childless = {id_ for id_ in tree.learnt if len(tree.with_descendants(id_)) == 1}
        unrelated = {id_ for id_ in childless if not tree.parent(id_)}
        # Most are near nothing that an operator has said, and so stand as they are.
        plain = np.array([entry.category in unrelated for entry in found], bool)
        plain &= ~(self._vetoes.may_touch(*extents) | self._entries.may_touch(*extents))
        others = [*self.entries, *self.left_of(found.where(~plain))]
        log = others + found.where(plain)
        starts = np.append([float(entry.start) for entry in others], found.starts[plain])
        order = np.lexsort((np.array([ranks[entry.category] for entry in log]), starts))
        return [log[index] for index in order.tolist()]

    def left_of(self, found: Iterable[Entry]) -> list[Entry]:
        """What stands of the recogniser's entries. A parent's give way to its descendants'."""
        tree, left = self._tree, list[Entry]()
        narrower: SpanIndex[int, Entry] = SpanIndex()
        learnt = (entry for entry in found if entry.category in tree.learnt)
        for entry in sorted(learnt, key=lambda entry: -len(tree.lineage(entry.category))):
            for rest in self._remnants(entry, narrower):
                if tree.parent(rest.category):
                    narrower.put(len(left), (float(rest.start), float(rest.end)), rest)
                left.append(rest)
        return left

    def _remnants(self, entry: Entry, narrower: SpanIndex[int, Entry]) -> Iterator[Entry]:
        extent = float(entry.start), float(entry.end)
        family = self._tree.with_descendants(entry.category)
        settled, noes = vetoes(self._vetoes.items_in(extent), entry.category, self._tree)
        covering = [each for _, _, each in self.near(extent) if each.category in family]
        if len(family) > 1:
            covering += (
                each
                for each in narrower.items_in(extent)
                if each.category in family - {entry.category}
                and (each.origin == Origin.AUTO or entry.origin == Origin.SUGGESTION)
            )
        if not (settled or noes or covering):
            yield entry
            return
        taken = Spans([*settled, *((each.start, each.end) for each in covering)])
        for start, end in taken.gaps_in(entry.start, entry.end):
            is_whole = (start, end) == (entry.start, entry.end)
            if (is_whole or end - start >= SHORTEST_REMNANT) and not any(
                start <= time < end for time in noes
            ):
                yield replace(entry, start=start, end=end)

    def _refile(self, earlier: Self) -> Iterator[tuple[Yes | Put, Extent]]:
        """Index the marks that have changed, and give those whose entries may have."""
        frame, cut = float(self._setting.frame), []
        for order in changed(earlier._read, self._read):
            for marks in earlier._read, self._read:
                if (mark := marks.get(order)) is None:
                    continue
                extent = extent_of(mark, frame)
                if marks is self._read:
                    self._marks.put(order, extent, mark)
                else:
                    self._marks.drop(order, extent)
                if isinstance(mark, Yes | Put):
                    yield mark, extent
                    continue
                cut.append(extent)
                if marks is self._read:
                    self._vetoes.put(order, extent_of_veto(mark), mark)
                else:
                    self._vetoes.drop(order, extent_of_veto(mark))
        yield from self._logging_in(cut)

    def _regroup(self, earlier: Self) -> Iterator[tuple[Yes | Put, Extent]]:
        """Start afresh on each category that has been merged, parted, removed or restored."""
        old, new = earlier._tree, self._tree
        ids = () if old is new else old.ids | new.ids
        if regrouped := {id_ for id_ in ids if old.aliases(id_) != new.aliases(id_)}:
            for key, (start, end, entry) in self._entries.everything().items():
                if entry.category in regrouped:
                    self._entries.drop(key, (start, end))
            aliases = frozenset().union(*map(new.aliases, regrouped))
            for start, end, mark in self._marks.everything().values():
                if mark.category in aliases and isinstance(mark, Yes | Put):
                    yield mark, (start, end)

    def _recut(self, earlier: Self) -> Iterator[tuple[Yes | Put, Extent]]:
        old, new = earlier._setting, self._setting
        if earlier._read:
            gaps = ((float(start), float(end)) for start, end in {*old.gaps} ^ {*new.gaps})
            yield from self._logging_in([*gaps, *moved_edges(old.survey, new.survey)])

    def _logging_in(self, extents: Iterable[Extent]) -> Iterator[tuple[Yes | Put, Extent]]:
        for extent in extents:
            for start, end, mark in self._marks.touching(extent).values():
                if isinstance(mark, Yes | Put):
                    yield mark, (start, end)

    def _redraft(self, category: str, stale: list[Extent]) -> None:
        """Work out again the islands of a category that touch some extents."""
        aliases, done_until = self._tree.aliases(category), float("-inf")
        for seed in sorted(stale):
            if seed[1] <= done_until:
                continue
            extent, marks = self._island(seed, aliases)
            done_until = extent[1]
            for key, (start, end, entry) in self._entries.touching(extent).items():
                if entry.category == category:
                    self._entries.drop(key, (start, end))
            for entry in own_entries(category, marks, self._setting, merged=len(aliases) > 1):
                start, end = float(entry.start), float(entry.end)
                self._entries.put((category, entry.id, start), (start, end), entry)

    def _island(self, seed: Extent, aliases: frozenset[str]) -> tuple[Extent, list[Mark]]:
        """How far the marks run that touch `seed` or one another, and in order all that count."""
        marks: dict[Order, Mark] = {}
        (first, last), shores = seed, [seed]
        while shores:
            for order, (start, end, mark) in self._marks.touching(shores.pop()).items():
                if isinstance(mark, No | Strike):
                    marks[order] = mark
                elif mark.category in aliases:
                    marks[order] = mark
                    shores += [(start, first)] * (start < first) + [(last, end)] * (end > last)
                    first, last = min(first, start), max(last, end)
        return (first, last), [marks[order] for order in sorted(marks)]
