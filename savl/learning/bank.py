"""The bank of one-vs-all machines, and the immutable model that it yields."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from savl.arrays import Doubles, Floats
from savl.learning.examples import Example, Label, Syllabus
from savl.learning.kernels import Kernel
from savl.learning.lasvm import solve
from savl.learning.space import Landmarks, Space
from savl.learning.warp import WarpSettings
from savl.settings import Settings

_FOLDS = 5
_HELD_OUT_TOLERANCE = 0.01


class Costs(Settings):
    """The C of an example, by how sure its label is."""

    stated: float = Field(10, gt=0, le=1e6)
    implied: float = Field(3, ge=0, le=1e6)
    weak: float = Field(0.5, ge=0, le=1e6)

    def signed(self, labels: NDArray[np.int8]) -> Doubles:
        table = np.zeros(len(Label))
        table[[Label.YES, Label.NO]] = self.stated, -self.stated
        table[[Label.IMPLIED_NO, Label.WEAK_NO]] = -self.implied, -self.weak
        return table[labels]


class BankSettings(Settings):
    kernel: Kernel = Kernel()
    costs: Costs = Costs()
    warp: WarpSettings | None = None


@dataclass(frozen=True)
class Model:
    categories: tuple[str, ...]
    landmarks: Landmarks
    weights: Floats
    """Shaped (landmarks, categories)."""
    biases: Floats
    """NaN for a category that still lacks positive or negative examples."""

    @property
    def trained(self) -> list[str]:
        known = ~np.isnan(self.biases)
        return [name for name, is_known in zip(self.categories, known, strict=True) if is_known]

    def score(self, frames: Floats) -> Floats:
        """Decision values shaped (frames, categories), NaN where a category is untrained."""
        return self.landmarks.kernel_rows(frames) @ self.weights + self.biases


@dataclass(frozen=True)
class HeldOut:
    """Each frame as scored by machines that were trained without its shot."""

    scores: Doubles
    labels: NDArray[np.int8]
    """Shaped (categories, frames), like the scores."""
    shots: list[str]


class Bank:
    """One LASVM a category, over one kernel matrix.

    `learn` is given the whole syllabus each time and does only the work that its changes call for,
    so tagging, undoing and reopening all arrive at the same model.

    >>> day, night = np.float32([[1, 0], [0, 1]])
    >>> tagged = Example(1, day, {"day": Label.YES}), Example(2, night, {"day": Label.NO})
    >>> model = Bank(BankSettings(), 2, 2).learn(Syllabus(("day",), tagged=tagged))
    >>> (model.score(np.float32([[0.9, 0.1], [0.1, 0.9]])) > 0).tolist()
    [[True], [False]]
    """

    def __init__(self, settings: BankSettings, dimensions: int, warped_dimensions: int) -> None:
        self._settings = settings
        self._dimensions = dimensions, warped_dimensions
        self._space = Space(settings.kernel, settings.warp, (), *self._dimensions)
        self._stills: list[tuple[Hashable, set[str]]] = []
        self._categories: tuple[str, ...] = ()
        self._examples: list[Example] = []
        self._kernel = np.empty((0, 0), np.float32)
        self._labels = np.empty((0, 0), np.int8)
        self._weights = np.empty((0, 0))

    def learn(self, syllabus: Syllabus) -> Model:
        """Converge on `syllabus`, starting from the last solution."""
        examples = self._store(syllabus)
        categories = syllabus.categories
        self._weights = self._carry_weights_over(categories, examples)
        self._categories, self._examples = categories, examples
        labels = [[e.labels.get(name, 0) for e in examples] for name in categories]
        self._labels = np.array(labels, np.int8).reshape(self._weights.shape)
        self._kernel = self._space.kernel_matrix()
        biases = np.full(len(categories), np.nan, np.float32)
        for index, costs in enumerate(self._settings.costs.signed(self._labels)):
            solution = solve(self._kernel, costs, start=self._weights[index])
            self._weights[index], biases[index] = solution or (0, np.nan)
        support = np.flatnonzero(self._weights.any(axis=0))
        weights = self._weights[:, support].T.astype(np.float32)
        return Model(categories, self._space.landmarks(support), weights, biases)

    def landmarks(self, examples: Sequence[Example]) -> Landmarks:
        """Some examples of the last syllabus, as the kernel sees them."""
        rows = {key: row for row, key in enumerate(self._space.keys)}
        return self._space.landmarks(np.array([rows[example.key] for example in examples]))

    def held_out(self) -> HeldOut:
        """Cross-validate the last syllabus by shot. A score is NaN where no machine was left."""
        first_frame = self._space.still_count
        shots = [frame.shot for frame in self._examples[first_frame:]]
        folds = np.unique_inverse(shots).inverse_indices % _FOLDS
        rows = self._space.as_strangers(self._kernel, shots)
        scores = np.full((len(self._categories), len(shots)), np.nan)
        for fold in np.unique(folds):
            held = np.flatnonzero(folds == fold)
            costs, held_rows = self._settings.costs.signed(self._labels), rows[held]
            costs[:, first_frame + held] = 0
            for index, start in enumerate(self._weights):
                solution = solve(
                    self._kernel, costs[index], start=start, tolerance=_HELD_OUT_TOLERANCE
                )
                if solution:
                    weights = solution.weights.astype(np.float32)
                    scores[index, held] = held_rows @ weights + solution.bias
        return HeldOut(scores, self._labels[:, first_frame:], shots)

    def _store(self, syllabus: Syllabus) -> list[Example]:
        """Bring the space up to date, and return its examples in row order."""
        stills = [(still.key, _present(still.labels)) for still in syllabus.stills]
        if stills != self._stills:
            self._stills, settings = stills, self._settings
            self._space = Space(settings.kernel, settings.warp, syllabus.stills, *self._dimensions)
        self._space.hold(syllabus.tagged, syllabus.watched)
        by_key = {e.key: e for e in (*syllabus.stills, *syllabus.tagged, *syllabus.watched)}
        return [by_key[key] for key in self._space.keys]

    def _carry_weights_over(self, categories: tuple[str, ...], examples: list[Example]) -> Doubles:
        # A last row and column of zeros serve whatever is new.
        padded = np.pad(self._weights, (0, 1))
        old_rows = {name: row for row, name in enumerate(self._categories)}
        old_columns = {example.key: column for column, example in enumerate(self._examples)}
        rows = np.array([old_rows.get(name, -1) for name in categories], int)
        columns = np.array([old_columns.get(example.key, -1) for example in examples], int)
        return np.ascontiguousarray(padded[np.ix_(rows, columns)])


def _present(labels: Mapping[str, Label]) -> set[str]:
    return {name for name, label in labels.items() if label == Label.YES}
