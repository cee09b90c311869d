"""Finding moments in stored footage, by words or by example, without decoding any of it."""

from collections.abc import Callable, Iterator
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


def search_text(logbook: Logbook, text: str, limit: int = HITS) -> list[Hit]:
    """Best first. A category of that name would log what scores above zero."""
    recogniser = logbook.project.recogniser
    if not 0 < len(text.strip()) <= MAX_DESCRIPTION_LENGTH:
        raise SavlError(f"Search for some words, of at most {MAX_DESCRIPTION_LENGTH} characters.")
    prior = recogniser.prior([Subject(text)])
    if prior is None:
        raise SavlError(
            f"The recogniser {recogniser.name} cannot search pictures by text. "
            "`savl convert --recogniser neural` changes it and keeps every tag."
        )
    return _search(logbook, prior.score, _TEXT_SLACK, limit)


def search_like(logbook: Logbook, source: str, time: Fraction, limit: int = HITS) -> list[Hit]:
    """The moments that look most like one frame, by the cosine between their features."""
    extractor = logbook.project.recogniser.extractor
    with logbook.footage(source).clip.open(threads=1) as video:
        example = extractor.describe(video.frame_at(time).picture(extractor.longest_side))
    return _search(logbook, lambda vectors: vectors @ example[:, None], _LIKENESS_SLACK, limit)


def _search(
    logbook: Logbook, score: Callable[[Floats], Floats], slack: float, limit: int
) -> list[Hit]:
    hits = (
        hit
        for clip in logbook.project.sources.all()
        for hit in islice(_hits(logbook.footage(clip.id), score, slack), limit)
    )
    return nlargest(limit, hits, key=lambda hit: hit.score)


def _hits(footage: Footage, score: Callable[[Floats], Floats], slack: float) -> Iterator[Hit]:
    survey = footage.survey
    scores = [score(footage.vectors(chunk)) for chunk in survey.chunks.values() if chunk.times]
    if scores:
        track = Track(survey)
        for best, span, peak in track.peaks(track.smooth(np.vstack(scores))[:, 0], slack):
            yield Hit(footage.clip.id, *span, survey.times[best], round(peak, 3))
