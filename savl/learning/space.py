"""The space in which frames meet stills, and the examples that are stored in it.

A vector has a warped part and may have a plain part. Each is centred on its own domain's mean,
a frame's warped part is then multiplied by W, and each is scaled to unit length.
"""

from collections.abc import Callable, Hashable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from savl.arrays import Floats, Integers
from savl.learning.centring import RunningMean, unit_rows
from savl.learning.examples import Example
from savl.learning.gram import Gram
from savl.learning.kernels import Kernel
from savl.learning.loreta import LowRank
from savl.learning.warp import Warp, WarpSettings


class Shape(NamedTuple):
    """What the space needs to know of the vectors."""

    dimensions: int
    warped_dimensions: int
    affinity: Callable[[], Floats] | None = None
    """Gives how the warped dimensions vary together, if that is known without any pictures."""


@dataclass(frozen=True)
class Placement:
    """How a frame's vector is placed in the space."""

    parts: tuple[slice, ...]
    video_mean: Floats
    warp: LowRank | None

    def place(self, frames: Floats) -> list[Floats]:
        """Each part of the frames, not yet at unit length."""
        warped, *plain = (frames[:, part] - self.video_mean[part] for part in self.parts)
        return [self.warp.apply(warped) if self.warp else warped, *plain]


@dataclass(frozen=True)
class Landmarks:
    """A frozen copy of some stored examples, against which new frames are measured."""

    placement: Placement
    kernel: Kernel
    parts: list[Floats]
    scales: list[Floats]
    """For each part, what turns its products with a unit vector into its share of the cosine."""

    def kernel_rows(self, frames: Floats) -> Floats:
        """Kernel values shaped (frames, landmarks)."""
        placed = self.placement.place(frames)
        cosines = np.zeros((len(frames), len(self.parts[0])), np.float32)
        for new, stored, scales in zip(placed, self.parts, self.scales, strict=True):
            cosines += (unit_rows(new) @ stored.T) * scales
        return self.kernel.of(cosines)


