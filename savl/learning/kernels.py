"""Kernels, as functions of the cosine between two vectors."""

from typing import Literal

import numpy as np
from pydantic import Field

from savl.arrays import Floats
from savl.settings import Settings


class Kernel(Settings):
    kind: Literal["linear", "rbf"] = "linear"
    gamma: float = Field(0.5, gt=0, le=40)
    warped_share: float = Field(0.5, ge=0, le=1)
    """The weight of the warped part of a vector in the cosine, where there is a plain part too."""

    @property
    def unrelated(self) -> float:
        """The value between two vectors that have nothing in common."""
        return float(self.of(np.zeros(1, np.float32))[0])

    def of(self, cosines: Floats) -> Floats:
        """Overwrite `cosines` with kernel values. Between unit vectors |x − y|² = 2 − 2 cos."""
        if self.kind == "rbf":
            cosines -= 1
            cosines *= 2 * self.gamma
            np.exp(cosines, out=cosines)
        return cosines

    def shifted(self, values: Floats, change: Floats) -> Floats:
        """What kernel `values` become when their cosines rise by `change`."""
        return values * np.exp(2 * self.gamma * change) if self.kind == "rbf" else values + change
