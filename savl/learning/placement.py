"""Where a vector lies in the space in which frames meet stills.

A vector has a warped channel, and may have a plain one and a shape one. Each is centred on its own
domain's mean, and a frame's warped channel is then multiplied by W. Histograms that are to be
intersected stay where they are, since neither step would leave them positive.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from savl.arrays import Flags, Floats
from savl.learning.centring import RunningMean, inverse_lengths
from savl.learning.examples import Example, Label
from savl.learning.kernels import Kernel, Points
from savl.learning.loreta import LowRank
from savl.learning.warp import Warp, WarpSettings


class Layout(NamedTuple):
    """What the learner needs to know of the vectors."""

    dimensions: int
    warped_dimensions: int
    """They come first."""
    shape_dimensions: int = 0
    """They come last."""
    affinity: Callable[[], Floats] | None = None
    """Gives how the warped dimensions vary together, if that is known without any pictures."""

    def stack(self, examples: Sequence[Example]) -> Floats:
        vectors = np.array([example.vector for example in examples], np.float32)
        return vectors.reshape(len(examples), self.dimensions)


class _Channel(NamedTuple):
    dimensions: slice
    of_appearance: float
    of_shape: float


@dataclass(frozen=True)
class Placement:
    kernel: Kernel
    channels: tuple[_Channel, ...]
    stills_mean: Floats
    video_mean: Floats
    warp: LowRank | None

    def place(self, vectors: Floats, are_stills: Flags | None = None) -> list[Floats]:
        """Each channel of some vectors, which are frames unless it is said otherwise."""
        channels = [each.dimensions for each in self.channels]
        if self.kernel.intersects:
            return [np.square(vectors[:, channel], dtype=np.float32) for channel in channels]
        placed = [vectors[:, channel] - self.video_mean[channel] for channel in channels]
        placed[0] = self.warp.apply(placed[0]) if self.warp else placed[0]
        if are_stills is not None:
            for values, channel in zip(placed, channels, strict=True):
                values[are_stills] = vectors[are_stills, channel] - self.stills_mean[channel]
        return placed

    def points(self, placed: list[Floats], shape_weights: Floats | None = None) -> Points:
        own = [v.sum(axis=1) if self.kernel.intersects else np.vecdot(v, v) for v in placed]
        return Points(placed, self.scales(own, shape_weights))

    def scales(self, own_products: list[Floats], shape_weights: Floats | None) -> list[Floats]:
        """A shape weight that is NaN, or left out, is the kernel's."""
        shape: Floats | float = self.kernel.shape_share
        if not self.channels[-1].of_shape:
            shape = 0
        elif shape_weights is not None:
            shape = np.nan_to_num(shape_weights, nan=self.kernel.shape_share)
        return [
            inverse_lengths(own) * ((1 - shape) * each.of_appearance + shape * each.of_shape) ** 0.5
            for own, each in zip(own_products, self.channels, strict=True)
        ]


class Placer:
    """Learns the placement from one set of stills, and from frames that come and go."""

    def __init__(
        self, kernel: Kernel, warp: WarpSettings | None, stills: Sequence[Example], layout: Layout
    ) -> None:
        self._kernel = kernel
        self._channels = _channels(layout, kernel)
        self._stills, self._pictured = stills, _pictured(stills)
        self._stills_mean: Floats = layout.stack(stills).sum(axis=0) / np.float32(
            max(len(stills), 1)
        )
        self._mean = RunningMean(self._stills_mean) if stills else RunningMean(self._stills_mean, 1)
        self._frames: dict[Hashable, Floats] = {}
        self._tagged: Sequence[Example] = ()
        self._warp = None
        if warp and stills:
            alike = layout.affinity() if layout.affinity else np.eye(layout.warped_dimensions)
            self._warp = Warp(warp, stills, alike.astype(np.float32))

    @property
    def placement(self) -> Placement:
        """Its warp is the live one, which changes in place."""
        warp = self._warp.matrix if self._warp else None
        return Placement(self._kernel, self._channels, self._stills_mean, self._mean.value, warp)

    def serves(self, stills: Sequence[Example]) -> bool:
        return stills is self._stills or _pictured(stills) == self._pictured

    def follow(self, tagged: Sequence[Example], watched: Sequence[Example]) -> list[LowRank] | None:
        """Learn from exactly these frames. Returns the changes to W, or None if they were many."""
        before, self._frames = self._frames, {e.key: e.vector for e in (*tagged, *watched)}
        for key in before.keys() - self._frames.keys():
            self._mean.remove(before[key])
        for key in self._frames.keys() - before.keys():
            self._mean.add(self._frames[key])
        self._tagged = tagged
        return self._warp.follow(tagged) if self._warp else []

    def pulls(self) -> dict[str, Floats]:
        """How far the steps that each shot taught the warp have moved that shot."""
        pulls: dict[str, Floats] = {}
        if self._warp:
            for frame, pull in zip(self._tagged, self._warp.pulls, strict=True):
                pulls[frame.shot] = pulls[frame.shot] + pull if frame.shot in pulls else pull
        return pulls


def _channels(layout: Layout, kernel: Kernel) -> tuple[_Channel, ...]:
    warped, appearance = layout.warped_dimensions, layout.dimensions - layout.shape_dimensions
    share = kernel.warped_share if warped < appearance else 1
    channels = [_Channel(slice(warped), share, 0)]
    if share < 1:
        channels.append(_Channel(slice(warped, appearance), 1 - share, 0))
    if layout.shape_dimensions:
        channels.append(_Channel(slice(appearance, None), 0, 1))
    return tuple(channels)


def _pictured(stills: Sequence[Example]) -> list[tuple[Hashable, set[str]]]:
    """The stills' order and what each shows, which is all that the placement takes from them."""
    yes = Label.YES
    return [(s.key, {name for name, label in s.labels.items() if label == yes}) for s in stills]
