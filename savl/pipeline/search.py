"""Finding moments in stored footage, by words or by example, without decoding any of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from heapq import nlargest
from itertools import islice
from math import inf

import numpy as np

from savl.arrays import Floats
from savl.bootstrap.prompts import Subject, name_prior
from savl.errors import SavlError
from savl.features.extractor import TextEncoder
from savl.pipeline.analysis.footage import Footage
from savl.pipeline.logbook import Logbook
from savl.pipeline.scoring.ranges import Track
from savl.project.categories import MAX_DESCRIPTION_LENGTH
from savl.project.sources import display_names

HITS = 20
_MOST_NAMED = 3
_NOTE_SCORE = 1.0
"""Or that of the best picture if it is higher, so that scores never rise down the list."""
_TEXT_SLACK, _LIKENESS_SLACK = 0.3, 0.05
"""A hit runs on while the score stays this near to its peak."""
_CHUNKS_AT_ONCE = 12
"""Fewer cost more calls, and more would not stay in the processor's cache."""


@dataclass(frozen=True)
class Hit:
    source: str
    """The source's id."""
    start: Fraction
    end: Fraction
    best: Fraction
    """The time of its best frame."""
    score: float
    note: str = ""
    """The text of the note that was found, if it was not a picture."""


@dataclass(frozen=True)
class _Query:
    """Its functions give a column with a value for each vector."""

    score: Callable[[Floats], Floats]
    slack: float
    ceiling: Callable[[Floats], Floats] | None = None
    """Far quicker than `score`, and never below it."""

    def at_most(self, vectors: Floats, bar: float) -> Floats:
        """The scores that are above `bar`, and for the rest no less than their scores."""
        if self.ceiling is None or bar == -inf:
            return self.score(vectors)
        scores = self.ceiling(vectors)
        if (promising := scores[:, 0] > bar).any():
            scores[promising] = self.score(vectors[promising])
        return scores


def search_text(logbook: Logbook, text: str, limit: int = HITS) -> list[Hit]:
    """Notes that have all the words, and then pictures, best first.

    A category of that name would log the pictures that score above zero.
    """
    if not 0 < len(text.strip()) <= MAX_DESCRIPTION_LENGTH:
        raise SavlError(f"Search for some words, of at most {MAX_DESCRIPTION_LENGTH} characters.")
    _check_limit(limit)
    searched, extractor = _sources(logbook), logbook.project.recogniser.extractor
    pictures = []
    if isinstance(extractor, TextEncoder):
        prior = name_prior([Subject(text)], extractor.encode_texts)
        query = _Query(prior.score, _TEXT_SLACK, prior.ceiling)
        pictures = _search(logbook, searched, query, limit)
    score = max([_NOTE_SCORE, *(hit.score for hit in pictures)])
    order, clip = {source: n for n, source in enumerate(searched)}, logbook.project.sources.get
    noted = [n for n in logbook.history().notes.values() if n.source in order and n.mentions(text)]
    notes = [
        Hit(n.source, n.time, n.time + 1 / clip(n.source).info.rate, n.time, score, n.text)
        for n in sorted(noted, key=lambda note: (order[note.source], note.time))[:limit]
    ]
    return [*notes, *pictures][:limit]


def text_search_caveat(logbook: Logbook) -> str | None:
    """Why `search_text` finds no pictures in this project, if it does not."""
    recogniser = logbook.project.recogniser
    if recogniser.reads_text:
        return None
    return (
        f"Only notes were searched: the recogniser {recogniser.name} cannot search pictures by "
        "text. `savl convert --recogniser neural` changes it and keeps every tag."
    )


def unsearched(logbook: Logbook) -> str | None:
    """Which of the project's footage a search of pictures passes over, if it does any."""
    clips = logbook.project.sources.all()
    names = display_names(clips)
    left = [names[clip.id] for clip in clips if logbook.footage(clip.id).missing()]
    if not left:
        return None
    more = f" and {len(left) - _MOST_NAMED:,} more" if left[_MOST_NAMED:] else ""
    return (
        f"Footage that has not been analysed yet was not searched, in "
        f"{', '.join(left[:_MOST_NAMED])}{more}. Opening a source analyses it, as does `savl scan`."
    )


def search_like(logbook: Logbook, source: str, time: Fraction, limit: int = HITS) -> list[Hit]:
    """The moments that look most like one frame, by the cosine between their features."""
    _check_limit(limit)
    extractor = logbook.project.recogniser.extractor
    with logbook.footage(source).clip.open(threads=1) as video:
        example = extractor.describe(video.frame_at(time).picture(extractor.longest_side))
    query = _Query(lambda vectors: vectors @ example[:, None], _LIKENESS_SLACK)
    return _search(logbook, _sources(logbook), query, limit)


def _check_limit(limit: int) -> None:
    if limit < 1:
        raise SavlError(f"A search lists at least one moment, not {limit}.")


def _sources(logbook: Logbook) -> list[str]:
    return [clip.id for clip in logbook.project.sources.all()]


def _search(logbook: Logbook, sources: Sequence[str], query: _Query, limit: int) -> list[Hit]:
    best: list[Hit] = []
    for source in sources:
        bar = best[-1].score if len(best) == limit else -inf
        hits = islice(_hits(logbook.footage(source), query, bar), limit)
        best = nlargest(limit, [*best, *hits], key=lambda hit: hit.score)
    return best


def _hits(footage: Footage, query: _Query, bar: float) -> Iterator[Hit]:
    """Best first, those above `bar`. Only the shots that may hold one are scored exactly."""
    survey = footage.survey
    chunks, rows = survey.sampled, survey.rows
    batches = (chunks[n : n + _CHUNKS_AT_ONCE] for n in range(0, len(chunks), _CHUNKS_AT_ONCE))
    columns = [query.at_most(footage.stacked(batch), bar) for batch in batches]
    if not columns or (scores := np.vstack(columns)).max() <= bar:
        return
    track = Track(survey)
    if query.ceiling:
        unsure = track.shots_with(track.smooth(scores)[:, 0] > bar) & (scores[:, 0] <= bar)
        for n in np.unique(np.searchsorted(rows, np.flatnonzero(unsure), "right") - 1):
            scores[rows[n] : rows[n + 1]] = query.score(footage.vectors(chunks[n]))
    for best, span, peak in track.peaks(track.smooth(scores)[:, 0], query.slack, bar):
        yield Hit(footage.clip.id, *span, survey.time_of(best), round(peak, 3))
