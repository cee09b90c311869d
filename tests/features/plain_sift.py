"""Dense SIFT written for clarity: whole orientation planes, exact angles and double precision."""

import numpy as np
from scipy.ndimage import correlate1d, gaussian_filter

CELL, CELLS, ORIENTATIONS = 5, 4, 8
MIN_CONTRAST = 0.005


def plain_sift(grey, step=CELL):
    """Each patch's unit descriptor and its contrast, by the pixel its first cell is centred on."""
    planes, weights = _pooled_planes(grey / 255), _cell_weights()
    span = (CELLS - 1) * CELL + 1
    patches = {}
    for top in range(0, grey.shape[0] - span + 1, step):
        for left in range(0, grey.shape[1] - span + 1, step):
            raw = (planes[top : top + span : CELL, left : left + span : CELL] * weights).ravel()
            patches[top, left] = _unit(np.minimum(_unit(raw), 0.2)), raw.sum() / span**2
    return patches


def _pooled_planes(image):
    down, across = np.gradient(gaussian_filter(image, CELL / 6, mode="nearest"))
    angle = np.arctan2(down, across) / (2 * np.pi) * ORIENTATIONS
    half = ORIENTATIONS / 2
    apart = np.abs((angle[..., None] - np.arange(ORIENTATIONS) + half) % ORIENTATIONS - half)
    planes = np.hypot(down, across)[..., None] * np.maximum(1 - apart, 0)
    triangle = 1 - np.abs(np.arange(1 - CELL, CELL)) / CELL
    for axis in 0, 1:
        planes = correlate1d(planes, triangle, axis, mode="nearest")
    return planes


def _cell_weights():
    pixels = np.arange(1 - CELL, CELL)
    along = [
        np.exp(-0.5 * ((CELL * (cell - (CELLS - 1) / 2) + pixels) / (2 * CELL)) ** 2).mean()
        for cell in range(CELLS)
    ]
    return np.outer(along, along)[..., None]


def _unit(vector):
    return vector / (np.linalg.norm(vector) or 1)
