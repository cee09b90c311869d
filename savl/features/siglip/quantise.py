"""Weights as signed bytes that give the same products on every processor.

Without VNNI, x86 multiplies unsigned by signed bytes with VPMADDUBSW, which adds each pair of
neighbouring products in 16 bits and saturates. The usual cure is to give up a bit of every weight.
It is enough that each pair of weights sums to at most 128, as 255 × 128 < 2¹⁵, and two neighbours
are seldom both large, so that costs only a fraction of a bit.
"""

import numpy as np
from numpy.typing import NDArray

from savl.arrays import Floats

_LARGEST = 127
"""Rounding adds at most one to a pair's sum, which is therefore at most 128."""


def quantise(weight: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Bytes shaped like `weight`, (outputs, inputs), and the step of each output's bytes.

    >>> quantise(np.float32([[1, 1, 0, -1], [1, -1, 0, 0.25]]))[0].tolist()
    [[64, 64, 0, -64], [127, -127, 0, 32]]
    """
    pairs = np.add.reduceat(weight, np.arange(0, weight.shape[1], 2), axis=1)
    reach = np.maximum(np.abs(weight).max(axis=1), np.abs(pairs).max(axis=1))
    steps = np.where(reach > 0, reach / _LARGEST, np.float32(1))
    return np.rint(weight / steps[:, None]).astype(np.int8), steps
