"""The two moves of sequential minimal optimisation: choose a pair, and step along it.

Weights are signed, β = yα, with Σβ = 0 and low ≤ β ≤ high, and the gradient g = y − Kβ leaves the
bias out. An example whose box is [0, 0] can never move, which is how one is left out.

Platt, "Sequential minimal optimization", 1998, with the pair rule of Keerthi et al., 2001.
"""

import numpy as np

from savl.arrays import Doubles, Floats
from savl.compiled import compiled

_MIN_CURVATURE = 1e-12


@compiled
def worst_pair(
    weights: Doubles, gradient: Doubles, low: Doubles, high: Doubles
) -> tuple[int, int, float, float]:
    """The examples whose weights most want to rise and to fall, and their gradients.

    The weights are optimal when the first gradient is no greater than the second.
    """
    # Values first and positions after, because each of these loops vectorises and argmax does not.
    top, bottom = -np.inf, np.inf
    for k in range(len(weights)):
        slope = gradient[k]
        rising = slope if weights[k] < high[k] else -np.inf
        falling = slope if weights[k] > low[k] else np.inf
        top = rising if rising > top else top
        bottom = falling if falling < bottom else bottom
    up = down = 0
    for k in range(len(weights)):
        up = max(up, k * ((gradient[k] == top) & (weights[k] < high[k])))
        down = max(down, k * ((gradient[k] == bottom) & (weights[k] > low[k])))
    return up, down, top, bottom


@compiled
def step(
    kernel: Floats,
    weights: Doubles,
    gradient: Doubles,
    low: Doubles,
    high: Doubles,
    up: int,
    down: int,
) -> None:
    """Move as much weight from `down` to `up` as improves the objective and fits both boxes."""
    up_row, down_row = kernel[up], kernel[down]
    curvature = np.float64(up_row[up]) + down_row[down] - 2 * np.float64(up_row[down])
    headroom, footroom = high[up] - weights[up], weights[down] - low[down]
    ideal = (gradient[up] - gradient[down]) / max(curvature, _MIN_CURVATURE)
    moved = min(ideal, headroom, footroom)
    # A weight that reaches its bound is set to it, or rounding would leave it selectable for ever.
    weights[up] = high[up] if moved == headroom else weights[up] + moved
    weights[down] = low[down] if moved == footroom else weights[down] - moved
    for k in range(len(gradient)):
        gradient[k] -= moved * (np.float64(up_row[k]) - np.float64(down_row[k]))
