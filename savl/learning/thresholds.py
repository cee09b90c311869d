"""From held-out scores to the thresholds at which a category suggests and logs.

A logistic curve fitted to the evidence turns a score into the chance that the category is there
(Platt, "Probabilistic outputs for support vector machines", 1999). A category logs where that
chance is high, and only once enough held-out shots above that score have proved right.
"""

from dataclasses import dataclass
from math import inf, log, sqrt

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from savl.arrays import Doubles, Flags
from savl.learning.examples import Label
from savl.settings import Settings

MIN_SHOTS = 3
"""Shots needed with the category, and without it, before it may log."""
_CAUTION = 1.28
"""Standard errors taken off the measured precision: a one-sided 90% bound."""
_TRUST_IN_PASSING_OVER = 0.5
"""Operators ignore wrong suggestions, but also right ones, so ignoring one is half a no."""
_PRIOR_CURVE = np.array([3.0, 0.5])
"""The slope and intercept before any evidence: about 97% and 8% at an SVM's two margins."""
_PRIOR_PRECISION = np.diag([0.1, 0.3])
_NEWTON_STEPS = 25
_MIN_SLOPE = 0.5


class ThresholdSettings(Settings):
    log_confidence: float = Field(0.75, gt=0, lt=1)
    suggest_confidence: float = Field(0.35, gt=0, lt=1)
    least_precision: float = Field(0.6, ge=0, lt=1)


@dataclass(frozen=True)
class Calibration:
    """What one category's scores mean."""

    slope: float
    intercept: float
    suggest_at: float
    log_at: float
    """Infinite while the evidence does not support logging."""
    shots_with: int
    shots_without: int

    @property
    def logs(self) -> bool:
        return self.log_at < inf

    def confidence(self, scores: Doubles) -> Doubles:
        return _logistic(self.slope * scores + self.intercept)

    def confidence_at(self, score: float) -> float:
        return float(self.confidence(np.array(score)))


def calibrate(
    settings: ThresholdSettings, scores: Doubles, labels: NDArray[np.int8], shots: list[str]
) -> Calibration:
    """Fit one category from its frames' held-out `scores`. A shot counts once, however long."""
    known = labels != Label.UNKNOWN
    present = labels[known] == Label.YES
    cases = np.unique_all(2 * np.unique_inverse(shots).inverse_indices[known] + present)
    shots_with = int((cases.values % 2).sum())
    shots_without = len(cases.values) - shots_with
    scored = ~np.isnan(scores[known])
    trust = np.where(labels[known] == Label.PASSED_OVER, _TRUST_IN_PASSING_OVER, 1)
    weights = (trust / cases.counts[cases.inverse_indices])[scored]
    scores, present = scores[known][scored], present[scored]
    slope, intercept = _fit_curve(scores, present, weights)

    def score_at(confidence: float) -> float:
        return (log(confidence / (1 - confidence)) - intercept) / slope

    log_at = score_at(settings.log_confidence)
    above = scores >= log_at
    reliable = (
        min(shots_with, shots_without) >= MIN_SHOTS
        and _least_precision(weights[above & present].sum(), weights[above].sum())
        >= settings.least_precision
    )
    suggest_at = min(score_at(settings.suggest_confidence), log_at)
    return Calibration(
        slope, intercept, suggest_at, log_at if reliable else inf, shots_with, shots_without
    )


def _logistic(logits: Doubles) -> Doubles:
    chances: Doubles = (1 + np.tanh(logits / 2)) / 2
    return chances


def _fit_curve(scores: Doubles, present: Flags, weights: Doubles) -> tuple[float, float]:
    """The most probable slope and intercept.

    The prior keeps a handful of perfectly separated shots from giving a vertical curve.
    """
    inputs = np.column_stack([scores, np.ones(len(scores))])
    curve = _PRIOR_CURVE.copy()
    for _ in range(_NEWTON_STEPS):
        chances = _logistic(inputs @ curve)
        gradient = (weights * (present - chances)) @ inputs
        curvature = (inputs.T * weights * chances * (1 - chances)) @ inputs + _PRIOR_PRECISION
        change = np.linalg.solve(curvature, gradient - _PRIOR_PRECISION @ (curve - _PRIOR_CURVE))
        # A full Newton step can overshoot where the curve is flat.
        curve += change / max(1.0, float(np.abs(change).max()))
    return max(float(curve[0]), _MIN_SLOPE), float(curve[1])


def _least_precision(right: float, logged: float) -> float:
    """The lower end of Wilson's interval."""
    if not logged:
        return 0.0
    spread = _CAUTION * sqrt(max(right * (1 - right / logged), 0) + _CAUTION**2 / 4)
    return (right + _CAUTION**2 / 2 - spread) / (logged + _CAUTION**2)
