"""The untagged shots that a category is likeliest to be in (Yeh and Darrell, section 5.5)."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from heapq import nsmallest
from itertools import islice
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from savl.arrays import Floats
from savl.learning.model import Model
from savl.pipeline.analysis.footage import Footage
from savl.pipeline.analysis.sampling import chunk_at
from savl.pipeline.analysis.shots import moment_of
from savl.pipeline.logbook import Logbook
from savl.pipeline.spans import Spans
from savl.project.events import Tagged
from savl.project.features import Chunk
from savl.project.lessons import Lesson
from savl.project.taxonomy import Taxonomy

SECONDS_SEARCHED = 24 * 60 * 60
"""Of the footage that was added last. With the next two it bounds the cost of a search."""
CHUNKS_SURVEYED = 200
"""Drawn evenly from that footage."""
CHUNKS_SHORTLISTED = 40
"""Those under the category's surest suggestions and automatic entries are looked at as well."""

type _Place = tuple[Footage, Chunk]
type _Test = Callable[[Fraction], bool]


class Candidate(NamedTuple):
    score: float
    source: str
    time: Fraction


@dataclass
class _Glimpses:
    """The middle sample of each shot in a chunk, and what a model last made of them."""

    times: list[Fraction]
    vectors: NDArray[np.float16]
    scores: Floats | None = None


class Scout:
    """Reads stored features only, and keeps those of its last search. Threads may share it."""

    def __init__(self, logbook: Logbook) -> None:
        self._logbook = logbook
        self._searching = threading.Lock()
        self._glimpses: dict[Chunk, _Glimpses] = {}
        self._model: Model | None = None
        self._held_open: list[Footage] = []
        """So that the next search meets the same chunks."""

    def candidates(self, model: Model, category: str) -> Iterator[Candidate]:
        """Best first, one for each shot that no operator has tagged or ruled out."""
        if category not in model.trained:
            return
        ruled_out = cache(lambda source: self._ruled_out(source, category))
        offered = set()
        scored = self._scored(model, category, self._places(category, ruled_out))
        for candidate in sorted(scored, reverse=True):
            _, source, time = candidate
            shot = source, moment_of(self._logbook.footage(source).survey, time)
            if shot not in offered and not ruled_out(source)(time):
                offered.add(shot)
                yield candidate

    def _scored(self, model: Model, category: str, places: list[_Place]) -> list[Candidate]:
        column = model.categories.index(category)
        with self._searching:
            known = self._glimpses
            self._glimpses = {c: known.get(c) or _glimpse(footage, c) for footage, c in places}
            every = list(self._glimpses.values())
            stale = [each for each in every if each.scores is None or model is not self._model]
            if stale:
                scores = model.score(np.vstack([each.vectors for each in stale], dtype=np.float32))
                bounds = np.cumsum([len(each.times) for each in stale])[:-1]
                for each, rows in zip(stale, np.split(scores, bounds), strict=True):
                    each.scores = rows
            self._model = model
            return [
                Candidate(float(row[column]), footage.clip.id, time)
                for (footage, _), each in zip(places, every, strict=True)
                if each.scores is not None
                for time, row in zip(each.times, each.scores, strict=True)
            ]

    def _places(self, category: str, ruled_out: Callable[[str], _Test]) -> list[_Place]:
        searched = self._held_open = list(self._searched())
        chunks = {
            (footage.clip.id, chunk.number): (footage, chunk)
            for footage in searched
            for chunk in footage.survey.chunks.values()
            if chunk.times
        }
        # By a hash, so that the choice hardly changes as footage is added.
        wanted = nsmallest(CHUNKS_SURVEYED, chunks, key=lambda key: crc32(repr(key).encode()))
        if len(chunks) > len(wanted):
            found = [
                Candidate(entry.confidence, footage.clip.id, (entry.start + entry.end) / 2)
                for footage in searched
                for entry in self._logbook.project.sources.found(footage.clip.id)
                if entry.category == category
            ]
            surest = (c for c in sorted(found, reverse=True) if not ruled_out(c.source)(c.time))
            wanted += [(c.source, chunk_at(c.time)) for c in islice(surest, CHUNKS_SHORTLISTED)]
        return [chunks[key] for key in dict.fromkeys(wanted) if key in chunks]

    def _searched(self) -> Iterator[Footage]:
        """A picture that cannot be shown cannot be judged, so what is out of reach is left out."""
        seconds = Fraction(0)
        for clip in reversed(self._logbook.project.sources.all()):
            if seconds < SECONDS_SEARCHED and (
                clip.path.exists() or (clip.tape and not clip.tape.manifest.closed)
            ):
                seconds += clip.info.duration
                yield self._logbook.footage(clip.id)

    def _ruled_out(self, source: str, category: str) -> _Test:
        history, footage = self._logbook.history(), self._logbook.footage(source)
        said = [
            lesson.said
            for lesson in history.lessons[source].values()
            if _rules_out(lesson, category, history.tree)
        ]
        shots = {moment_of(footage.survey, each.time) for each in said}
        logged = [(entry.start, entry.end) for entry in self._logbook.operator_log(source).entries]
        spans = Spans([*logged, *((each.time, each.end) for each in said if each.end)])
        survey, clip = footage.survey, footage.clip
        return lambda at: at in spans or moment_of(survey, at) in shots or not clip.holds(at)


def _rules_out(lesson: Lesson, category: str, tree: Taxonomy) -> bool:
    """A tag of anything does, and a no for everything, for the category or for a wider one."""
    if lesson.category is None:
        return True
    subject = tree.resolve(lesson.category)
    if subject is None or category not in tree.categories:
        return False
    return isinstance(lesson.said, Tagged) or subject in tree.lineage(category)


def _glimpse(footage: Footage, chunk: Chunk) -> _Glimpses:
    shots = [moment_of(footage.survey, time) for time in chunk.times]
    middles = [shots.index(shot) + shots.count(shot) // 2 for shot in dict.fromkeys(shots)]
    vectors = footage.vectors(chunk)[middles].astype(np.float16)
    return _Glimpses([chunk.times[row] for row in middles], vectors)
