"""Finding moments in stored footage, by words or by example, without decoding any of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from heapq import nlargest
from itertools import islice

import numpy as np

from savl.arrays import Floats
from savl.bootstrap.prompts import Subject
from savl.errors import SavlError
from savl.pipeline.footage import Footage
from savl.pipeline.logbook import Logbook
from savl.pipeline.ranges import Track
from savl.project.categories import MAX_DESCRIPTION_LENGTH

HITS = 20
_NOTE_SCORE = 1.0
"""Or that of the best picture if it is higher, so that scores never rise down the list."""
_TEXT_SLACK, _LIKENESS_SLACK = 0.3, 0.05
"""A hit runs on while the score stays this near to its peak."""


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


def search_text(
    logbook: Logbook, text: str, limit: int = HITS, among: Sequence[str] | None = None
) -> list[Hit]:
    """Notes that have all the words, and then pictures, best first, in some sources or all.

    A category of that name would log the pictures that score above zero.
    """
    if not 0 < len(text.strip()) <= MAX_DESCRIPTION_LENGTH:
        raise SavlError(f"Search for some words, of at most {MAX_DESCRIPTION_LENGTH} characters.")
    searched, history = _footage(logbook, among), logbook.history()
    prior = logbook.project.recogniser.prior([Subject(text)])
    pictures = _search(searched, prior.score, _TEXT_SLACK, limit) if prior else []
    score = max([_NOTE_SCORE, *(hit.score for hit in pictures)])
    notes = [
        Hit(clip.id, note.time, note.time + 1 / clip.info.rate, note.time, score, note.text)
        for clip in (footage.clip for footage in searched)
        for note in history.notes_on(clip.id)
        if note.mentions(text)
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


def search_like(
    logbook: Logbook,
    source: str,
    time: Fraction,
    limit: int = HITS,
    among: Sequence[str] | None = None,
) -> list[Hit]:
    """The moments that look most like one frame, by the cosine between their features."""
    extractor, searched = logbook.project.recogniser.extractor, _footage(logbook, among)
    with logbook.footage(source).clip.open(threads=1) as video:
        example = extractor.describe(video.frame_at(time).picture(extractor.longest_side))
    return _search(searched, lambda vectors: vectors @ example[:, None], _LIKENESS_SLACK, limit)


def _footage(logbook: Logbook, among: Sequence[str] | None) -> list[Footage]:
    sources = [clip.id for clip in logbook.project.sources.all()] if among is None else among
    return [logbook.footage(source) for source in sources]


def _search(
    searched: Sequence[Footage], score: Callable[[Floats], Floats], slack: float, limit: int
) -> list[Hit]:
    hits = (hit for footage in searched for hit in islice(_hits(footage, score, slack), limit))
    return nlargest(limit, hits, key=lambda hit: hit.score)


def _hits(footage: Footage, score: Callable[[Floats], Floats], slack: float) -> Iterator[Hit]:
    survey = footage.survey
    scores = [score(footage.vectors(chunk)) for chunk in survey.chunks.values() if chunk.times]
    if scores:
        track = Track(survey)
        for best, span, peak in track.peaks(track.smooth(np.vstack(scores))[:, 0], slack):
            yield Hit(footage.clip.id, *span, survey.times[best], round(peak, 3))
