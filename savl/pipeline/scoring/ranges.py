"""From the scores of samples to entries with in and out points."""

from collections.abc import Iterator
from fractions import Fraction
from math import inf

import numpy as np

from savl.arrays import Doubles, Flags, Floats, Integers
from savl.learning.thresholds import Calibration
from savl.pipeline.analysis.survey import Survey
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
        self._survey = survey
        self.seconds = np.concatenate([[], *(chunk.seconds for chunk in survey.sampled)])
        self._edges = [*survey.cuts, *(edge for stretch in survey.stretches for edge in stretch)]
        every_edge = np.array([edge.numerator / edge.denominator for edge in self._edges])
        edge_seconds, self._edge_order = np.unique(every_edge, return_index=True)
        self._shots = np.searchsorted(edge_seconds, self.seconds, "right") - 1
        self._opens = np.diff(self._shots, prepend=-1) != 0
        self._closes = np.diff(self._shots, append=-1) != 0
        self.starts = np.where(self._opens, edge_seconds[self._shots], self.seconds)
        self.ends = np.where(self._closes, edge_seconds[self._shots + 1], np.roll(self.seconds, -1))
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

    def entries(self, category: str, scores: Doubles, calibration: Calibration) -> Iterator[Entry]:
        """Entries where smoothed `scores` reach the logging threshold, and suggestions elsewhere.

        An entry lasts while the score stays above halfway between the two thresholds. It has to
        reach the higher one on average, or for some seconds.
        """
        firsts, pasts = self._runs(scores >= (calibration.log_at + calibration.suggest_at) / 2)
        lengths = np.where(scores >= calibration.log_at, self.ends - self.starts, 0)
        kept = _sums(scores, firsts, pasts) / (pasts - firsts) >= calibration.log_at
        kept |= _sums(lengths, firsts, pasts) >= CONVINCING_SECONDS
        logged = firsts[kept], pasts[kept]
        suggested = self._runs(scores >= calibration.suggest_at, self._within(*logged))
        confidence = calibration.confidence(scores)
        for origin, (firsts, pasts) in (Origin.AUTO, logged), (Origin.SUGGESTION, suggested):
            means = (_sums(confidence, firsts, pasts) / (pasts - firsts)).round(3)
            for span, mean in zip(self._spans(firsts, pasts), means.tolist(), strict=True):
                yield Entry(category, *span, origin, mean)

    def peaks(
        self, scores: Doubles, slack: float, above: float = -inf
    ) -> Iterator[tuple[int, Span, float]]:
        """Best first: a sample, the span around it that scores within `slack` of it, and its score.

        The slopes of a peak that has been given already are not peaks.
        """
        taken, high = np.zeros(len(scores), bool), np.flatnonzero(scores > above)
        for best in high[np.argsort(-scores[high], kind="stable")].tolist():
            if taken[best]:
                continue
            first, past = best, best + 1
            while first > self._first[best] and scores[first - 1] >= scores[best] - slack:
                first -= 1
            while past < self._past[best] and scores[past] >= scores[best] - slack:
                past += 1
            if not taken[first:past].any():
                [span] = self._spans(np.array([first]), np.array([past]))
                yield best, span, float(scores[best])
            taken[first:past] = True

    def shots_with(self, samples: Flags) -> Flags:
        """Those samples, and all the others in their shots."""
        return np.isin(self._shots, self._shots[samples])

    def _spans(self, firsts: Integers, pasts: Integers) -> Iterator[Span]:
        starts = self._times(firsts, self._opens[firsts], self._shots[firsts])
        ends = self._times(pasts, self._closes[pasts - 1], self._shots[pasts - 1] + 1)
        return map(Span, starts, ends, strict=True)

    def _times(self, samples: Integers, at_edges: Flags, edges: Integers) -> Iterator[Fraction]:
        places = samples.tolist(), at_edges.tolist(), self._edge_order[edges].tolist()
        for sample, at_edge, edge in zip(*places, strict=True):
            yield self._edges[edge] if at_edge else self._survey.time_of(sample)

    def _within(self, firsts: Integers, pasts: Integers) -> Flags:
        steps = np.zeros(len(self.seconds) + 1, int)
        steps[firsts] += 1
        steps[pasts] -= 1
        return steps.cumsum()[:-1] > 0

    def _runs(self, on: Flags, besides: Flags | None = None) -> tuple[Integers, Integers]:
        """Where runs of samples within shots start and stop, with dips filled and blips dropped."""
        firsts, pasts, brief, whole = self._stretches(~on, BRIDGE_SECONDS)
        on = on | self._within(firsts[brief & ~whole], pasts[brief & ~whole])
        on = on if besides is None else on & ~besides
        firsts, pasts, brief, whole = self._stretches(on, SHORTEST_SECONDS)
        return firsts[whole | ~brief], pasts[whole | ~brief]

    def _stretches(self, on: Flags, limit: float) -> tuple[Integers, Integers, Flags, Flags]:
        """Each run's start and stop, whether it is within `limit`, and whether it fills a shot."""
        firsts = np.flatnonzero(on & (self._opens | ~np.roll(on, 1)))
        lasts = np.flatnonzero(on & (self._closes | ~np.roll(on, -1)))
        brief = self.ends[lasts] - self.starts[firsts] <= limit
        return firsts, lasts + 1, brief, self._opens[firsts] & self._closes[lasts]


def _sums(values: Doubles, firsts: Integers, pasts: Integers) -> Doubles:
    """Over runs that are in order and not empty."""
    bounds = np.column_stack([firsts, pasts]).ravel()
    return np.add.reduceat(np.append(values, 0), bounds)[::2]
