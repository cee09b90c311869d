"""LORETA: gradient steps on a matrix W = A Bᵀ that keep its rank.

A step projects the gradient p xᵀ onto the tangent space of the rank-r matrices and retracts it to
them. With a = A⁺p, b = B⁺x and H = a·b, that is a rank-one change to each factor:

    A += u bᵀ,  u = (3H/8 − 1/2) A a + (1 − H/2) p
    B += v aᵀ,  v = (3H/8 − 1/2) B b + (1 − H/2) x

so the pseudo-inverses follow by Meyer's update, and a step costs O((n + m) r).

Shalit, Weinshall and Chechik, "Online learning in the embedded manifold of low-rank matrices",
2012.
Meyer, "Generalized inversion of modified matrices", 1973.
"""

from typing import NamedTuple

import numpy as np

from savl.arrays import Floats
from savl.compiled import compiled

MAX_REACH = 0.5
"""The limit on |a| |b|. The retraction overshoots beyond it, and loses rank at H = −1.46."""
_MAX_DRIFT = 1e-4


class LowRank(NamedTuple):
    """The matrix leftᵀ right, from factors shaped (rank, n) and (rank, m)."""

    left: Floats
    right: Floats

    def apply(self, vectors: Floats) -> Floats:
        """The matrix times each row of `vectors`, or times one vector."""
        return (vectors @ self.right.T) @ self.left


class Factor:
    """A tall matrix and its pseudo-inverse, both stored (rank, length) so that rows are long."""

    def __init__(self, transposed: Floats) -> None:
        self.transposed = np.array(transposed, np.float32, order="C")
        self.inverse = self._invert()

    def add(self, column: Floats, row: Floats) -> None:
        """Add the outer product of `column` and `row` to the matrix."""
        _add_outer(self.transposed, self.inverse, column, row)

    def correct_drift(self) -> None:
        """Invert afresh if rounding has built up in the pseudo-inverse."""
        probe = np.ones(len(self.transposed), np.float32)
        if np.abs(self.inverse @ (probe @ self.transposed) - probe).max() > _MAX_DRIFT:
            self.inverse = self._invert()

    def _invert(self) -> Floats:
        exact = self.transposed.astype(np.float64)
        return np.linalg.solve(exact @ exact.T, exact).astype(np.float32, order="C")


class Loreta:
    """W = A Bᵀ, which takes video vectors (B's side) to stills vectors (A's side).

    >>> warp = Loreta(np.eye(2, 3), np.eye(2, 4))
    >>> frame, still = np.float32([1, 0, 0, 0]), np.float32([0, 0, 1])
    >>> change = warp.step(0.25 * still, frame)
    >>> warp.matrix.apply(frame).tolist()
    [1.0, 0.0, 0.25]
    """

    def __init__(self, stills_basis: Floats, video_basis: Floats) -> None:
        self.stills = Factor(stills_basis)
        self.video = Factor(video_basis)

    @property
    def matrix(self) -> LowRank:
        """A view of W, which later steps change."""
        return LowRank(self.stills.transposed, self.video.transposed)

    def step(self, p: Floats, x: Floats) -> LowRank:
        """Move W along p xᵀ, where p includes the step size. Returns the change, of rank two."""
        a, b = self.stills.inverse @ p, self.video.inverse @ x
        reach = float(np.linalg.norm(a) * np.linalg.norm(b))
        if reach > MAX_REACH:
            p, a = p * (MAX_REACH / reach), a * (MAX_REACH / reach)
        h = float(a @ b)
        projected_p, projected_x = a @ self.stills.transposed, b @ self.video.transposed
        u = (3 * h / 8 - 1 / 2) * projected_p + (1 - h / 2) * p
        v = (3 * h / 8 - 1 / 2) * projected_x + (1 - h / 2) * x
        self.stills.add(u, b)
        self.video.add(v, a)
        return LowRank(np.stack([u, projected_p + h * u]), np.stack([projected_x, v]))


@compiled
def _dot(left: Floats, right: Floats) -> np.float32:
    total = np.float32(0)
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@compiled
def _add_outer(transposed: Floats, inverse: Floats, u: Floats, b: Floats) -> None:
    """A += u bᵀ and Meyer's update of A⁺, fused so that each matrix is swept only twice.

    e = A⁺u,  w = u − A e,  h = A⁺ᵀb,  t = A⁺h,  k = 1 + b·e,  s = k² + |w|²|h|²
    A⁺ += (t (k w − |w|² h)ᵀ − e (|h|² w + k h)ᵀ) / s
    """
    e, w, h = np.empty_like(b), u.copy(), np.zeros_like(u)
    for r in range(len(b)):
        column, row = transposed[r], inverse[r]
        e_r, b_r = _dot(row, u), b[r]
        e[r] = e_r
        for i in range(len(u)):
            h[i] += b_r * row[i]
        for i in range(len(u)):
            w[i] -= e_r * column[i]
            column[i] += b_r * u[i]
    k, ww, hh = np.float32(1) + _dot(b, e), _dot(w, w), _dot(h, h)
    s = k * k + ww * hh
    with_t, with_e = (k * w - ww * h) / s, (hh * w + k * h) / s
    for r in range(len(b)):
        row = inverse[r]
        t_r, e_r = _dot(row, h), e[r]
        for i in range(len(u)):
            row[i] += t_r * with_t[i] - e_r * with_e[i]
