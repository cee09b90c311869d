"""How different two thumbnails are, once movement is allowed for.

Each block of one thumbnail is matched to the most similar block nearby in the other, as a video
encoder would. What is left over cannot be put down to the camera or the subject moving.
"""

import math

import numpy as np

from savl.arrays import Floats
from savl.compiled import compiled
from savl.media.frame import Thumbnail

type _Plane = Thumbnail

BLOCK_WIDTH, BLOCK_HEIGHT = 8, 6
NOISE_LEVELS = 1.0

_BLOCK_AREA = BLOCK_WIDTH * BLOCK_HEIGHT
_ANY_ERROR = 256 * _BLOCK_AREA
# About an eighth of the picture from one frame to the next.
_REACH_ACROSS, _REACH_DOWN = 8, 5
# Leaving out the worst blocks ignores a caption, or something passing the lens.
_SHARE_COUNTED = 0.8


def difference(before: Thumbnail, after: Thumbnail) -> float:
    """The levels by which a typical pixel of `after` differs from its match in `before`."""
    return typical(_block_errors(before, after))


def typical(blocks: Floats) -> float:
    """The mean of some blocks' values, leaving out the greatest few."""
    counted = math.ceil(blocks.size * _SHARE_COUNTED)
    return math.fsum(sorted(blocks.ravel().tolist())[:counted]) / counted


@compiled
def _block_errors(before: Thumbnail, after: Thumbnail) -> Floats:
    """Each block's mean error, summed over the planes, shaped (rows, columns)."""
    planes, height, width = after.shape
    errors = np.zeros((height // BLOCK_HEIGHT, width // BLOCK_WIDTH), np.float32)
    for row, column in np.ndindex(errors.shape):
        top, left = row * BLOCK_HEIGHT, column * BLOCK_WIDTH
        y, x = _best_match(before[0], after[0], top, left)
        for plane in range(planes):
            errors[row, column] += (
                _error(before[plane], y, x, after[plane], top, left, _ANY_ERROR) / _BLOCK_AREA
            )
    return errors


@compiled
def _best_match(old: _Plane, new: _Plane, top: int, left: int) -> tuple[int, int]:
    """The corner of the block in `old` that is most like the given block of `new`."""
    least, best = _error(old, top, left, new, top, left, _ANY_ERROR), (top, left)
    if least <= NOISE_LEVELS * _BLOCK_AREA:
        return best
    last_y = min(top + _REACH_DOWN, old.shape[0] - BLOCK_HEIGHT)
    last_x = min(left + _REACH_ACROSS, old.shape[1] - BLOCK_WIDTH)
    for y in range(max(0, top - _REACH_DOWN), last_y + 1):
        for x in range(max(0, left - _REACH_ACROSS), last_x + 1):
            error = _error(old, y, x, new, top, left, least)
            if error < least:
                least, best = error, (y, x)
    return best


@compiled
def _error(old: _Plane, y: int, x: int, new: _Plane, top: int, left: int, enough: int) -> int:
    """The sum of two blocks' differences, which stops early once it is `enough` to lose."""
    total = np.int32(0)
    for row in range(BLOCK_HEIGHT):
        for column in range(BLOCK_WIDTH):
            # Unsigned indices spare numba its test for negative ones, so the loop vectorises.
            was = np.int32(old[np.uintp(y + row), np.uintp(x + column)])
            now = np.int32(new[np.uintp(top + row), np.uintp(left + column)])
            total += abs(was - now)
        if total >= enough:
            break
    return int(total)
