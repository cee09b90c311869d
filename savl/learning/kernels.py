"""Kernels, as functions of a similarity that is summed over the channels of two vectors.

A channel's similarity is its cosine, or its normalised intersection. Each vector weighs its own
channels, and a pair takes the geometric mean of their two weights. That only scales a vector's
image in each channel's feature space, so the kernel stays positive semi-definite.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from savl.arrays import Floats, Integers
from savl.compiled import compiled
from savl.settings import Settings

type Vectors = NDArray[np.float32 | np.int16]
_FEW_ROWS = 8
"""Up to here, converting a matrix from 16 bits would cost more than multiplying by it."""


@dataclass(frozen=True, eq=False)
class Points:
    """Vectors as a kernel sees them."""

    channels: Sequence[Vectors]
    scales: list[Floats]
    """For each channel and vector, the root of its weight over its similarity to itself."""

    def __len__(self) -> int:
        return len(self.scales[0])

    def __getitem__(self, rows: Integers | slice) -> Points:
        return Points([each[rows] for each in self.channels], [each[rows] for each in self.scales])

    def in_16_bits(self) -> Points:
        """The same cosines, to five places, in half the memory."""
        channels, scales = [], []
        for vectors, own in zip(self.channels, self.scales, strict=True):
            steps = (np.abs(vectors).max(axis=1) / np.iinfo(np.int16).max).astype(np.float32)
            channels.append(np.rint(vectors / np.where(steps, steps, 1)[:, None]).astype(np.int16))
            scales.append(own * steps)
        return Points(channels, scales)


class Kernel(Settings):
    kind: Literal["linear", "rbf", "intersection"] = "linear"
    """Intersection takes the roots of histograms. Both pyramid kernels are cases of it."""
    gamma: float = Field(0.5, gt=0, le=40)
    warped_share: float = Field(0.5, ge=0, le=1)
    """The weight of the warped channel in the appearance, where there is a plain one too."""
    shape_share: float = Field(0.3, ge=0, le=1)
    """The weight of the shape channel, where there is one and the example has not its own."""

    @property
    def intersects(self) -> bool:
        return self.kind == "intersection"

    def between(self, these: Points, those: Points) -> Floats:
        """Values shaped (these, those)."""
        total = np.zeros((len(these), len(those)), np.float32)
        for channel, right in enumerate(those.channels):
            left = these.channels[channel].astype(np.float32, copy=False)
            if self.intersects:
                products = _intersections(left, right)
            elif len(left) <= _FEW_ROWS and right.dtype == np.int16:
                products = _products(left, right)
            else:
                products = left @ right.astype(np.float32, copy=False).T
            products *= those.scales[channel]
            products *= these.scales[channel][:, None]
            total += products
        return self.of(total)

    def of(self, similarities: Floats) -> Floats:
        """Overwrite `similarities` with kernel values, which are zero between unrelated vectors.

        Between unit vectors |x − y|² = 2 − 2 cos. The constant that is taken from the RBF makes no
        difference to a machine with a bias, and would act as one in a machine without.
        """
        if self.kind == "rbf":
            similarities -= 1
            similarities *= 2 * self.gamma
            np.exp(similarities, out=similarities)
            similarities -= exp(-2 * self.gamma)
        return similarities

    def rise(self, values: Floats, change: Floats) -> Floats:
        """How far kernel `values` rise when their similarities rise by `change`."""
        if self.kind != "rbf":
            return change
        rise: Floats = (values + exp(-2 * self.gamma)) * np.expm1(2 * self.gamma * change)
        return rise


@compiled
def _products(these: Floats, those: Vectors) -> Floats:
    sums = np.empty((len(these), len(those)), np.float32)
    for column in range(len(those)):
        for row in range(len(these)):
            one, other, total = these[row], those[column], np.float32(0)
            for k in range(len(other)):
                total += one[k] * np.float32(other[k])
            sums[row, column] = total
    return sums


@compiled
def _intersections(these: Floats, those: Vectors) -> Floats:
    sums = np.empty((len(these), len(those)), np.float32)
    last = len(these) - 1
    # Four rows at a time, since fetching the other row costs more than the arithmetic.
    for first in range(0, len(these), 4):
        i, j, k, m = first, min(first + 1, last), min(first + 2, last), min(first + 3, last)
        a, b, c, d = these[i], these[j], these[k], these[m]
        for column in range(len(those)):
            other = those[column]
            of_a = of_b = of_c = of_d = np.float32(0)
            for bin_ in range(len(other)):
                count = other[bin_]
                of_a += a[bin_] if a[bin_] < count else count
                of_b += b[bin_] if b[bin_] < count else count
                of_c += c[bin_] if c[bin_] < count else count
                of_d += d[bin_] if d[bin_] < count else count
            sums[i, column], sums[j, column] = of_a, of_b
            sums[k, column], sums[m, column] = of_c, of_d
    return sums
