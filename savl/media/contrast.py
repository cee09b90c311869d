"""Measuring a thumbnail's contrast, and making up for the lack of it in log, fog or darkness."""

from typing import NamedTuple

import cv2
import numpy as np

from savl.media.frame import Thumbnail

_ORDINARY, _LOW, _NONE = 32, 12, 1
"""Contrasts. With none, there is only noise to bring out."""
_GREATEST_GAIN = 8
_MIDDLE = 128
_GRAIN = (3, 7, 7)
"""The pixels across which each plane is averaged. Colour is noisier, and has less detail."""


class Exposure(NamedTuple):
    """The mean and the standard deviation of brightness."""

    brightness: float
    contrast: float


class Enhanced(NamedTuple):
    """Two thumbnails, and how many times their differences have been magnified."""

    one: Thumbnail
    other: Thumbnail
    gain: float


def exposure(thumbnail: Thumbnail) -> Exposure:
    mean, deviation = cv2.meanStdDev(thumbnail[0])
    return Exposure(mean.item(), deviation.item())


def gain_for(contrast: float) -> float:
    """What would bring a low contrast up to an ordinary one, or else 1."""
    return min(_ORDINARY / contrast, _GREATEST_GAIN) if _NONE < contrast < _LOW else 1


def enhanced(one: Thumbnail, other: Thumbnail) -> Enhanced:
    """If both lack contrast, they are rid of grain and then stretched alike."""
    if exposure(one).contrast >= _LOW or exposure(other).contrast >= _LOW:
        return Enhanced(one, other, 1)
    pair = np.array([one, other], np.float32)
    for planes in pair:
        for plane, side in zip(planes, _GRAIN, strict=False):
            cv2.blur(plane, (side, side), plane)
    pair -= pair.mean(axis=(0, 2, 3), keepdims=True)
    gain = gain_for(float(pair[:, 0].std(axis=(1, 2)).max()))
    one, other = np.rint(pair * gain + _MIDDLE).clip(0, 255).astype(np.uint8)
    return Enhanced(one, other, gain)
