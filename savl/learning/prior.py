"""Machines that correct a prior, such as what a category's name says, instead of starting bare.

This is the adaptive SVM of Yang, Yan and Hauptmann (2007): f(x) = offset(x) + Σ β k(x_j, x). It has
no bias of its own, so a frame that is like none of the examples keeps its prior. With a bias, one
tag and no counter-example would raise every frame there is.
"""

import numpy as np
from numpy.typing import NDArray

from savl.arrays import Doubles, Floats
from savl.learning.examples import Label
from savl.learning.lasvm import Solution, solve

PLAUSIBLE = -0.2
"""Above this offset a category may well be there, so silence is not taken for a no."""

_ABSENT = -1
_TYPICAL_YES, _IMAGINARY_TAGS = 0.5, 2
_MEAN_AT_NO_TRUST = -0.5
_ANCHOR_COST = 1e9


def trust(scores: Floats, labels: NDArray[np.int8]) -> Doubles:
    """From 1 down to 0 for each category, as the frames known to show it contradict the prior.

    Both arrays are shaped (categories, frames). This is how tags override a misleading name.
    """
    weights = (labels == Label.YES) + 0.5 * (labels == Label.LEFT_STANDING)
    total = (weights * scores).sum(axis=1) + _IMAGINARY_TAGS * _TYPICAL_YES
    mean: Doubles = total / (weights.sum(axis=1) + _IMAGINARY_TAGS)
    return np.clip(1 - mean / _MEAN_AT_NO_TRUST, 0, 1)


def offsets(scores: Floats, trusts: Doubles) -> Doubles:
    """Scores shaped (frames, categories), faded towards "absent" as far as they are distrusted."""
    faded: Doubles = _ABSENT + trusts * (scores - _ABSENT)
    return faded


def with_benefit_of_doubt(labels: NDArray[np.int8], offsets: Doubles) -> NDArray[np.int8]:
    """Withdraw implied negatives from frames in which the prior finds the category plausible.

    The category may have been added later, or seldom tagged. But where most such frames were
    tagged, it was being tagged thoroughly, and silence on the rest does mean no.
    """
    plausible = offsets > PLAUSIBLE
    silent = plausible & ((labels == Label.IMPLIED_NO) | (labels == Label.WEAK_NO))
    thorough = (plausible & (labels == Label.YES)).sum(axis=1) > silent.sum(axis=1)
    return np.where(silent & ~thorough[:, None], np.int8(Label.PASSED_OVER), labels)


class Corrections:
    """Solves for weights on top of offsets, given the kernel's value between `unrelated` frames.

    That constant is taken out of the kernel, since it would act as a bias. The solver's own bias is
    held at zero by two anchors, one of each class, that resemble nothing and lie on its margins.
    """

    def __init__(self, kernel: Floats, unrelated: float) -> None:
        self._unrelated = unrelated
        self._kernel = np.zeros((len(kernel) + 2, len(kernel) + 2), np.float32)
        np.subtract(kernel, unrelated, out=self._kernel[:-2, :-2])

    def solve(self, costs: Doubles, offsets: Doubles, start: Doubles, tolerance: float) -> Solution:
        start = np.clip(start, np.minimum(costs, 0), np.maximum(costs, 0))
        owed = -start.sum()
        solution = solve(
            self._kernel,
            np.append(costs, [_ANCHOR_COST, -_ANCHOR_COST]),
            offsets=np.append(offsets, [1, -1]),
            start=np.append(start, [owed, owed]),
            tolerance=tolerance,
        )
        assert solution, "the anchors are of both classes"
        weights = solution.weights[:-2]
        return Solution(weights, -self._unrelated * weights.sum())
