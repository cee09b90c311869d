"""From a picture to the square of pixels that the vision tower takes."""

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from savl.arrays import Picture

_BRIGHTEST_BLACK = 20
_LIT_SHARE_OF_A_BAR = 0.02
"""Allows for compression noise and a stray speck."""
_LEAST_SHARE_KEPT = 0.25
"""Upright video fills 0.32 of a wide frame. Anything narrower is a light in a dark scene."""


def without_bars(picture: Picture) -> Picture:
    """Leave out letterbox and pillarbox bars. They come in equal pairs, unlike a night sky.

    >>> without_bars(np.pad(np.full((6, 8, 3), 99, np.uint8), [(2, 2), (0, 1), (0, 0)])).shape
    (6, 9, 3)
    """
    lit = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) > _BRIGHTEST_BLACK
    rows = _between_bars(np.count_nonzero(lit, axis=1) / lit.shape[1])
    columns = _between_bars(np.count_nonzero(lit, axis=0) / lit.shape[0])
    return picture[rows, columns]


def squared(picture: Picture, side: int) -> Picture:
    """Squeeze or stretch the whole picture to a square, as SigLIP was trained."""
    # OpenCV has no antialiased bicubic filter, and its others move the embedding more than
    # 8-bit arithmetic does.
    return np.asarray(Image.fromarray(picture).resize((side, side), Image.Resampling.BICUBIC))


def _between_bars(lit_shares: NDArray[np.floating]) -> slice:
    lit, length = lit_shares > _LIT_SHARE_OF_A_BAR, len(lit_shares)
    bar = int(min(lit.argmax(), lit[::-1].argmax()))
    return (
        slice(bar, length - bar) if length - 2 * bar >= _LEAST_SHARE_KEPT * length else slice(None)
    )
