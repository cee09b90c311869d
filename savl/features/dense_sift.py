"""Dense SIFT, as VLFeat defines it with a flat window.

A patch is 4 × 4 cells, and a cell is a histogram of 8 gradient orientations under a triangular
window. Patches lie a whole number of cells apart, so neighbours share cells. Every cell is
therefore pooled once, where VLFeat filters each orientation at every pixel, and a descriptor is a
weighted copy of sixteen of them.

Vedaldi and Fulkerson, "VLFeat: an open and portable library of computer vision algorithms", 2008.
"""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from savl.arrays import Floats, Integers
from savl.compiled import compiled

CELL = 5
"""The side of a cell in pixels, which makes a patch 20 × 20."""
CELLS_ACROSS = 4
ORIENTATIONS = 8
DIMENSIONS = CELLS_ACROSS * CELLS_ACROSS * ORIENTATIONS
BLUR = CELL / 6
MIN_CONTRAST = 0.005
CLAMP = 0.2
BYTE_SCALE = 512
"""Unit-length descriptors are multiplied by this and kept as bytes."""

_SPAN = (CELLS_ACROSS - 1) * CELL + 1
PATCH_CENTRE = _SPAN / 2
"""From a patch's corner to its middle, in pixels."""
_TAPS = cv2.getGaussianKernel(7, BLUR)
_PATCH_ROW = CELLS_ACROSS * ORIENTATIONS
# The angle within an octant, in octants, as an odd polynomial in its tangent; good to 0.002.
_ARCTAN_1, _ARCTAN_3, _ARCTAN_5 = map(np.float32, (1.26733, -0.36757, 0.10102))
_TINY = np.float32(1e-12)


class Patches(NamedTuple):
    """The patches of one picture that have enough contrast to be described."""

    descriptors: NDArray[np.uint8]
    """Shaped (patches, 128): cell row, then cell column, then orientation."""
    corners: Integers
    """Shaped (patches, 2): the pixel row and column on which each top left cell is centred."""


