"""How different two thumbnails are, once movement is allowed for.

Each block of one thumbnail is matched to the most similar block nearby in the other, as a video
encoder would. What is left over cannot be put down to the camera or the subject moving.
"""

import math
from typing import cast

import cv2
import numpy as np

from savl.arrays import Floats
from savl.compiled import compiled
from savl.media.frame import Thumbnail

type _Plane = Thumbnail

_BLOCK_WIDTH, _BLOCK_HEIGHT = 8, 6
_BLOCK_AREA = _BLOCK_WIDTH * _BLOCK_HEIGHT
# About an eighth of the picture from one frame to the next.
_REACH_ACROSS, _REACH_DOWN = 8, 5
# Leaving out the worst blocks ignores a caption, or something passing the lens.
_SHARE_COUNTED = 0.8
_LEAST_CORRELATION = 0.3
_LEAST_OVERLAP = 0.5
_NOISE_LEVELS = 1.0
_GREATEST_DIMMING = 0.5
_BRIGHTEST_BAR = 20
_BLACK = np.array([16, 128, 128], np.float32).reshape(-1, 1, 1)


def difference(before: Thumbnail, after: Thumbnail) -> float:
    """The levels by which a typical pixel of `after` differs from its match in `before`."""
    errors = np.sort(_block_errors(before, after), axis=None)
    counted = math.ceil(errors.size * _SHARE_COUNTED)
    return float(errors[:counted].sum()) / counted


def novelty(one: Thumbnail, other: Thumbnail) -> float:
    """The difference left once the exposures are matched, as a share of the pictures' detail.

    It is near 0 for one scene, however it has moved or been lit, and 1 or more for two scenes.
    """
    one, other = _inside_black_bars(one, other)
    one, other = _dimmed_to(one, other), _dimmed_to(other, one)
    unmoved = _relative_difference(one, other)
    overlap = _overlap(one, other)
    return unmoved if overlap is None else min(unmoved, _relative_difference(*overlap))


def _inside_black_bars(one: Thumbnail, other: Thumbnail) -> tuple[Thumbnail, Thumbnail]:
    """Bars would match perfectly, and their edges would pass for detail."""
    lit = np.maximum(one[0], other[0]) > _BRIGHTEST_BAR
    left, top, width, height = cv2.boundingRect(lit.astype(np.uint8))
    if width < _BLOCK_WIDTH or height < _BLOCK_HEIGHT:
        return one, other
    return _crop(one, top, left, height, width), _crop(other, top, left, height, width)


def _overlap(one: Thumbnail, other: Thumbnail) -> tuple[Thumbnail, Thumbnail] | None:
    """The part that both show, if the whole picture has moved, perhaps beyond a block's reach."""
    shift, strength = cv2.phaseCorrelate(one[0].astype(np.float32), other[0].astype(np.float32))
    right, down = (round(pixels) for pixels in shift)
    height, width = one.shape[1] - abs(down), one.shape[2] - abs(right)
    if strength < _LEAST_CORRELATION or width < _BLOCK_WIDTH or height < _BLOCK_HEIGHT:
        return None
    if height * width < _LEAST_OVERLAP * one[0].size:
        return None
    return (
        _crop(one, max(0, -down), max(0, -right), height, width),
        _crop(other, max(0, down), max(0, right), height, width),
    )


def _crop(thumbnail: Thumbnail, top: int, left: int, height: int, width: int) -> Thumbnail:
    """The whole blocks in the middle of a rectangle."""
    spare_rows, spare_columns = height % _BLOCK_HEIGHT, width % _BLOCK_WIDTH
    corner = thumbnail[:, top + spare_rows // 2 :, left + spare_columns // 2 :]
    return corner[:, : height - spare_rows, : width - spare_columns].copy()


def _relative_difference(one: Thumbnail, other: Thumbnail) -> float:
    differences = difference(one, other) + difference(other, one)
    return differences / (_detail(one) + _detail(other))


def _dimmed_to(thumbnail: Thumbnail, other: Thumbnail) -> Thumbnail:
    gain = np.clip(_exposure(other) / _exposure(thumbnail), _GREATEST_DIMMING, 1)
    return cast(Thumbnail, np.rint((thumbnail - _BLACK) * gain + _BLACK).astype(np.uint8))


def _exposure(thumbnail: Thumbnail) -> float:
    return max(float((thumbnail[0] - _BLACK[0]).mean()), _NOISE_LEVELS)


def _detail(thumbnail: Thumbnail) -> float:
    """The levels by which brightness strays from its block's mean. It is never zero."""
    brightness = thumbnail[0].astype(np.float32)
    blocks = brightness.reshape(len(brightness) // _BLOCK_HEIGHT, _BLOCK_HEIGHT, -1, _BLOCK_WIDTH)
    return float(np.abs(blocks - blocks.mean(axis=(1, 3), keepdims=True)).mean()) + _NOISE_LEVELS


@compiled
def _block_errors(before: Thumbnail, after: Thumbnail) -> Floats:
    """Each block's mean error, summed over the planes, shaped (rows, columns)."""
    planes, height, width = after.shape
    errors = np.zeros((height // _BLOCK_HEIGHT, width // _BLOCK_WIDTH), np.float32)
    for row, column in np.ndindex(errors.shape):
        top, left = row * _BLOCK_HEIGHT, column * _BLOCK_WIDTH
        y, x = _best_match(before[0], after[0], top, left)
        for plane in range(planes):
            errors[row, column] += (
                _error(before[plane], y, x, after[plane], top, left) / _BLOCK_AREA
            )
    return errors


@compiled
def _best_match(old: _Plane, new: _Plane, top: int, left: int) -> tuple[int, int]:
    """The corner of the block in `old` that is most like the given block of `new`."""
    least, best = _error(old, top, left, new, top, left), (top, left)
    if least <= _NOISE_LEVELS * _BLOCK_AREA:
        return best
    last_y = min(top + _REACH_DOWN, old.shape[0] - _BLOCK_HEIGHT)
    last_x = min(left + _REACH_ACROSS, old.shape[1] - _BLOCK_WIDTH)
    for y in range(max(0, top - _REACH_DOWN), last_y + 1):
        for x in range(max(0, left - _REACH_ACROSS), last_x + 1):
            error = _error(old, y, x, new, top, left)
            if error < least:
                least, best = error, (y, x)
    return best


@compiled
def _error(old: _Plane, y: int, x: int, new: _Plane, top: int, left: int) -> int:
    total = np.int32(0)
    for row in range(_BLOCK_HEIGHT):
        for column in range(_BLOCK_WIDTH):
            # Unsigned indices spare numba its test for negative ones, so the loop vectorises.
            was = np.int32(old[np.uintp(y + row), np.uintp(x + column)])
            now = np.int32(new[np.uintp(top + row), np.uintp(left + column)])
            total += abs(was - now)
    return int(total)
