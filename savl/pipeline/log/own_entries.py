"""The entries that some neighbouring marks of one category come to."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from savl.pipeline.analysis.shots import shot_around
from savl.pipeline.analysis.survey import Survey
from savl.pipeline.span_index import Extent
from savl.pipeline.spans import Span, Spans
from savl.project.entries import Entry, Origin
from savl.project.events import Denied, Tagged
from savl.project.marks import Mark, No, Put, Strike, Yes

REACTION_TIME = Fraction(2)
"""How far back a held key's in point moves to reach a cut."""


class Setting(NamedTuple):
    """All that entries depend on, besides their marks."""

    survey: Survey
    gaps: list[tuple[Fraction, Fraction]]
    frame: Fraction
    """How long one lasts."""


class _Press(NamedTuple):
    span: Span
    rank: int
    tag: Tagged


def extent_of(mark: Mark, frame: float) -> Extent:
    """As far as a mark could reach, wherever the cuts turn out to be."""
    if isinstance(mark, Put | Strike):
        return float(mark.entry.start), float(mark.entry.end)
    said = mark.tag if isinstance(mark, Yes) else mark.denial
    time, slack = float(said.time), 2 * frame
    if said.end is not None:
        return time, float(said.end)
    if isinstance(mark, No):
        return time, time + slack
    if mark.hold:
        return time - float(REACTION_TIME) - slack, max(float(mark.hold.until), time) + slack
    reach = float(mark.tag.reach) + slack
    return time - reach, time + reach


def own_entries(category: str, marks: list[Mark], setting: Setting, *, merged: bool) -> list[Entry]:
    """The marks are in order. In a category that was `merged`, entries that overlap are one."""
    drafts: dict[str, _Draft] = {}
    used = {mark.entry.id for mark in marks if isinstance(mark, Put | Strike)}
    for rank, mark in enumerate(marks):
        if isinstance(mark, Yes | Put):
            if mark.category not in drafts:
                drafts[mark.category] = _Draft(category, setting)
            drafts[mark.category].add(mark, rank)
        else:
            for id_, draft in drafts.items():
                if mark.cuts is None or id_ in mark.cuts:
                    draft.cut(mark)
    entries = [entry for draft in drafts.values() for entry in draft.entries(used)]
    return _united(entries) if merged else entries


