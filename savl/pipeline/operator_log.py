"""What an operator's key presses log in one clip, and how that overrides the recogniser."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction

from savl.pipeline.footage import Survey
from savl.pipeline.spans import Span, Spans
from savl.project.entries import Entry, Origin
from savl.project.events import Denied, Tagged
from savl.project.history import History
from savl.project.sources import Clip

REACTION_TIME = Fraction(2)
"""How far back a held key's in point moves to reach a cut."""
SHORTEST_REMNANT = Fraction(1, 2)
"""Less than this, left of an automatic entry beside the operator's, is dropped."""


class OperatorLog:
    def __init__(self, history: History, clip: Clip, survey: Survey) -> None:
        self._history = history
        self._survey = survey
        self._frame = 1 / clip.info.rate
        self._typed: dict[str, set[Span]] = defaultdict(set)
        self._pressed: dict[str, list[tuple[Fraction, Span]]] = defaultdict(list)
        self._vetoed: dict[str, list[Span]] = defaultdict(list)
        self._denied: dict[str, list[Fraction]] = defaultdict(list)
        for said in history.said_of(clip.id):
            if isinstance(said, Tagged):
                self._tag(said)
            else:
                for category in [said.category] if said.category else history.categories:
                    if history.came_before(category, said.id):
                        self._deny(said, category)
        self.entries = [entry for id_ in history.categories for entry in self._entries_of(id_)]

    def covered(self, category: str | None = None) -> Spans:
        """Where the operator has logged a category, or anything."""
        return Spans((e.start, e.end) for e in self.entries if category in (None, e.category))

    def over(self, found: Iterable[Entry]) -> list[Entry]:
        """The whole log in order: the operator's entries, and what they leave of those found."""
        learnt = self._history.learnt
        settled = {id_: Spans([*self.covered(id_), *self._vetoed[id_]]) for id_ in learnt}
        denied = {id_: sorted(self._denied[id_]) for id_ in learnt}
        log = list(self.entries)
        for entry in (entry for entry in found if entry.category in learnt):
            noes = denied[entry.category]
            for start, end in settled[entry.category].gaps_in(entry.start, entry.end):
                if bisect_left(noes, start) < bisect_left(noes, end):
                    continue
                if (start, end) == (entry.start, entry.end):
                    log.append(entry)
                elif end - start >= SHORTEST_REMNANT:
                    log.append(replace(entry, start=start, end=end))
        return sorted(
            log, key=lambda entry: (float(entry.start), self._history.positions[entry.category])
        )

    def _tag(self, tag: Tagged) -> None:
        if tag.end is not None:
            self._typed[tag.category].add(Span(tag.time, tag.end))
            return
        shot = self._survey.shot_at(tag.time)
        if hold := self._history.holds.get(tag.id):
            start = shot.start if tag.time - shot.start <= REACTION_TIME else tag.time
            end = hold.until
        else:
            reach = round(tag.reach / self._frame) * self._frame
            start, end = max(shot.start, tag.time - reach), min(shot.end, tag.time + reach)
        self._pressed[tag.category].append(
            (tag.time, Span(start, end if end > tag.time else tag.time + self._frame))
        )

    def _deny(self, denial: Denied, category: str) -> None:
        """Cut presses back to their own side of the denied frames, and veto what was shown."""
        absent = Span(denial.time, denial.end or denial.time + self._frame)
        self._denied[category].append(denial.time)
        self._vetoed[category] += (
            [absent]
            if denial.end
            else [Span(e.start, e.end) for e in denial.shown if e.category == category]
        )
        self._pressed[category] = [
            (time, Span(start, min(end, absent.start)))
            if time < absent.start
            else (time, Span(max(start, absent.end), end))
            for time, (start, end) in self._pressed[category]
            if not absent.start <= time < absent.end
        ]

    def _entries_of(self, category: str) -> Iterator[Entry]:
        """Typed times stand as given. Presses merge where they overlap, and fit around those."""
        typed = Spans(self._typed[category])
        pressed = Spans(span for _, span in self._pressed[category])
        for span in [*self._typed[category], *(g for s in pressed for g in typed.gaps_in(*s))]:
            yield Entry(category, *span, Origin.OPERATOR)
