"""A picture as a histogram of dense SIFT words, optionally with their layout and its colours."""

import hashlib
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from savl.arrays import Floats, Picture
from savl.features.codebook import Codebook
from savl.features.dense_sift import CELL, CELLS_ACROSS, Patches, dense_sift
from savl.settings import Settings

BANDS = 3
"""Horizontal bands, because what is up and what is down survives a pan."""
HUE_SATURATION_VALUE_BINS = (8, 4, 4)
_COLOUR_SIDE = 16 * BANDS
_PATCH_CENTRE = (CELLS_ACROSS - 1) * CELL // 2


class BagOfWordsSettings(Settings):
    kind: Literal["words"] = "words"
    longest_side: int = Field(320, ge=32, le=2048)
    step: int = Field(CELL, ge=CELL, le=20 * CELL, multiple_of=CELL)
    layout_weight: float = Field(0, ge=0)
    colour_weight: float = Field(0, ge=0)


class BagOfWords:
    """An `Extractor` whose vector is the word histogram, then the bands, then the colours.

    Each part is the square root of a normalised histogram, so that an inner product is the
    Hellinger kernel. Parts have squared lengths in the ratio 1 : layout weight : colour weight.
    """

    def __init__(self, settings: BagOfWordsSettings, codebook: Codebook) -> None:
        self.settings = settings
        self.codebook = codebook
        self.longest_side = settings.longest_side
        self.warped_dimensions = words = len(codebook.words)
        colours = int(np.prod(HUE_SATURATION_VALUE_BINS))
        self.dimensions = words + BANDS * (
            words * bool(settings.layout_weight) + colours * bool(settings.colour_weight)
        )
        identity = settings.model_dump_json().encode() + codebook.words.tobytes()
        self.fingerprint = f"words-{hashlib.sha256(identity).hexdigest()[:16]}"

    def describe(self, picture: Picture) -> Floats:
        picture = at_working_size(picture, self.longest_side)
        patches = describe_patches(picture, self.settings.step)
        bands = self._count_words(patches, height=len(picture))
        parts = [(1.0, bands.sum(axis=0))]
        if self.settings.layout_weight:
            parts.append((self.settings.layout_weight, bands.ravel()))
        if self.settings.colour_weight:
            parts.append((self.settings.colour_weight, _count_colours(picture)))
        total = sum(weight for weight, _ in parts)
        # A blank picture has no words at all.
        shares = [counts * (weight / total / max(counts.sum(), 1)) for weight, counts in parts]
        vector: Floats = np.sqrt(np.concatenate(shares)).astype(np.float16).astype(np.float32)
        return vector

    def _count_words(self, patches: Patches, height: int) -> Floats:
        words = len(self.codebook.words)
        bands = (patches.corners[:, 0] + _PATCH_CENTRE) * BANDS // height
        bins = bands * words + self.codebook.nearest(patches.descriptors)
        return np.bincount(bins, minlength=BANDS * words).astype(np.float32).reshape(BANDS, words)


def at_working_size(picture: Picture, longest_side: int) -> Picture:
    """Stills and frames are brought to one size, so that a patch covers as much of either."""
    height, width = picture.shape[:2]
    scale = longest_side / max(height, width)
    if scale == 1:
        return picture
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    interpolation = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(picture, size, interpolation=interpolation))


def describe_patches(picture: Picture, step: int = CELL) -> Patches:
    grey: NDArray[np.uint8] = np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY))
    return dense_sift(grey, step)


def _count_colours(picture: Picture) -> Floats:
    small = cv2.resize(picture, (_COLOUR_SIDE, _COLOUR_SIDE), interpolation=cv2.INTER_AREA)
    bands = np.split(cv2.cvtColor(small, cv2.COLOR_RGB2HSV_FULL), BANDS)
    counts = [
        cv2.calcHist([band], [0, 1, 2], None, HUE_SATURATION_VALUE_BINS, [0, 256] * 3)
        for band in bands
    ]
    return np.asarray(counts, np.float32).ravel()