class _Draft:
    """What has been logged under one id, which may since have been merged with others."""

    def __init__(self, category: str, setting: Setting) -> None:
        self._category = category
        self._setting = setting
        self._typed: dict[Span, Entry] = {}
        self._tags: dict[Span, str] = {}
        """The id of the tag that stated each span."""
        self._edited: dict[str, Entry] = {}
        self._pressed: list[_Press] = []

    def add(self, mark: Yes | Put, rank: int) -> None:
        if isinstance(mark, Put):
            self._edited[mark.entry.id] = replace(mark.entry, category=self._category)
        elif mark.tag.end is not None:
            span = Span(mark.tag.time, mark.tag.end)
            if earlier := self._tags.get(span):
                # Said again, it replaces whatever a no has left of it.
                rests = self._typed.items()
                self._typed = {s: e for s, e in rests if s == span or _tag_of(e) != earlier}
            if span not in self._typed:
                self._tags[span] = mark.tag.id
            self._typed.setdefault(span, self._entry(mark.tag, span, mark.tag.id))
        else:
            self._pressed.append(_Press(self._span_of(mark), rank, mark.tag))

    def cut(self, mark: No | Strike) -> None:
        if isinstance(mark, No):
            self._deny(mark.denial)
        else:
            self._strike_out(mark.entry, with_parts=len(mark.cuts) > 1)

    def entries(self, used: set[str]) -> Iterator[Entry]:
        """Stated times stand as given. Presses merge, and fit around those and around gaps."""
        stated = [*self._typed.values(), *self._edited.values()]
        yield from stated
        taken = Spans([*self._setting.gaps, *((entry.start, entry.end) for entry in stated)])
        for merged, _, tag in self._merged_presses():
            for span in taken.gaps_in(*merged):
                id_ = f"{tag.id}@{span.start}" if tag.id in used else tag.id
                used.add(id_)
                yield self._entry(tag, span, id_)

    def _span_of(self, press: Yes) -> Span:
        survey, gaps, frame = self._setting
        time, reach = press.tag.time, REACTION_TIME if press.hold else press.tag.reach
        for lost, regained in gaps:
            # A crash kept its frame from the disk, so it counts for the last that got there.
            if lost <= time < min(regained, lost + reach):
                if press.hold:
                    return Span(lost - frame, max(press.hold.until, lost))
                return Span(max(shot_around(survey, lost - frame, reach).start, time - reach), lost)
        if press.hold:
            start = shot_around(survey, time, REACTION_TIME + frame).start
            start, end = start if time - start <= REACTION_TIME else time, press.hold.until
        else:
            start, end = shot_around(survey, time, round(press.tag.reach / frame) * frame)
        return Span(start, end if end > time else time + frame)

    def _deny(self, denial: Denied) -> None:
        """Cut the entries back from the denied frames."""
        absent = Span(denial.time, denial.end or denial.time + self._setting.frame)
        self._pressed = [
            rest for press in self._pressed for rest in _cut_back(press, denial, absent)
        ]
        typed, edited = (_undenied(each.values(), denial) for each in (self._typed, self._edited))
        self._typed = {Span(rest.start, rest.end): rest for rest in typed}
        self._edited = {rest.id: rest for rest in edited}

    def _strike_out(self, entry: Entry, *, with_parts: bool) -> None:
        """An entry of a merged category takes with it the parts that it was made of."""
        span = Span(entry.start, entry.end)
        self._typed.pop(span, None)
        self._edited.pop(entry.id, None)
        if with_parts:
            self._typed = {key: e for key, e in self._typed.items() if not _within(e, span)}
            self._edited = {key: e for key, e in self._edited.items() if not _within(e, span)}
        struck = Spans([span])
        self._pressed = [
            press._replace(span=rest)
            for press in self._pressed
            for rest in struck.gaps_in(*press.span)
        ]

    def _merged_presses(self) -> list[_Press]:
        """Each bears the first tag that was made of those in it, so that its id lasts."""
        merged: list[_Press] = []
        for press in sorted(self._pressed, key=lambda press: press.span):
            start, end = press.span
            if merged and start < merged[-1].span.end:
                other = merged.pop()
                first = other if other.rank < press.rank else press
                merged.append(first._replace(span=Span(other.span.start, max(end, other.span.end))))
            elif start < end:
                merged.append(press)
        return merged

    def _entry(self, tag: Tagged, span: Span, id_: str) -> Entry:
        return Entry(self._category, *span, Origin.OPERATOR, given_id=id_, operator=tag.operator)


def _is_spared(operator: str, denial: Denied) -> bool:
    return denial.spares_others and operator != denial.operator


def _cut_back(press: _Press, denial: Denied, absent: Span) -> Iterator[_Press]:
    """What is left of a press: the side of the denied frames on which its key went down."""
    (start, end), _, tag = press
    if _is_spared(tag.operator, denial):
        yield press
    elif tag.time < absent.start:
        yield press._replace(span=Span(start, min(end, absent.start)))
    elif tag.time >= absent.end:
        yield press._replace(span=Span(max(start, absent.end), end))


def _undenied(entries: Iterable[Entry], denial: Denied) -> Iterator[Entry]:
    """What is left of entries with stated times. A moment ends one, and a range is cut from it."""
    for entry in entries:
        if _is_spared(entry.operator, denial):
            yield entry
            continue
        until = denial.end or (entry.end if entry.holds(denial.time) else denial.time)
        for piece, rest in enumerate(Spans([(denial.time, until)]).gaps_in(entry.start, entry.end)):
            id_ = f"{entry.id}@{rest.start}" if piece else entry.given_id
            yield replace(entry, start=rest.start, end=rest.end, given_id=id_)


def _tag_of(entry: Entry) -> str:
    return entry.id.partition("@")[0]


def _within(entry: Entry, span: Span) -> bool:
    return span.start <= entry.start and entry.end <= span.end


def _united(entries: list[Entry]) -> list[Entry]:
    united: list[Entry] = []
    for entry in sorted(entries, key=lambda entry: (entry.start, entry.id)):
        if united and entry.start < (last := united[-1]).end:
            end, rating = max(last.end, entry.end), max(last.rating, entry.rating)
            united[-1] = replace(last, end=end, rating=rating)
        else:
            united.append(entry)
    return united
