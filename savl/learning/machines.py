"""One-vs-all machines over one kernel, which every edit leaves a short way from their optimum.

Each of Yeh and Darrell's edits is a change to the machines, the kernel or the costs, then `solve`:

    add an example, or modify its features   `modifying`
    remove or relabel one, or reweigh it     its cost becomes zero, or changes
    modify them all                          `use`
    add or remove a category                 `arrange`, with the above for its examples
    split or merge                           `arrange` clones a machine, whose costs then change

Yeh and Darrell, "Dynamic visual category learning", 2008.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from savl.arrays import Doubles, Integers
from savl.learning.kernel_rows import KernelRows
from savl.learning.lasvm import TOLERANCE, Machine, converge

_ROWS_AT_ONCE = 256


class Machines:
    """Arrays are shaped (machines, examples). `converge` says what costs, offsets and biased are.

    >>> points = np.float32([[-1], [1], [3]])
    >>> machines = Machines(KernelRows(points @ points.T), count=1)
    >>> machines.solve(np.array([[-9.0, 9.0, 9.0]]))
    >>> machines.solve(np.array([[-9.0, -9.0, 9.0]]))
    >>> machines.scores().round(2).tolist()
    [[-3.0, -1.0, 1.0]]
    """

    def __init__(self, kernel: KernelRows, count: int = 0, *, biased: bool = True) -> None:
        self.kernel = kernel
        self.biased = biased
        self.weights = np.zeros((count, kernel.size))
        self.biases = np.full(count, np.nan)
        self._sums = np.zeros((count, kernel.size))

    def scores(self) -> Doubles:
        """The decision values of the examples, without their offsets."""
        scores: Doubles = self._sums + self.biases[:, None]
        return scores

    def solve(
        self, costs: Doubles, offsets: Doubles | None = None, tolerance: float = TOLERANCE
    ) -> None:
        for row, state in enumerate(zip(self.weights, self._sums, strict=True)):
            self.biases[row] = converge(
                self.kernel,
                Machine(*state),
                costs[row],
                0 if offsets is None else offsets[row],
                biased=self.biased,
                tolerance=tolerance,
            )

    def arrange(self, origins: Sequence[int | None]) -> Machines:
        """Other machines over the same kernel, each a clone of one of these or, for None, blank."""
        arranged = Machines(self.kernel, len(origins), biased=self.biased)
        for row, origin in enumerate(origins):
            if origin is not None:
                arranged.weights[row] = self.weights[origin]
                arranged._sums[row] = self._sums[origin]
        return arranged

    @contextmanager
    def modifying(self, examples: Integers) -> Iterator[None]:
        """Follow the kernel while the block changes its values for `examples`, or adds them.

        This is the direct kernel update: weights stay, and only their effect is corrected.
        """
        known = examples[examples < self.kernel.size]
        self._account_for(known, -1)
        yield
        self._grow()
        self._account_for(known, 1)
        if self.weights.any():
            for first in range(0, len(examples), _ROWS_AT_ONCE):
                batch = examples[first : first + _ROWS_AT_ONCE]
                rows = self.kernel.between(batch, np.arange(self.kernel.size))
                self._sums[:, batch] = self.weights @ rows.T

    def use(self, kernel: KernelRows) -> None:
        """Keep the weights under another kernel, which may have more examples at its end."""
        self.kernel = kernel
        self._grow()
        self._sums[:] = 0
        self._account_for(np.arange(kernel.size), 1)

    def _account_for(self, examples: Integers, sign: int) -> None:
        support = examples[self.weights[:, examples].any(axis=0)]
        self.kernel.accumulate(support, sign * self.weights[:, support], self._sums)

    def _grow(self) -> None:
        if added := self.kernel.size - self.weights.shape[1]:
            self.weights = np.pad(self.weights, ((0, 0), (0, added)))
            self._sums = np.pad(self._sums, ((0, 0), (0, added)))
