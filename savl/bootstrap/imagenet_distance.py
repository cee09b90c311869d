"""The ImageNet distance: two pictures are close if their visual neighbours are of like categories.

T. Deselaers and V. Ferrari, "Visual and semantic similarity in ImageNet", CVPR 2011. This is the
form that compares category histograms. A bounded pool of stills stands in for all of ImageNet, and
since it holds few of each category, a neighbour also votes for its category's hypernyms.
"""

from collections.abc import Sequence

import numpy as np

from savl.arrays import Floats
from savl.bootstrap.noun_table import nouns
from savl.bootstrap.visual import squared_distances

_VOTE_KEPT_PER_LINK = 0.5
"""How much of a vote for a synset passes to its parent."""

_FEWEST_CATEGORIES = 3
_FEWEST_NEIGHBOURHOODS = 10
"""How many times a neighbourhood must fit into the pool for it to be local."""

_DECIMALS = 5
"""Distances that differ only beyond this are rounding errors, and are made equal."""


def is_meaningful(folders: Sequence[str], neighbours: int) -> bool:
    """Whether a pool is large and varied enough, given the folder of each of its stills."""
    is_large = len(folders) >= _FEWEST_NEIGHBOURHOODS * neighbours
    return is_large and len(set(folders)) >= _FEWEST_CATEGORIES


class LabelledPool:
    """The stills among which a picture's neighbours are found.

    Args:
        keys: What identifies each still.
        folders: Each still's category.
        vectors: Each still's features, shaped (stills, dimensions).
        neighbours: How many of the nearest stills vote.
    """

    def __init__(
        self, keys: Sequence[str], folders: Sequence[str], vectors: Floats, neighbours: int
    ) -> None:
        self._row_of_key = {key: row for row, key in enumerate(keys)}
        self._vectors = vectors
        self._neighbours = neighbours
        categories, self._category_of_row = np.unique(folders, return_inverse=True)
        self._votes = _votes(categories.tolist())

    def histograms(self, vectors: Floats, keys: Sequence[str] = ()) -> Floats:
        """The categories around each of `vectors` (n, dimensions), as rows that sum to one.

        Give the keys of vectors that are stills, so that none is its own neighbour.
        """
        distances = squared_distances(vectors, self._vectors)
        for row, key in enumerate(keys):
            if key in self._row_of_key:
                distances[row, self._row_of_key[key]] = np.inf
        nearest = distances.argsort(axis=1, kind="stable")[:, : self._neighbours]
        return np.stack([self._votes[row].mean(axis=0) for row in self._category_of_row[nearest]])


def histogram_distances(histograms: Floats, other: Floats) -> Floats:
    """The chi-squared distance from each of `histograms` (n, bins) to `other` (bins,)."""
    totals = (histograms + other).clip(min=np.finfo(np.float32).tiny)
    distances: Floats = ((histograms - other) ** 2 / totals).sum(axis=1)
    return distances.round(_DECIMALS)


def _votes(categories: Sequence[str]) -> Floats:
    """How a neighbour of each category shares out its one vote, shaped (categories, bins)."""
    lineages = [nouns().ancestors(name) if name in nouns() else {name: 0} for name in categories]
    bins = {name: column for column, name in enumerate(sorted(set().union(*lineages)))}
    votes = np.zeros((len(categories), len(bins)), np.float32)
    for row, lineage in enumerate(lineages):
        for name, links in lineage.items():
            votes[row, bins[name]] = _VOTE_KEPT_PER_LINK**links
    votes /= votes.sum(axis=1, keepdims=True)
    return votes
