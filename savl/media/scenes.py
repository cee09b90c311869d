"""Whether two thumbnails show one scene, however it has been moved, lit or put between bars."""

from collections.abc import Iterator, Sequence
from typing import cast

import cv2
import numpy as np

from savl.arrays import Floats
from savl.media.bars import without_bars
from savl.media.contrast import enhanced, exposure
from savl.media.difference import BLOCK_HEIGHT, BLOCK_WIDTH, NOISE_LEVELS, difference, typical
from savl.media.frame import Thumbnail
from savl.media.pixels import YUV_BLACK

type Pair = tuple[Thumbnail, Thumbnail]

_LEAST_NOVELTY = 0.7
"""Difference as a share of detail is near 0 for one scene, and 1 or more for two."""
_LEAST_NOVELTY_RELIT, _LIKENESS_RELIT = 0.5, 0.75
_LEAST_PHASE_CORRELATION = 0.3
_LEAST_OVERLAP = 0.5
_UNSEEN_LEVELS = 1.5
_GREATEST_DIMMING = 0.5


def is_another_scene(before: Thumbnail, after: Thumbnail) -> bool:
    pairs = (pair for bare in without_bars(before, after) for pair in _alignments(*bare))
    return not any(_match(*pair) or _match_relit(*pair) for pair in pairs)


def likeness(some: Sequence[Thumbnail], others: Sequence[Thumbnail]) -> Floats:
    """The correlation of brightness between each of some thumbnails and each of some others."""
    return _unit_vectors(some) @ _unit_vectors(others).T


def _unit_vectors(thumbnails: Sequence[Thumbnail]) -> Floats:
    rows = np.array([thumbnail[0].ravel() for thumbnail in thumbnails], np.float32)
    rows -= rows.mean(axis=1, keepdims=True)
    return cast(Floats, rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1))


def _alignments(one: Thumbnail, other: Thumbnail) -> Iterator[Pair]:
    """As they are, and then the part that both show if the whole picture has moved."""
    yield _whole_blocks(one), _whole_blocks(other)
    shift, strength = cv2.phaseCorrelate(one[0].astype(np.float32), other[0].astype(np.float32))
    right, down = (round(pixels) for pixels in shift)
    height, width = one.shape[1] - abs(down), one.shape[2] - abs(right)
    if strength < _LEAST_PHASE_CORRELATION or width < BLOCK_WIDTH or height < BLOCK_HEIGHT:
        return
    if _LEAST_OVERLAP * one[0].size <= height * width < one[0].size:
        yield (
            _whole_blocks(one[:, max(0, -down) :, max(0, -right) :][:, :height, :width]),
            _whole_blocks(other[:, max(0, down) :, max(0, right) :][:, :height, :width]),
        )


def _whole_blocks(thumbnail: Thumbnail) -> Thumbnail:
    _, height, width = thumbnail.shape
    spare_rows, spare_columns = height % BLOCK_HEIGHT, width % BLOCK_WIDTH
    corner = thumbnail[:, spare_rows // 2 :, spare_columns // 2 :]
    return np.ascontiguousarray(corner[:, : height - spare_rows, : width - spare_columns])


def _match(one: Thumbnail, other: Thumbnail) -> bool:
    """Whether they are alike in brightness and colour, after a modest change of exposure."""
    one, other, _ = enhanced(_dimmed_to(one, other), _dimmed_to(other, one))
    detail = float(_details(one).mean() + _details(other).mean())
    return _are_within(_LEAST_NOVELTY * detail, one, other)


def _match_relit(one: Thumbnail, other: Thumbnail) -> bool:
    """Whether some tone curve turns one into the other, as a flash does that burns out highlights.

    Any two pictures are somewhat alike once they have the same levels, so the match must be close.
    """
    flatter, richer = sorted((one[:1], other[:1]), key=lambda each: exposure(each).contrast)
    relit = np.empty_like(richer)
    relit.flat[np.argsort(richer, axis=None, kind="stable")] = np.sort(flatter, axis=None)
    if likeness([relit], [flatter]).item() < _LIKENESS_RELIT:
        return False
    one, other, _ = enhanced(relit, flatter)
    # A caption that both have must not pass for the scene's detail.
    detail = typical(_details(one)) + typical(_details(other))
    return _are_within(_LEAST_NOVELTY_RELIT * detail, one, other)


def _are_within(levels: float, one: Thumbnail, other: Thumbnail) -> bool:
    """Whether the differences in both directions come to no more than this."""
    allowed = max(levels, 2 * _UNSEEN_LEVELS)
    forwards = difference(one, other)
    return forwards <= allowed and forwards + difference(other, one) <= allowed


def _details(thumbnail: Thumbnail) -> Floats:
    """The levels by which brightness strays from each block's mean. None is zero."""
    brightness = thumbnail[0].astype(np.float32)
    blocks = brightness.reshape(len(brightness) // BLOCK_HEIGHT, BLOCK_HEIGHT, -1, BLOCK_WIDTH)
    strays = np.abs(blocks - blocks.mean(axis=(1, 3), keepdims=True))
    return cast(Floats, strays.mean(axis=(1, 3)) + NOISE_LEVELS)


def _dimmed_to(thumbnail: Thumbnail, other: Thumbnail) -> Thumbnail:
    gain = max(_light(other) / _light(thumbnail), _GREATEST_DIMMING)
    if gain >= 1:
        return thumbnail
    return cast(Thumbnail, np.rint((thumbnail - YUV_BLACK) * gain + YUV_BLACK).astype(np.uint8))


def _light(thumbnail: Thumbnail) -> float:
    return max(exposure(thumbnail).brightness - YUV_BLACK.item(0), NOISE_LEVELS)
