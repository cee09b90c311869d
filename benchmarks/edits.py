"""Each edit to 101 categories of 3,000 examples, beside retraining with scikit-learn. One thread.

Both sides read one precomputed spatial pyramid kernel. Ours is the mean of many edits in a row,
through the kernel cache. The peer fits an SVC for each category, once for each kind of edit.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import sklearn
from sklearn.svm import SVC

from benchmarks.footage import cropped
from benchmarks.harness import Result, seconds
from savl.arrays import Floats, Integers
from savl.demo.photographs import PHOTOGRAPHS, photograph
from savl.evaluation.dynamic.corpus import intersections, read_corpus
from savl.evaluation.dynamic.methods import COST, one_vs_all
from savl.learning.kernel_cache import KernelCache
from savl.learning.machines import Machines
from savl.pipeline.logbook import cap_threads
from savl.progress import unwatched
from savl.recognisers import load_recogniser

CATEGORIES, EXAMPLES = 101, 3000
_ROUNDS = 20
_REMOVED = -1


class _Collection:
    """Examples come in the order of the kernel's rows, and each has one label."""

    def __init__(self, kernel: Floats, labels: Integers, count: int) -> None:
        self._kernel, self._labels, self._count = kernel, labels.copy(), count
        self._categories = np.unique(labels[:count])
        self._cache = KernelCache(lambda rows, columns: kernel[np.ix_(rows, columns)], count)
        self._machines = Machines(self._cache, len(self._categories))
        self._solve()

    def add_examples(self, count: int) -> None:
        newcomers = np.arange(self._count, self._count + count)
        with self._machines.modifying(newcomers):
            self._count += count
            self._cache.refresh(newcomers, self._count)
        self._solve()

    def remove_example(self, example: int) -> None:
        self._labels[example] = _REMOVED
        self._solve()

    def add_category(self, category: int) -> None:
        self._arrange([*self._categories, category], [*self._categories, None])
        self.add_examples(int((self._labels == category).sum()))

    def remove_category(self, category: int) -> None:
        self._labels[self._labels == category] = _REMOVED
        kept = list(self._categories[self._categories != category])
        self._arrange(kept, kept)
        self._solve()

    def split(self, category: int) -> None:
        part = int(self._labels.max()) + 1
        self._labels[np.flatnonzero(self._labels == category)[::2]] = part
        self._arrange([*self._categories, part], [*self._categories, category])
        self._solve()

    def merge(self, category: int, other: int) -> None:
        self._labels[self._labels == other] = category
        self.remove_category(other)

    def retrain(self) -> tuple[float, float]:
        """The peer's seconds, and how far its decision values are from ours."""
        used = np.flatnonzero(self._labels[: self._count] != _REMOVED)
        kernel = self._kernel[np.ix_(used, used)].astype(np.float64)
        peers = [SVC(kernel="precomputed", C=COST) for _ in self._categories]
        pairs = list(zip(peers, self._labels[used] == self._categories[:, None], strict=True))
        with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
            taken = seconds(lambda: [peer.fit(kernel, truth) for peer, truth in pairs])
            expected = np.array([peer.decision_function(kernel) for peer in peers])
        return taken, float(np.abs(self._machines.scores()[:, used] - expected).max())

    def _arrange(self, categories: list[int], origins: list[int | None] | list[int]) -> None:
        rows = {category: row for row, category in enumerate(self._categories)}
        self._machines = self._machines.arrange([rows.get(origin) for origin in origins])
        self._categories = np.array(categories)

    def _solve(self) -> None:
        labels = self._labels[: self._count]
        self._machines.solve(one_vs_all(labels, self._categories) * (labels != _REMOVED))


def run(data: Path | None) -> list[Result]:
    cap_threads()
    kernel, labels = _real(data) if data else _made_up()
    random = np.random.default_rng(0)
    times: dict[str, list[float]] = {}
    peer: dict[str, tuple[float, float]] = {}
    for last, *others in (random.permutation(labels.max() + 1) for _ in range(_ROUNDS // 4)):
        order = random.permutation(len(labels))
        order = order[np.argsort(labels[order] == last, kind="stable")]
        ready = int((labels != last).sum()) - _ROUNDS
        collection = _Collection(kernel[np.ix_(order, order)], labels[order], ready)
        for name, edits in _edits(collection, last, others):
            times.setdefault(name, []).extend(map(seconds, edits))
            peer[name] = peer.get(name) or collection.retrain()
    return [
        Result(
            f"edits ({name})",
            "retraining with scikit-learn's SVC",
            float(np.mean(ours)),
            peer[name][0],
            {"greatest_disagreement": peer[name][1]},
        )
        for name, ours in times.items()
    ]


def _edits(
    collection: _Collection, last: int, others: list[int]
) -> Iterator[tuple[str, list[Callable[[], None]]]]:
    yield "add an example", [partial(collection.add_examples, 1)] * _ROUNDS
    yield "add a category", [partial(collection.add_category, last)]
    yield "remove an example", [partial(collection.remove_example, k) for k in range(_ROUNDS)]
    yield "split a category", [partial(collection.split, others[0])]
    yield "merge two categories", [partial(collection.merge, others[1], others[2])]
    yield "remove a category", [partial(collection.remove_category, others[3])]


def _real(data: Path) -> tuple[Floats, Integers]:
    corpus = read_corpus(data / "caltech101", unwatched)
    return corpus.spatial, corpus.labels


def _made_up() -> tuple[Floats, Integers]:
    """Each category is random crops of one part of a photograph."""
    extractor, random = load_recogniser("pyramid").extractor, np.random.default_rng(0)
    photographs = list(map(photograph, PHOTOGRAPHS))
    parts = [cropped(photographs[k % len(photographs)], 0.5, random) for k in range(CATEGORIES)]
    labels = np.arange(EXAMPLES) % CATEGORIES
    vectors = np.stack([extractor.describe(cropped(parts[k], 0.5, random)) for k in labels])
    return intersections(vectors[:, : -extractor.shape_dimensions]), labels
