"""A 720 × 576 frame to its histogram, beside VLFeat and an exact matrix product. One thread."""

from pathlib import Path

import cv2
import numpy as np

from benchmarks.harness import Result, race
from benchmarks.vlfeat import DenseSift
from savl.arrays import Floats, Integers, Picture
from savl.demo.photographs import PHOTOGRAPHS, photograph
from savl.features.bag_of_words import BagOfWords, BagOfWordsSettings, describe_patches
from savl.features.codebook import SHIPPED, Codebook
from savl.features.dense_sift import BLUR, BYTE_SCALE, CELL, CELLS_ACROSS, MIN_CONTRAST
from savl.media.pictures import read_picture, resize
from savl.pipeline.logbook import cap_threads

WIDTH, HEIGHT = 720, 576
STEP = 10
_FRAMES = 12


def run(data: Path | None) -> list[Result]:
    cap_threads()
    codebook = Codebook.load(SHIPPED)
    ours = BagOfWords(BagOfWordsSettings(longest_side=WIDTH, step=STEP), codebook)
    peer = _Peer(codebook)
    frames = [resize(picture, WIDTH, HEIGHT) for picture in _pictures(data)]
    ours_s, peer_s = race(
        lambda: [ours.describe(frame) for frame in frames],
        lambda: [peer.histogram(frame) for frame in frames],
        rounds=9,
    )
    name = "VLFeat and a matrix product"
    agreement = _agreement(frames, codebook, peer)
    return [Result("sift", name, ours_s / len(frames), peer_s / len(frames), agreement)]


class _Peer:
    def __init__(self, codebook: Codebook) -> None:
        self._sift = DenseSift(WIDTH, HEIGHT, STEP, CELL)
        self._words = codebook.words.astype(np.float32) / BYTE_SCALE
        self._half_squares = np.vecdot(self._words, self._words) / 2

    def describe(self, frame: Picture) -> tuple[Floats, Integers]:
        """Every patch, and which of them have enough contrast."""
        grey = cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY)
        taps = cv2.getGaussianKernel(7, BLUR)
        image = cv2.sepFilter2D(grey, cv2.CV_32F, taps / 255, taps, borderType=cv2.BORDER_REPLICATE)
        descriptors, contrasts = self._sift(np.asarray(image))
        return descriptors, np.flatnonzero(contrasts >= MIN_CONTRAST)

    def nearest(self, descriptors: Floats) -> Integers:
        products = descriptors @ self._words.T
        products -= self._half_squares
        return np.asarray(products.argmax(axis=1))

    def histogram(self, frame: Picture) -> Integers:
        descriptors, kept = self.describe(frame)
        return np.bincount(self.nearest(descriptors[kept]), minlength=len(self._words))


def _agreement(frames: list[Picture], codebook: Codebook, peer: _Peer) -> dict[str, float]:
    columns = (WIDTH - 1 - (CELLS_ACROSS - 1) * CELL) // STEP + 1
    cosines, exact, end_to_end = [], [], []
    for frame in frames:
        patches = describe_patches(frame, STEP)
        mine = np.asarray(patches.descriptors / BYTE_SCALE, np.float32)
        down, across = (patches.corners // STEP).T
        theirs = peer.describe(frame)[0][down * columns + across]
        words = codebook.nearest(patches.descriptors)
        cosines.append(np.vecdot(mine, theirs) / np.linalg.norm(mine, axis=1))
        exact.append(words == peer.nearest(mine))
        end_to_end.append(words == peer.nearest(theirs))
    return {
        "median_cosine": float(np.median(np.concatenate(cosines))),
        "words_as_an_exact_search_percent": 100 * float(np.concatenate(exact).mean()),
        "words_as_the_peer_percent": 100 * float(np.concatenate(end_to_end).mean()),
    }


def _pictures(data: Path | None) -> list[Picture]:
    if data is None:
        return [photograph(name) for name in PHOTOGRAPHS]
    return [read_picture(path) for path in sorted(data.glob("scenes/*/*.jpg"))[:_FRAMES]]