class Space:
    """Holds one set of stills, and frames that come, go and follow the warp."""

    def __init__(
        self,
        kernel: Kernel,
        warp: WarpSettings | None,
        stills: Sequence[Example],
        shape: Shape,
    ) -> None:
        dimensions, warped_dimensions, affinity = shape
        self._kernel = kernel
        self._dimensions = dimensions
        self.still_count = len(stills)
        self.keys: list[Hashable] = [still.key for still in stills]
        """The stored examples in row order: stills, then frames."""
        parts: tuple[slice, ...] = (slice(warped_dimensions), slice(warped_dimensions, None))
        self._shares = [kernel.warped_share, 1 - kernel.warped_share]
        if warped_dimensions == dimensions or kernel.warped_share == 1:
            parts, self._shares = parts[:1], [1.0]
        vectors = self._stack(stills)
        self._stills_mean: Floats = vectors.sum(axis=0) / np.float32(max(len(stills), 1))
        self._grams = [Gram(vectors[:, part] - self._stills_mean[part]) for part in parts]
        self._warp = None
        if warp and stills:
            alike = affinity() if affinity else np.eye(warped_dimensions, dtype=np.float32)
            self._warp = Warp(warp, stills, alike)
        self._parts = parts
        self._mean = self._new_mean()
        self._placement = self._present_placement()
        self._unwarped = np.empty((0, warped_dimensions), np.float32)
        self._tagged: Sequence[Example] = ()

    def hold(self, tagged: Sequence[Example], watched: Sequence[Example]) -> None:
        """Hold exactly these frames, under the warp that the tagged ones teach."""
        frames = {frame.key: frame for frame in (*tagged, *watched)}
        self._drop_all_but(frames)
        stored = set(self.keys)
        arrivals = [frame for key, frame in frames.items() if key not in stored]
        for frame in arrivals:
            self._mean.add(frame.vector)
        changes = self._warp.follow(tagged) if self._warp else []
        before, self._tagged = self._placement, tagged
        self._placement = self._present_placement()
        self._move_stored_frames(before.video_mean, changes)
        vectors = self._stack(arrivals)
        for gram, part in zip(self._grams, self._placement.place(vectors), strict=True):
            gram.append(part)
        self._unwarped = np.vstack([self._unwarped, vectors[:, before.parts[0]]])
        self.keys += [frame.key for frame in arrivals]

    def kernel_matrix(self) -> Floats:
        cosines = np.zeros((len(self.keys), len(self.keys)), np.float32)
        for gram, share in zip(self._grams, self._shares, strict=True):
            gram.add_cosines(share, cosines)
        return self._kernel.of(cosines)

    def landmarks(self, rows: Integers) -> Landmarks:
        return Landmarks(
            deepcopy(self._placement),
            self._kernel,
            [gram.vectors[rows] for gram in self._grams],
            [g.scales[rows] * share for g, share in zip(self._grams, self._shares, strict=True)],
        )

    def as_strangers(self, kernel: Floats, shots: Sequence[str]) -> Floats:
        """The frames' rows of `kernel` as if the warp had never learnt from their own `shots`.

        The warp pulls a tagged frame towards its category's stills, which flatters it as evidence.
        """
        rows = kernel[self.still_count :]
        if self._warp is None:
            return rows
        pulls = {shot: np.zeros(self._unwarped.shape[1], np.float32) for shot in shots}
        for frame, pull in zip(self._tagged, self._warp.pulls, strict=True):
            pulls[frame.shot] += pull
        gram = self._grams[0]
        frames = gram.vectors[self.still_count :]
        strangers = unit_rows(frames - np.reshape([pulls[shot] for shot in shots], frames.shape))
        moved = ((strangers - unit_rows(frames)) @ gram.vectors.T) * gram.scales
        return self._kernel.shifted(rows, moved * self._shares[0])

    def _new_mean(self) -> RunningMean:
        return (
            RunningMean(self._stills_mean)
            if self.still_count
            else RunningMean(self._stills_mean, 1)
        )

    def _present_placement(self) -> Placement:
        return Placement(self._parts, self._mean.value, self._warp.matrix if self._warp else None)

    def _stack(self, examples: Sequence[Example]) -> Floats:
        vectors = np.array([example.vector for example in examples], np.float32)
        return vectors.reshape(len(examples), self._dimensions)

    def _drop_all_but(self, frames: dict[Hashable, Example]) -> None:
        kept = np.array([key in frames for key in self.keys[self.still_count :]], bool)
        if kept.all():
            return
        rows = np.flatnonzero(np.concatenate([np.ones(self.still_count, bool), kept]))
        for gram in self._grams:
            gram.keep(rows)
        self.keys = [self.keys[row] for row in rows]
        self._unwarped = self._unwarped[kept]
        self._mean = self._new_mean()
        for key in self.keys[self.still_count :]:
            self._mean.add(frames[key].vector)

    def _move_stored_frames(self, old_mean: Floats, changes: list[LowRank] | None) -> None:
        """Follow the mean and the warp, by their low-rank changes where those are known."""
        if not len(self._unwarped):
            return
        placement, warped_part = self._placement, self._placement.parts[0]
        drifts = placement.place(old_mean[None])
        every_frame = (np.arange(len(self.keys)) >= self.still_count).astype(np.float32)[:, None]
        for gram, drift in zip(self._grams[1:], drifts[1:], strict=True):
            gram.move(every_frame, drift)
        if changes is None:
            assert placement.warp
            frames = placement.warp.apply(self._unwarped - placement.video_mean[warped_part])
            self._grams[0] = Gram(np.vstack([self._grams[0].vectors[: self.still_count], frames]))
            return
        # W′(x − μ′) − W(x − μ) = W′(μ − μ′) + ΔW (x − μ)
        amounts = [every_frame]
        for _, right in changes:
            of_frames = self._unwarped @ right.T - right @ old_mean[warped_part]
            amounts.append(np.vstack([np.zeros((self.still_count, 2), np.float32), of_frames]))
        directions = np.vstack([drifts[0], *(change.left for change in changes)])
        self._grams[0].move(np.hstack(amounts), directions)
