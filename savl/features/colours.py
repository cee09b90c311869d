"""A picture's colours, counted in CIELAB."""

import cv2
import numpy as np

from savl.arrays import Picture
from savl.features.regions import Regions, count_by_region

_LIGHTNESSES, _TINTS = 4, 7
COUNT = _LIGHTNESSES * _TINTS * _TINTS

_SIDE = 72
_PLACES = (np.indices((_SIDE, _SIDE)).reshape(2, -1).T + 0.5) / _SIDE
_LEVELS = np.arange(256)
_LIGHTNESS_BIN = _LEVELS * _LIGHTNESSES // len(_LEVELS)
# Most of the world is nearly grey, so the bins on each colour axis are finest there.
_GREY, _VIVID = 128, 20
_TINT_BIN = np.minimum((1 + np.tanh((_LEVELS - _GREY) / _VIVID)) / 2 * _TINTS, _TINTS - 1).astype(
    int
)


def count_colours(picture: Picture) -> Regions:
    small = cv2.resize(picture, (_SIDE, _SIDE), interpolation=cv2.INTER_LINEAR)
    lightness, red, yellow = (
        np.asarray(cv2.cvtColor(small, cv2.COLOR_RGB2Lab), int).reshape(-1, 3).T
    )
    bins = (_LIGHTNESS_BIN[lightness] * _TINTS + _TINT_BIN[red]) * _TINTS + _TINT_BIN[yellow]
    return count_by_region(bins, _PLACES, COUNT)
