"""Measuring a thumbnail's contrast, and making up for the lack of it in log, fog or darkness."""

from typing import NamedTuple

import cv2
import numpy as np

from savl.arrays import Floats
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


def exposure(thumbnail: Thumbnail | Floats) -> Exposure:
    mean, deviation = cv2.meanStdDev(thumbnail[0])
    return Exposure(mean.item(), deviation.item())


def gain_for(contrast: float) -> float:
    """What would bring a low contrast up to an ordinary one, or else 1."""
    return min(_ORDINARY / contrast, _GREATEST_GAIN) if _NONE < contrast < _LOW else 1


def enhanced(one: Thumbnail, other: Thumbnail) -> Enhanced:
    """If both lack contrast, they are rid of grain and then stretched alike."""
    if exposure(one).contrast >= _LOW or exposure(other).contrast >= _LOW:
        return Enhanced(one, other, 1)
    first, second = _smoothed(one), _smoothed(other)
    gain = gain_for(max(exposure(first).contrast, exposure(second).contrast))
    pair = np.empty((2, *one.shape), np.uint8)
    for number, planes in enumerate(zip(first, second, strict=True)):
        offset = _MIDDLE - gain * sum(cv2.mean(plane)[0] for plane in planes) / 2
        for stretched, plane in zip(pair[:, number], planes, strict=True):
            cv2.addWeighted(plane, gain, plane, 0, offset, stretched, cv2.CV_8U)
    return Enhanced(pair[0], pair[1], gain)


def _smoothed(thumbnail: Thumbnail) -> Floats:
    smoothed = np.empty(thumbnail.shape, np.float32)
    for plane, result, side in zip(thumbnail, smoothed, _GRAIN, strict=False):
        cv2.boxFilter(plane, cv2.CV_32F, (side, side), result)
    return smoothed
