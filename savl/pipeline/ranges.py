"""From the scores of samples to entries with in and out points."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from savl.arrays import Doubles, Flags, Floats, Integers
from savl.learning.thresholds import Calibration
from savl.pipeline.footage import Survey
from savl.pipeline.spans import Span
from savl.project.entries import Entry, Origin

SMOOTHING_SECONDS = 1.5
"""A score is averaged with those this near to it in its shot."""
BRIDGE_SECONDS = 1.5
"""An entry runs on through a dip, or to the edge of its shot, that is no longer than this."""
CONVINCING_SECONDS = 3
SHORTEST_SECONDS = 0.75
"""A briefer entry is flicker, unless it is a whole shot."""


class Track:
    """A clip's samples in order, each standing for the time up to the next or to a cut."""

    def __init__(self, survey: Survey) -> None:
        times = survey.times
        self.seconds = np.concatenate([[], *(chunk.seconds for chunk in survey.chunks.values())])
        edges = [*survey.cuts, *(edge for stretch in survey.stretches for edge in stretch)]
        edges = sorted(set(edges), key=float)
        edge_seconds = np.array(edges, np.float64)
        self._shots = np.searchsorted(edge_seconds, self.seconds, "right") - 1
        self._opens = np.diff(self._shots, prepend=-1) != 0
        self._closes = np.diff(self._shots, append=-1) != 0
        self._starts: list[Fraction] = list(times)
        self._ends: list[Fraction] = [*times[1:], Fraction(0)][: len(times)]
        for index in np.flatnonzero(self._opens):
            self._starts[index] = edges[self._shots[index]]
        for index in np.flatnonzero(self._closes):
            self._ends[index] = edges[self._shots[index] + 1]
        self._from = np.where(self._opens, edge_seconds[self._shots], self.seconds)
        self._until = np.where(
            self._closes, edge_seconds[self._shots + 1], np.roll(self.seconds, -1)
        )
        self._first = np.searchsorted(self._shots, self._shots, "left")
        self._past = np.searchsorted(self._shots, self._shots, "right")

    def smooth(self, scores: Floats) -> Doubles:
        """Scores shaped (samples, categories), averaged within shots. NaN counts as far below."""
        low = np.searchsorted(self.seconds, self.seconds - SMOOTHING_SECONDS, "left")
        high = np.searchsorted(self.seconds, self.seconds + SMOOTHING_SECONDS, "right")
        low, high = np.maximum(low, self._first), np.minimum(high, self._past)
        known = np.nan_to_num(scores, nan=-100).astype(np.float64)
        totals = np.cumulative_sum(known, axis=0, include_initial=True)
        smoothed: Doubles = (totals[high] - totals[low]) / (high - low)[:, None]
        return smoothed

    def sample_at(self, time: Fraction) -> int | None:
        index = int(np.searchsorted(self._from, float(time), "right")) - 1
        return index if index >= 0 and time < self._ends[index] else None

    def entries(self, category: str, scores: Doubles, calibration: Calibration) -> Iterator[Entry]:
        """Entries where smoothed `scores` reach the logging threshold, and suggestions elsewhere.

        An entry lasts while the score stays above halfway between the two thresholds. It has to
        reach the higher one on average, or for some seconds.
        """
        confidence = calibration.confidence(scores)
        logged = np.zeros(len(scores), bool)
        for first, past in self._runs(scores >= (calibration.log_at + calibration.suggest_at) / 2):
            run, lengths = scores[first:past], self._until[first:past] - self._from[first:past]
            above = lengths[run >= calibration.log_at].sum()
            if run.mean() >= calibration.log_at or above >= CONVINCING_SECONDS:
                logged[first:past] = True
                yield self._entry(category, first, past, Origin.AUTO, confidence)
        for first, past in self._runs(scores >= calibration.suggest_at, besides=logged):
            yield self._entry(category, first, past, Origin.SUGGESTION, confidence)

    def peaks(self, scores: Doubles, slack: float) -> Iterator[tuple[int, Span, float]]:
        """Best first: a sample, the span around it that scores within `slack` of it, and its score.

        The slopes of a peak that has been given already are not peaks.
        """
        taken = np.zeros(len(scores), bool)
        for best in np.argsort(-scores, kind="stable").tolist():
            if taken[best]:
                continue
            first, past = best, best + 1
            while first > self._first[best] and scores[first - 1] >= scores[best] - slack:
                first -= 1
            while past < self._past[best] and scores[past] >= scores[best] - slack:
                past += 1
            if not taken[first:past].any():
                yield best, Span(self._starts[first], self._ends[past - 1]), float(scores[best])
            taken[first:past] = True

    def _entry(
        self, category: str, first: int, past: int, origin: Origin, confidence: Doubles
    ) -> Entry:
        mean = round(float(confidence[first:past].mean()), 3)
        return Entry(category, self._starts[first], self._ends[past - 1], origin, mean)

    def _runs(self, on: Flags, besides: Flags | None = None) -> Iterator[tuple[int, int]]:
        """Runs of samples within shots, with short dips filled and short blips dropped."""
        firsts, pasts, brief, whole = self._stretches(~on, BRIDGE_SECONDS)
        steps = np.zeros(len(on) + 1, int)
        steps[firsts[brief & ~whole]] += 1
        steps[pasts[brief & ~whole]] -= 1
        on = on | (steps.cumsum()[:-1] > 0)
        on = on if besides is None else on & ~besides
        firsts, pasts, brief, whole = self._stretches(on, SHORTEST_SECONDS)
        return zip(firsts[whole | ~brief].tolist(), pasts[whole | ~brief].tolist(), strict=True)

    def _stretches(self, on: Flags, limit: float) -> tuple[Integers, Integers, Flags, Flags]:
        """Each run's start and stop, whether it is within `limit`, and whether it fills a shot."""
        firsts = np.flatnonzero(on & (self._opens | ~np.roll(on, 1)))
        lasts = np.flatnonzero(on & (self._closes | ~np.roll(on, -1)))
        brief = self._until[lasts] - self._from[firsts] <= limit
        return firsts, lasts + 1, brief, self._opens[firsts] & self._closes[lasts]
