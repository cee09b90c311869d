"""The parts of a picture that get an embedding of their own."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from savl.arrays import Floats


class Window(NamedTuple):
    """Edges as fractions of the picture's width and height."""

    left: float
    top: float
    right: float
    bottom: float


WINDOWS = (
    Window(0, 0, 1, 1),
    Window(0, 0, 0.5, 0.5),
    Window(0.5, 0, 1, 0.5),
    Window(0, 0.5, 0.5, 1),
    Window(0.5, 0.5, 1, 1),
    Window(0.25, 0.25, 0.75, 0.75),
)
"""The whole, its quarters and its middle. More windows cost storage and find hardly any more."""


def coverage(windows: Sequence[Window], patches_across: int) -> Floats:
    """One where a patch's centre lies in a window, shaped (windows, patches in reading order).

    >>> coverage([Window(0.5, 0, 1, 1)], 2).tolist()
    [[0.0, 1.0, 0.0, 1.0]]
    """
    y, x = (np.indices((patches_across, patches_across)).reshape(2, -1) + 0.5) / patches_across
    inside = [(w.left <= x) & (x <= w.right) & (w.top <= y) & (y <= w.bottom) for w in windows]
    return np.array(inside, np.float32)
