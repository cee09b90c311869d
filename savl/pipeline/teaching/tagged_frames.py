"""What has been said of each tagged frame of one source, kept up to date a few frames at a time."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from savl.arrays import Floats
from savl.pipeline.analysis.shots import moment_of
from savl.pipeline.analysis.survey import Survey
from savl.pipeline.log.operator_log import OperatorLog
from savl.pipeline.span_index import Extent, SpanIndex
from savl.pipeline.teaching.example_ids import example_id
from savl.pipeline.teaching.labelling import Facts, Word, shown_at
from savl.pipeline.teaching.taught_frames import Request, TaughtFrames, requests
from savl.project.events import ExampleWeighed, Tagged
from savl.project.lessons import Lesson
from savl.project.taxonomy import Taxonomy

type Order = tuple[int, int, str]
"""Sorts frames by when they were first taught, and ends with the key."""


class TaggedFrame(NamedTuple):
    order: Order
    facts: Facts
    shot: str
    shape_weight: float | None
    vector: Floats
    stored_under: str
    """The event with which its picture is kept."""


class _Telling(NamedTuple):
    lesson: Lesson
    number: int
    """Of the frame, among those of its lesson."""
    request: Request


@dataclass(slots=True)
class _Told:
    time: Fraction
    vector: Floats
    tellings: list[_Telling] = field(default_factory=list)


class TaggedFrames:
    def __init__(self, source: str, taught: TaughtFrames) -> None:
        self._source = source
        self._taught = taught
        self._told: dict[str, _Told] = {}
        self._by_time: SpanIndex[str, str] = SpanIndex()
        self._by_lesson: dict[str, list[str]] = {}

    def __contains__(self, key: str) -> bool:
        return key in self._told

    def keys_in(self, extents: Iterable[Extent]) -> Iterator[str]:
        for extent in extents:
            yield from self._by_time.touching(extent)

    def replace(self, id_: str, lesson: Lesson | None) -> list[str]:
        """Take in a lesson as it now is, and return the keys of the frames that this bears on."""
        before = self._by_lesson.pop(id_, [])
        for key in set(before):
            told = self._told[key]
            told.tellings = [each for each in told.tellings if each.lesson.said.id != id_]
            if not told.tellings:
                self._by_time.drop(key, (float(told.time),) * 2)
                del self._told[key]
        if lesson is None:
            return before
        keys = self._by_lesson[id_] = []
        for request in requests(lesson):
            for frame in self._taught.of(request):
                if (key := example_id(self._source, frame.time)) not in self._told:
                    self._told[key] = _Told(frame.time, frame.vector)
                    self._by_time.put(key, (float(frame.time),) * 2, key)
                self._told[key].tellings.append(_Telling(lesson, len(keys), request))
                keys.append(key)
        return before + keys

    def frame(
        self,
        key: str,
        tree: Taxonomy,
        log: OperatorLog,
        survey: Survey,
        weights: Mapping[Fraction, ExampleWeighed],
    ) -> TaggedFrame | None:
        """None if nothing that was said of it stands."""
        if (told := self._told.get(key)) is None:
            return None
        time = told.time
        tellings = sorted(told.tellings, key=lambda each: (each.lesson.position, each.number))
        words = [(each, word) for each in tellings if (word := _word(each, time, tree, log))]
        if not words:
            return None
        first = words[0][0]
        last_tag = next((t for t, word in reversed(words) if word.present), first).lesson
        said = tuple(word for _, word in words)
        weighed = weights.get(time) if weights else None
        return TaggedFrame(
            (first.lesson.position, first.number, key),
            Facts(said, last_tag.known, shown_at(time, last_tag.said.shown), log.logged_at(time)),
            example_id(self._source, moment_of(survey, time)),
            weighed.shape_weight if weighed else None,
            told.vector,
            first.request.event,
        )


def _word(telling: _Telling, time: Fraction, tree: Taxonomy, log: OperatorLog) -> Word | None:
    lesson, _, request = telling
    category = lesson.category_at(time)
    if not lesson.teaches(time) or (category and category not in tree.learnt_aliases):
        return None
    if category is None:
        return Word(None, False, lesson.known)
    if not isinstance(lesson.said, Tagged):
        return Word(category, False, frozenset(entry.category for entry in lesson.said.shown))
    if request.end is not None and time not in lesson.moved:
        # A range stops teaching whatever part of it a later denial has cut off. Its first frame
        # may have come on screen just before it begins.
        logged = log.logged_at(max(time, request.start))
        if tree.resolve(category) not in logged:
            return None
    return Word(category, True)
