"""Counting things by where in the picture they are."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from savl.arrays import Doubles

BANDS = 3
_CENTRE_SPREAD = 0.2
"""The standard deviation of the central window, as a share of each side."""


class Regions(NamedTuple):
    bands: Doubles
    """Shaped (BANDS, kinds). They are horizontal, because up and down survive a pan."""
    centre: Doubles
    """Weighted towards the middle, where the subject usually is."""


def count_by_region(kinds: NDArray[np.integer], places: Doubles, kind_count: int) -> Regions:
    """`places` holds how far down and across each thing is, from 0 up to 1."""
    bands = (places[:, 0] * BANDS).astype(int)
    by_band = np.bincount(bands * kind_count + kinds, minlength=BANDS * kind_count)
    down, across = (places.T - 0.5) / _CENTRE_SPREAD
    centre = np.bincount(kinds, np.exp(-(down**2 + across**2) / 2), kind_count)
    return Regions(by_band.astype(np.float64).reshape(BANDS, -1), centre.astype(np.float64))
