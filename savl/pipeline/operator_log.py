"""What key presses and edits log in one clip, and how that overrides the recogniser."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from savl.pipeline.footage import Survey
from savl.pipeline.spans import Span, Spans
from savl.project.entries import Entry, Origin
from savl.project.events import AcceptedInBulk, Act, Denied, Revised, Tagged
from savl.project.history import History
from savl.project.sources import Clip

REACTION_TIME = Fraction(2)
"""How far back a held key's in point moves to reach a cut."""
SHORTEST_REMNANT = Fraction(1, 2)
"""Less than this, left of an automatic entry beside the operator's, is dropped."""


class _Press(NamedTuple):
    span: Span
    tag: Tagged


class OperatorLog:
    def __init__(self, history: History, clip: Clip, survey: Survey) -> None:
        self._history = history
        self._survey = survey
        self._gaps = clip.gaps
        self._frame = 1 / clip.info.rate
        self._typed: dict[str, dict[Span, Entry]] = defaultdict(dict)
        self._edited: dict[str, dict[str, Entry]] = defaultdict(dict)
        self._pressed: dict[str, list[_Press]] = defaultdict(list)
        self._vetoed: dict[str, list[Span]] = defaultdict(list)
        self._denied: dict[str, list[Fraction]] = defaultdict(list)
        for act in history.acts_on(clip.id):
            self._apply(act)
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

    def _apply(self, act: Act) -> None:
        match act:
            case Tagged():
                self._tag(act)
            case Denied():
                for category in [act.category] if act.category else self._history.categories:
                    if self._history.came_before(category, act.id):
                        self._deny(act, category)
            case Revised():
                self._strike_out(act.was)
                if act.now:
                    self._edited[act.now.category][act.now.id] = act.now
            case AcceptedInBulk():
                for entry in act.entries:
                    self._vetoed[entry.category].append(Span(entry.start, entry.end))
                    self._edited[entry.category][entry.id] = entry.adopted_by(act.operator)

    def _tag(self, tag: Tagged) -> None:
        if tag.end is not None:
            span = Span(tag.time, tag.end)
            self._typed[tag.category].setdefault(span, _entry(tag, span, tag.id))
            return
        shot = self._survey.shot_at(tag.time)
        if hold := self._history.holds.get(tag.id):
            start = shot.start if tag.time - shot.start <= REACTION_TIME else tag.time
            end = hold.until
        else:
            reach = round(tag.reach / self._frame) * self._frame
            start, end = max(shot.start, tag.time - reach), min(shot.end, tag.time + reach)
        self._pressed[tag.category].append(
            _Press(Span(start, end if end > tag.time else tag.time + self._frame), tag)
        )

    def _deny(self, denial: Denied, category: str) -> None:
        """Cut the operator's entries back from the denied frames, and veto what was shown."""
        absent = Span(denial.time, denial.end or denial.time + self._frame)
        self._denied[category].append(denial.time)
        self._vetoed[category] += (
            [absent]
            if denial.end
            else [Span(e.start, e.end) for e in denial.shown if e.category == category]
        )
        self._pressed[category] = [
            _Press(Span(start, min(end, absent.start)), tag)
            if tag.time < absent.start
            else _Press(Span(max(start, absent.end), end), tag)
            for (start, end), tag in self._pressed[category]
            if not absent.start <= tag.time < absent.end
        ]
        self._typed[category] = {
            Span(rest.start, rest.end): rest
            for rest in _undenied(self._typed[category].values(), denial)
        }
        self._edited[category] = {
            rest.id: rest for rest in _undenied(self._edited[category].values(), denial)
        }

    def _strike_out(self, entry: Entry) -> None:
        """Take an entry out of the log, and keep the recogniser from putting it back."""
        category, span = entry.category, Span(entry.start, entry.end)
        self._vetoed[category].append(span)
        self._typed[category].pop(span, None)
        self._edited[category].pop(entry.id, None)
        struck = Spans([span])
        self._pressed[category] = [
            _Press(rest, press.tag)
            for press in self._pressed[category]
            for rest in struck.gaps_in(*press.span)
        ]

    def _entries_of(self, category: str) -> Iterator[Entry]:
        """Stated times stand as given. Presses merge, and fit around those and around gaps."""
        stated = [*self._typed[category].values(), *self._edited[category].values()]
        yield from stated
        taken = Spans([*self._gaps, *((entry.start, entry.end) for entry in stated)])
        used = {id_ for edited in self._edited.values() for id_ in edited}
        for merged, tag in self._merged_presses(category):
            for span in taken.gaps_in(*merged):
                id_ = f"{tag.id}@{span.start}" if tag.id in used else tag.id
                used.add(id_)
                yield _entry(tag, span, id_)

    def _merged_presses(self, category: str) -> list[_Press]:
        """Each bears the first tag that was made of those in it, so that its id lasts."""
        merged: list[_Press] = []
        for span, tag in sorted(self._pressed[category], key=lambda press: press.span):
            if merged and span.start < merged[-1].span.end:
                (start, end), other = merged.pop()
                first = other if self._history.came_before(other.id, tag.id) else tag
                merged.append(_Press(Span(start, max(end, span.end)), first))
            elif span.start < span.end:
                merged.append(_Press(span, tag))
        return merged


def _undenied(entries: Iterable[Entry], denial: Denied) -> Iterator[Entry]:
    """What is left of entries with stated times. A moment ends one, and a range is cut from it."""
    for entry in entries:
        until = denial.end or (entry.end if entry.holds(denial.time) else denial.time)
        for piece, rest in enumerate(Spans([(denial.time, until)]).gaps_in(entry.start, entry.end)):
            id_ = f"{entry.id}@{rest.start}" if piece else entry.given_id
            yield replace(entry, start=rest.start, end=rest.end, given_id=id_)


def _entry(tag: Tagged, span: Span, id_: str) -> Entry:
    return Entry(tag.category, *span, Origin.OPERATOR, given_id=id_, operator=tag.operator)
