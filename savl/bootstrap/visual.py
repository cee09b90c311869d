"""Plain Euclidean geometry of feature vectors."""

import numpy as np

from savl.arrays import Floats


def squared_distances(these: Floats, those: Floats) -> Floats:
    """From each of `these` (n, d) to each of `those` (m, d), shaped (n, m)."""
    distances: Floats = np.vecdot(these, these)[:, None] + np.vecdot(those, those)
    distances -= 2 * (these @ those.T)
    return distances.clip(min=0)


def representatives(vectors: Floats, count: int) -> list[int]:
    """The rows that best stand for all of `vectors` (n, d), most telling first.

    This is greedy facility location: each pick adds the most to how well every row is resembled by
    some pick. Dense regions therefore come first, and a near-duplicate of a pick comes last.

    >>> representatives(np.array([[0], [0], [0], [5], [5]], np.float32), 2)
    [0, 3]
    """
    distances = squared_distances(vectors, vectors)
    resemblance = np.exp(-distances / (distances.mean() or 1))
    covered = np.zeros(len(vectors), np.float32)
    picks: list[int] = []
    for _ in range(min(count, len(vectors))):
        gains = (resemblance - covered).clip(min=0).sum(axis=1)
        gains[picks] = -np.inf
        picks.append(int(gains.argmax()))
        covered = np.maximum(covered, resemblance[picks[-1]])
    return picks
