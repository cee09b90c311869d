"""The bank of one-vs-all machines."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from savl.arrays import Doubles, Floats
from savl.learning import prior
from savl.learning.examples import Example, Label, Syllabus
from savl.learning.kernels import Kernel
from savl.learning.lasvm import TOLERANCE, Solution, solve
from savl.learning.model import Model
from savl.learning.space import Landmarks, Shape, Space
from savl.learning.warp import WarpSettings
from savl.settings import Settings

_FOLDS = 5
_HELD_OUT_TOLERANCE = 0.01
_MAX_COST = 1e4


class Costs(Settings):
    """The C of an example, by how sure its label is."""

    stated: float = Field(10, gt=0, le=_MAX_COST)
    implied: float = Field(3, ge=0, le=_MAX_COST)
    weak: float = Field(0.5, ge=0, le=_MAX_COST)
    tacit: float = Field(0, ge=0, le=_MAX_COST)
    """Of an automatic entry that was watched and left standing."""
    stills: float = Field(10, gt=0, le=_MAX_COST)
    """No still costs more than this."""

    def signed(self, labels: NDArray[np.int8]) -> Doubles:
        table = np.zeros(len(Label))
        table[[Label.YES, Label.LEFT_STANDING]] = self.stated, self.tacit
        table[[Label.NO, Label.IMPLIED_NO, Label.WEAK_NO]] = -self.stated, -self.implied, -self.weak
        return table[labels]


class BankSettings(Settings):
    kernel: Kernel = Kernel()
    costs: Costs = Costs()
    warp: WarpSettings | None = None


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
    >>> model = Bank(BankSettings(), Shape(2, 2)).learn(Syllabus(("day",), tagged=tagged))
    >>> (model.score(np.float32([[0.9, 0.1], [0.1, 0.9]])) > 0).tolist()
    [[True], [False]]
    """

    def __init__(self, settings: BankSettings, shape: Shape) -> None:
        self._settings = settings
        self._shape = shape
        self._space = Space(settings.kernel, settings.warp, (), shape)
        self._syllabus = Syllabus(())
        self._examples: list[Example] = []
        self._prior_scores: dict[Hashable, Floats] = {}
        self._kernel = np.empty((0, 0), np.float32)
        self._corrections: prior.Corrections | None = None
        # These are shaped (categories, examples).
        self._labels = np.empty((0, 0), np.int8)
        self._offsets = self._weights = np.empty((0, 0))

    def learn(self, syllabus: Syllabus) -> Model:
        """Converge on `syllabus`, starting from the last solution."""
        examples, categories = self._store(syllabus), syllabus.categories
        self._weights = self._carry_weights_over(categories, examples)
        if syllabus.prior is not self._syllabus.prior:
            self._prior_scores.clear()
        self._syllabus, self._examples = syllabus, examples
        labels = [[e.labels.get(name, 0) for e in examples] for name in categories]
        self._labels = np.array(labels, np.int8).reshape(self._weights.shape)
        self._kernel = self._space.kernel_matrix()
        trusts = self._take_in_prior()
        biases = np.full(len(categories), np.nan, np.float32)
        for index, costs in enumerate(self._costs()):
            self._weights[index], biases[index] = self._solve(index, costs, TOLERANCE) or (
                0,
                np.nan,
            )
        support = np.flatnonzero(self._weights.any(axis=0))
        weights = self._weights[:, support].T.astype(np.float32)
        landmarks = self._space.landmarks(support)
        return Model(categories, landmarks, weights, biases, syllabus.prior, trusts)

    def landmarks(self, examples: Sequence[Example]) -> Landmarks:
        """Some examples of the last syllabus, as the kernel sees them."""
        rows = {key: row for row, key in enumerate(self._space.keys)}
        return self._space.landmarks(np.array([rows[example.key] for example in examples]))

    def held_out(self) -> HeldOut:
        """Cross-validate the last syllabus by shot. A score is NaN where no machine was left."""
        frames = slice(self._space.still_count, None)
        shots = [frame.shot for frame in self._examples[frames]]
        folds = np.unique_inverse(shots).inverse_indices % _FOLDS
        rows = self._space.as_strangers(self._kernel, shots)
        scores = self._offsets[:, frames].copy()
        for fold in np.unique(folds):
            held = folds == fold
            costs, held_rows = self._costs(), rows[held]
            costs[:, frames][:, held] = 0
            for index, fold_costs in enumerate(costs):
                solution = self._solve(index, fold_costs, _HELD_OUT_TOLERANCE)
                weights, bias = solution or (fold_costs, np.nan)
                scores[index, held] += held_rows @ weights.astype(np.float32) + bias
        return HeldOut(scores, self._labels[:, frames], shots)

    def _solve(self, index: int, costs: Doubles, tolerance: float) -> Solution | None:
        start = self._weights[index]
        if self._corrections:
            return self._corrections.solve(costs, self._offsets[index], start, tolerance)
        return solve(self._kernel, costs, start=start, tolerance=tolerance)

    def _costs(self) -> Doubles:
        costs, limit = self._settings.costs.signed(self._labels), self._settings.costs.stills
        of_stills = costs[:, : self._space.still_count]
        of_stills.clip(-limit, limit, out=of_stills)
        return costs

    def _take_in_prior(self) -> Doubles:
        """Set the offsets, and return how far the prior is trusted for each category."""
        self._offsets, self._corrections = np.zeros(self._labels.shape), None
        if self._syllabus.prior is None:
            return np.zeros(len(self._labels))
        if new := [example for example in self._examples if example.key not in self._prior_scores]:
            rows = self._syllabus.prior.score(np.stack([example.vector for example in new]))
            self._prior_scores.update(zip((example.key for example in new), rows, strict=True))
        scores = np.array([self._prior_scores[example.key] for example in self._examples])
        scores, frames = scores.reshape(self._labels.T.shape), slice(self._space.still_count, None)
        trusts = prior.trust(scores[frames].T, self._labels[:, frames])
        self._offsets = prior.offsets(scores, trusts).T
        for domain in slice(frames.start), frames:
            labels, offsets = self._labels[:, domain], self._offsets[:, domain]
            labels[:] = prior.with_benefit_of_doubt(labels, offsets)
        self._corrections = prior.Corrections(self._kernel, self._settings.kernel.unrelated)
        return trusts

    def _store(self, syllabus: Syllabus) -> list[Example]:
        """Bring the space up to date, and return its examples in row order."""
        if _pictured(syllabus.stills) != _pictured(self._syllabus.stills):
            settings = self._settings
            self._space = Space(settings.kernel, settings.warp, syllabus.stills, self._shape)
        self._space.hold(syllabus.tagged, syllabus.watched)
        by_key = {e.key: e for e in (*syllabus.stills, *syllabus.tagged, *syllabus.watched)}
        return [by_key[key] for key in self._space.keys]

    def _carry_weights_over(self, categories: tuple[str, ...], examples: list[Example]) -> Doubles:
        # A last row and column of zeros serve whatever is new.
        padded = np.pad(self._weights, (0, 1))
        old_rows = {name: row for row, name in enumerate(self._syllabus.categories)}
        old_columns = {example.key: column for column, example in enumerate(self._examples)}
        rows = np.array([old_rows.get(name, -1) for name in categories], int)
        columns = np.array([old_columns.get(example.key, -1) for example in examples], int)
        return np.ascontiguousarray(padded[np.ix_(rows, columns)])


def _pictured(stills: Sequence[Example]) -> list[tuple[Hashable, set[str]]]:
    """The stills' order and what each shows, which is all that the space depends on."""
    yes = Label.YES
    return [(s.key, {name for name, label in s.labels.items() if label == yes}) for s in stills]
