"""LASVM: a support vector machine that is updated from its last solution.

The solver keeps a working set. PROCESS admits an example and steps on it, REPROCESS steps on the
worst pair and evicts members that are plainly not support vectors, and finishing repeats that to
convergence. One such pass is optimal only for the working set, so evicted examples stay in the
kernel matrix, and passes repeat until none is in violation. The result is the batch optimum.

Bordes, Ertekin, Weston and Bottou, "Fast kernel classifiers with online and active learning", 2005.
"""

from typing import NamedTuple

import numpy as np

from savl.arrays import Doubles, Flags, Floats
from savl.compiled import compiled
from savl.learning.smo import step, worst_pair

TOLERANCE = 1e-3
_SEEDS_PER_CLASS = 5
_MAX_PASSES = 100
_MAX_STEPS_PER_MEMBER = 10_000
_ROUNDING = 1e-12


class Solution(NamedTuple):
    """f(x) = Σ weights[j] k(x_j, x) + bias, plus x's offset if the examples had offsets."""

    weights: Doubles
    bias: float


def solve(
    kernel: Floats,
    costs: Doubles,
    *,
    offsets: Doubles | None = None,
    start: Doubles | None = None,
    tolerance: float = TOLERANCE,
) -> Solution | None:
    """Train on the examples of an (n, n) `kernel`, or return None if they are of one class.

    Each of the `costs` is an example's C, negated for a negative example and zero for one that is
    left out. `offsets` are the scores of a prior that the machine only has to correct. `start` is
    an earlier solution's weights, which need not suit the present kernel or costs.

    >>> points = np.float32([[-1], [1], [3]])
    >>> weights, bias = solve(points @ points.T, np.array([-10.0, 10.0, 10.0]))
    >>> weights.tolist(), bias
    ([-0.5, 0.5, 0.0], 0.0)
    """
    low, high = np.minimum(costs, 0), np.maximum(costs, 0)
    if not (low.any() and high.any()):
        return None
    weights = np.zeros(len(costs)) if start is None else np.clip(start, low, high)
    targets = np.sign(costs) if offsets is None else np.sign(costs) - offsets
    return Solution(weights, _converge(kernel, weights, targets, low, high, tolerance))


@compiled
def _converge(
    kernel: Floats, weights: Doubles, gradient: Doubles, low: Doubles, high: Doubles, gap: float
) -> float:
    """Bring `weights` to the optimum and return the bias. `gradient` arrives as the targets."""
    for k in range(len(weights)):
        _account_for(kernel[k], weights[k], gradient)
    _balance(kernel, weights, gradient, low, high)
    # The working set is the examples whose boxes are open in these copies.
    working = _starting_set(weights, low, high)
    open_low, open_high = low * working, high * working
    for _ in range(_MAX_PASSES):
        top, bottom = _reprocess(kernel, weights, gradient, open_low, open_high, gap)
        for k in range(len(weights)):
            violates = gradient[k] > bottom + gap if high[k] > 0 else gradient[k] < top - gap
            if violates and open_low[k] == open_high[k] and low[k] < high[k]:
                open_low[k], open_high[k] = low[k], high[k]
                _process(kernel, weights, gradient, open_low, open_high, k, gap)
                top, bottom = _reprocess(kernel, weights, gradient, open_low, open_high, gap)
        _finish(kernel, weights, gradient, open_low, open_high, gap)
        _, _, top, bottom = worst_pair(weights, gradient, low, high)
        if top - bottom <= gap:
            break
    return (top + bottom) / 2


@compiled
def _account_for(row: Floats, change: float, gradient: Doubles) -> None:
    """Correct the gradient for a change in the weight of the example whose kernel row this is."""
    if change != 0:
        for k in range(len(gradient)):
            gradient[k] -= change * row[k]


@compiled
def _balance(
    kernel: Floats, weights: Doubles, gradient: Doubles, low: Doubles, high: Doubles
) -> None:
    """Restore Σβ = 0, which steps preserve and so could never repair."""
    owed = -weights.sum()
    while abs(owed) > _ROUNDING:
        up, down, _, _ = worst_pair(weights, gradient, low, high)
        k = up if owed > 0 else down
        before = weights[k]
        weights[k] = min(max(before + owed, low[k]), high[k])
        if weights[k] == before:
            return
        _account_for(kernel[k], weights[k] - before, gradient)
        owed -= weights[k] - before


@compiled
def _starting_set(weights: Doubles, low: Doubles, high: Doubles) -> Flags:
    """The support vectors, and a few of each class so that there is always a pair."""
    working: Flags = weights != 0
    positives = negatives = 0
    for k in range(len(weights)):
        positives += high[k] > 0
        negatives += low[k] < 0
        seen = positives if high[k] > 0 else negatives
        working[k] |= seen <= _SEEDS_PER_CLASS
    return working


@compiled
def _process(
    kernel: Floats,
    weights: Doubles,
    gradient: Doubles,
    low: Doubles,
    high: Doubles,
    newcomer: int,
    gap: float,
) -> None:
    up, down, _, _ = worst_pair(weights, gradient, low, high)
    up, down = (newcomer, down) if high[newcomer] > 0 else (up, newcomer)
    if gradient[up] - gradient[down] > gap:
        step(kernel, weights, gradient, low, high, up, down)


@compiled
def _reprocess(
    kernel: Floats, weights: Doubles, gradient: Doubles, low: Doubles, high: Doubles, gap: float
) -> tuple[float, float]:
    up, down, top, bottom = worst_pair(weights, gradient, low, high)
    if top - bottom > gap:
        step(kernel, weights, gradient, low, high, up, down)
        _, _, top, bottom = worst_pair(weights, gradient, low, high)
    # Comparing strictly with both ends never evicts the pair, so neither class can die out.
    floor, ceiling = min(top, bottom), max(top, bottom)
    for k in range(len(weights)):
        beyond_margin = gradient[k] < floor if high[k] > 0 else gradient[k] > ceiling
        if beyond_margin and weights[k] == 0:
            low[k] = high[k] = 0
    return top, bottom


@compiled
def _finish(
    kernel: Floats, weights: Doubles, gradient: Doubles, low: Doubles, high: Doubles, gap: float
) -> None:
    """Converge on a packed copy of the working set, so that a step costs only its size."""
    members = np.flatnonzero(low < high).astype(np.uint32)
    packed = np.empty((len(members), len(members)), np.float32)
    for i in range(len(members)):
        row = kernel[members[i]]
        for j in range(len(members)):
            packed[i, j] = row[members[j]]
    settled, slopes, low, high = weights[members], gradient[members], low[members], high[members]
    for _ in range(_MAX_STEPS_PER_MEMBER * len(members)):
        up, down, top, bottom = worst_pair(settled, slopes, low, high)
        if top - bottom <= gap:
            break
        step(packed, settled, slopes, low, high, up, down)
    for i, k in enumerate(members):
        _account_for(kernel[k], settled[i] - weights[k], gradient)
        weights[k] = settled[i]
