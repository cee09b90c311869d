"""Stored examples, frozen so that any thread can measure new frames against them."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from savl.arrays import Floats
from savl.learning.kernels import Points
from savl.learning.placement import Placement

Memo = WeakKeyDictionary[Points, Floats]
"""The kernel values between one batch of frames and each block that they have met."""


@dataclass(frozen=True)
class Landmarks:
    placement: Placement
    blocks: tuple[Points, ...]
    """Successive models share the blocks that have not changed."""

    def kernel_rows(self, frames: Floats, memo: Memo | None = None) -> Floats:
        """Values shaped (frames, landmarks). A `memo` must always come with the same frames."""
        memo = Memo() if memo is None else memo
        if new := [block for block in self.blocks if block not in memo]:
            points = self.placement.points(self.placement.place(frames))
            memo.update({block: self.placement.kernel.between(points, block) for block in new})
        return np.hstack([memo[block] for block in self.blocks])
