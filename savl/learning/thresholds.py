"""From the evidence to the thresholds at which a category suggests and logs.

A logistic curve turns a score into the chance that the category is there (Platt, "Probabilistic
outputs for support vector machines", 1999), and a category logs where that chance is high. A bare
SVM's scores mean little, so its curve is fitted and it must earn the right to log. Scores that rest
on a prior have a known meaning, so their curve is fixed and they log until they are shown wrong.
"""

from dataclasses import dataclass
from math import inf, log

import numpy as np
from pydantic import Field

from savl.arrays import Doubles
from savl.learning.evidence import MIN_SHOTS, Estimate, Evidence
from savl.settings import Settings

_CURVE_OF_A_PRIOR = 6.0, 0.0
"""A slope and an intercept."""
_CURVE_BEFORE_EVIDENCE = np.array([3.0, 0.5])
"""About 97% and 8% at an SVM's two margins."""
_FIRMNESS = np.diag([0.1, 0.3])
_NEWTON_STEPS = 25
_SETTLED = 1e-4
_MIN_SLOPE = 0.5


class ThresholdSettings(Settings):
    log_confidence: float = Field(0.7, gt=0, lt=1)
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
    precision: Estimate | None
    recall: Estimate | None
    """Both are of the score at which it logs, or would log. None until there is evidence."""
    shots_with: int
    shots_without: int

    @property
    def logs(self) -> bool:
        return self.log_at < inf

    def confidence(self, scores: Doubles) -> Doubles:
        return _logistic(self.slope * scores + self.intercept)

    def confidence_at(self, score: float) -> float:
        return float(self.confidence(np.array(score)))


def calibrate(settings: ThresholdSettings, evidence: Evidence, *, has_prior: bool) -> Calibration:
    slope, intercept = _CURVE_OF_A_PRIOR if has_prior else _fit_curve(evidence)

    def score_at(confidence: float) -> float:
        return (log(confidence / (1 - confidence)) - intercept) / slope

    log_at = score_at(settings.log_confidence)
    precision, shots = evidence.precision(log_at), (evidence.shots_with, evidence.shots_without)
    if precision is None:
        logs = has_prior
    elif has_prior:
        logs = precision.high >= settings.least_precision
    else:
        logs = precision.low >= settings.least_precision and min(shots) >= MIN_SHOTS
    suggest_at, recall = min(score_at(settings.suggest_confidence), log_at), evidence.recall(log_at)
    return Calibration(
        slope, intercept, suggest_at, log_at if logs else inf, precision, recall, *shots
    )


def _logistic(logits: Doubles) -> Doubles:
    chances: Doubles = (1 + np.tanh(logits / 2)) / 2
    return chances


def _fit_curve(evidence: Evidence) -> tuple[float, float]:
    """The most probable slope and intercept.

    The pull towards a usual curve keeps a few perfectly separated shots from giving a vertical one.
    """
    inputs = np.column_stack([evidence.scores, np.ones(len(evidence.scores))])
    curve, weights = _CURVE_BEFORE_EVIDENCE.copy(), evidence.believed
    for _ in range(_NEWTON_STEPS):
        chances = _logistic(inputs @ curve)
        gradient = (weights * (evidence.present - chances)) @ inputs
        curvature = (inputs.T * weights * chances * (1 - chances)) @ inputs + _FIRMNESS
        change = np.linalg.solve(curvature, gradient - _FIRMNESS @ (curve - _CURVE_BEFORE_EVIDENCE))
        longest = float(np.abs(change).max())
        curve += change / max(1.0, longest)  # A full step can overshoot where the curve is flat.
        if longest < _SETTLED:
            break
    return max(float(curve[0]), _MIN_SLOPE), float(curve[1])