def dense_sift(grey: NDArray[np.uint8], step: int = CELL) -> Patches:
    """Describe a patch every `step` pixels, which must be a multiple of `CELL`.

    >>> stripes = np.tile(np.uint8([0, 0, 0, 255, 255, 255]), (21, 6))
    >>> dense_sift(stripes).descriptors.shape
    (10, 128)
    """
    image = cv2.sepFilter2D(grey, cv2.CV_32F, _TAPS, _TAPS, borderType=cv2.BORDER_REPLICATE)
    return Patches(*_describe(_pool_cells(np.asarray(image)), step // CELL, _WINDOW))


def mirrored(descriptors: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The descriptors of the same patches flipped left to right."""
    cells = descriptors.reshape(-1, CELLS_ACROSS, CELLS_ACROSS, ORIENTATIONS)
    reflected = (ORIENTATIONS // 2 - np.arange(ORIENTATIONS)) % ORIENTATIONS
    return cells[:, :, ::-1, reflected].reshape(descriptors.shape)


def _window() -> Floats:
    """Each cell's weight: the mean over it of a Gaussian two cells wide, centred on the patch."""
    centres = CELL * (np.arange(CELLS_ACROSS) - (CELLS_ACROSS - 1) / 2)
    offsets = centres[:, None] + np.arange(1 - CELL, CELL)
    along = np.exp(-0.5 * (offsets / (2 * CELL)) ** 2).mean(axis=1)
    # Dividing by 255 here measures contrast as if grey levels ran from 0 to 1.
    return np.outer(along, along).repeat(ORIENTATIONS).astype(np.float32) / np.float32(255)


_WINDOW = _window()


@compiled
def _gradients(image: Floats, y: int, magnitude: Floats, angle: Floats) -> None:
    """One row's gradients, with angles from 0 to 8. Differences are one-sided at the border."""
    height, width = image.shape
    above, row, below = image[max(y - 1, 0)], image[y], image[min(y + 1, height - 1)]
    across = angle
    across[0], across[width - 1] = row[1] - row[0], row[width - 1] - row[width - 2]
    left, middle, right = row[:-2], across[1:], row[2:]
    for x in range(width - 2):
        middle[x] = np.float32(0.5) * (right[x] - left[x])
    per_row = np.float32(0.5 if 0 < y < height - 1 else 1)
    for x in range(width):
        dx, dy = across[x], per_row * (below[x] - above[x])
        magnitude[x] = np.sqrt(dx * dx + dy * dy)
        tangent = min(abs(dx), abs(dy)) / (max(abs(dx), abs(dy)) + _TINY)
        squared = tangent * tangent
        turn = tangent * (_ARCTAN_1 + squared * (_ARCTAN_3 + squared * _ARCTAN_5))
        turn = np.float32(2) - turn if abs(dy) > abs(dx) else turn
        turn = np.float32(4) - turn if dx < 0 else turn
        angle[x] = np.float32(8) - turn if dy < 0 else turn


@compiled
def _share_row(magnitude: Floats, angle: Floats, fall: float, upper: Floats, lower: Floats) -> None:
    """Share each gradient between its two nearest orientations and two nearest rows of cells."""
    to_lower = np.float32(fall)
    to_upper = np.float32(1) - to_lower
    for orientation in range(ORIENTATIONS):
        upper_plane, lower_plane = upper[orientation, CELL:], lower[orientation, CELL:]
        for x in range(len(angle)):
            apart = abs(angle[x] - np.float32(orientation))
            apart = min(apart, np.float32(ORIENTATIONS) - apart)
            share = magnitude[x] * max(np.float32(1) - apart, np.float32(0))
            upper_plane[x] += to_upper * share
            lower_plane[x] += to_lower * share


@compiled
def _pool_columns(planes: Floats, cells: Floats) -> None:
    """Finish a row of cells from its orientation planes, which have a cell's margin each side."""
    for orientation in range(ORIENTATIONS):
        plane = planes[orientation]
        plane[:CELL] = plane[CELL]
        plane[-CELL:] = plane[-CELL - 1]
        for column in range(len(cells)):
            total = np.float32(0)
            for tap in range(1, 2 * CELL):
                weight = np.float32(1 - abs(tap - CELL) / CELL)
                total += weight * plane[np.uint64(column * CELL + tap)]
            cells[column, orientation] = total


@compiled
def _pool_cells(image: Floats) -> Floats:
    """The histogram of every cell, shaped (rows, columns, 8). Edge pixels repeat outwards."""
    height, width = image.shape
    rows, columns = (height - 1) // CELL + 1, (width - 1) // CELL + 1
    cells = np.zeros((rows, columns, ORIENTATIONS), np.float32)
    if min(height, width) < _SPAN:
        return cells
    magnitude, angle = np.empty(width, np.float32), np.empty(width, np.float32)
    upper = np.zeros((ORIENTATIONS, width + 2 * CELL), np.float32)
    lower = np.zeros_like(upper)
    for row in range(-1, rows):
        for offset in range(CELL):
            _gradients(image, min(max(row * CELL + offset, 0), height - 1), magnitude, angle)
            _share_row(magnitude, angle, offset / CELL, upper, lower)
        if row >= 0:
            _pool_columns(upper, cells[row])
        upper, lower = lower, upper
        lower.fill(0)
    return cells


@compiled
def _describe(cells: Floats, stride: int, window: Floats) -> tuple[NDArray[np.uint8], Integers]:
    rows = range(0, cells.shape[0] - CELLS_ACROSS + 1, stride)
    columns = range(0, cells.shape[1] - CELLS_ACROSS + 1, stride)
    descriptors = np.empty((len(rows) * len(columns), DIMENSIONS), np.uint8)
    corners = np.empty((len(descriptors), 2), np.int64)
    flat, patch = cells.reshape(-1), np.empty(DIMENSIONS, np.float32)
    kept = 0
    for row in rows:
        for column in columns:
            for down in range(CELLS_ACROSS):
                first = ((row + down) * cells.shape[1] + column) * ORIENTATIONS
                for i in range(_PATCH_ROW):
                    patch[down * _PATCH_ROW + i] = flat[np.uint64(first + i)]
            mass = energy = np.float32(0)
            for i in range(DIMENSIONS):
                patch[i] *= window[i]
                mass += patch[i]
                energy += patch[i] * patch[i]
            if mass < MIN_CONTRAST * _SPAN**2:
                continue
            ceiling, energy = np.float32(CLAMP) * np.sqrt(energy), np.float32(0)
            for i in range(DIMENSIONS):
                patch[i] = min(patch[i], ceiling)
                energy += patch[i] * patch[i]
            scale = np.float32(BYTE_SCALE) / np.sqrt(energy)
            for i in range(DIMENSIONS):
                level = min(patch[i] * scale + np.float32(0.5), np.float32(255))
                descriptors[kept, i] = np.int32(level)
            corners[kept, 0], corners[kept, 1] = row * CELL, column * CELL
            kept += 1
    return descriptors[:kept], corners[:kept]
