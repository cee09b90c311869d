"""One clip's scores, brought up to date from its stored features without decoding."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from savl.arrays import Doubles, Floats
from savl.learning.model import Model
from savl.pipeline.footage import Footage, Survey
from savl.pipeline.ranges import Track
from savl.pipeline.sampling import chunk_at
from savl.pipeline.tutor import Knowledge
from savl.project.entries import Entry
from savl.project.features import Chunk

_CHUNKS_AT_ONCE = 12


@dataclass(frozen=True)
class Findings:
    """What a model makes of a clip."""

    entries: list[Entry]
    track: Track
    confidences: Mapping[str, Doubles]
    """For each category that has a model, one value for each of the track's samples."""

    def at(self, time: Fraction) -> dict[str, float]:
        sample = self.track.sample_at(time)
        if sample is None:
            return {}
        return {id_: float(values[sample]) for id_, values in self.confidences.items()}


class Scoreboard:
    def __init__(self, footage: Footage) -> None:
        self._footage = footage
        self._model: Model | None = None
        self._fresh: set[Chunk] = set()
        self._scores: dict[Chunk, dict[str, Floats]] = {}
        self._track: tuple[Survey, Track] | None = None

    def advance(self, model: Model, around: Fraction = Fraction(0)) -> bool:
        """Score a few stale chunks, those nearest `around` first. False if none was left."""
        if model is not self._model:
            self._model, self._fresh = model, set()
        here = chunk_at(around)
        stale = [
            c for c in self._footage.survey.chunks.values() if c.times and c not in self._fresh
        ]
        batch = sorted(stale, key=lambda chunk: abs(chunk.number - here))[:_CHUNKS_AT_ONCE]
        if batch:
            scores = model.score(np.vstack([self._footage.vectors(chunk) for chunk in batch]))
            bounds = np.cumsum([len(chunk.times) for chunk in batch])[:-1]
            for chunk, rows in zip(batch, np.split(scores, bounds), strict=True):
                self._scores[chunk] = dict(zip(model.categories, rows.T, strict=True))
            self._fresh.update(batch)
        return bool(batch)

    def findings(self, knowledge: Knowledge) -> Findings:
        """From the scores so far: chunks that are still stale keep an earlier model's."""
        survey = self._footage.survey
        if self._track is None or self._track[0] is not survey:
            self._track = survey, Track(survey)
        track, trained = self._track[1], knowledge.model.trained
        scores = np.full((len(survey.times), len(trained)), np.nan, np.float32)
        first = 0
        for chunk in survey.chunks.values():
            known = self._scores.get(chunk, {})
            for column, category in enumerate(trained):
                scores[first : first + len(chunk.times), column] = known.get(category, np.nan)
            first += len(chunk.times)
        smoothed = dict(zip(trained, track.smooth(scores).T, strict=True))
        calibrations = knowledge.calibrations
        return Findings(
            [e for id_ in trained for e in track.entries(id_, smoothed[id_], calibrations[id_])],
            track,
            {id_: calibrations[id_].confidence(smoothed[id_]) for id_ in trained},
        )
