import numpy as np
import pytest
from numpy.linalg import norm, pinv

from savl.learning.loreta import MAX_REACH, Loreta

# The sides differ so that swapping them cannot go unnoticed.
STILLS, VIDEO, RANK = 13, 9, 4


@pytest.fixture(params=range(3))
def random(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def warp(random):
    return Loreta(random.normal(size=(RANK, STILLS)), random.normal(size=(RANK, VIDEO)))


def dense(matrix):
    return matrix.left.T.astype(float) @ matrix.right


def gradient(random, size):
    return np.float32(size * random.normal(size=STILLS)), np.float32(random.normal(size=VIDEO))


def retraction(w, z):
    """Shalit, Weinshall and Chechik's second-order retraction of Z's tangent part at W."""
    inverse = pinv(w, rtol=1e-5)
    columns, rows = w @ inverse, inverse @ w
    within = columns @ z @ rows
    left, right = z @ rows - within, columns @ z - within
    common = w + within / 2 - within @ inverse @ within / 8
    v1 = common + left - left @ inverse @ within / 2
    v2 = common + right - within @ inverse @ right / 2
    return v1 @ inverse @ v2


def test_a_step_equals_the_dense_retraction(warp, random):
    before, (p, x) = dense(warp.matrix), gradient(random, 0.3)

    warp.step(p, x)

    np.testing.assert_allclose(dense(warp.matrix), retraction(before, np.outer(p, x)), atol=1e-5)


def test_a_step_that_is_too_long_is_shortened(warp, random):
    before, (p, x) = dense(warp.matrix), gradient(random, 1000)
    reach = norm(pinv(warp.matrix.left.T) @ p) * norm(pinv(warp.matrix.right.T) @ x)

    warp.step(p, x)

    expected = retraction(before, np.outer(p, x) * MAX_REACH / reach)
    np.testing.assert_allclose(dense(warp.matrix), expected, atol=1e-4)


@pytest.mark.parametrize("size", [0, 0.3, 1000])
def test_a_step_returns_its_change(warp, random, size):
    before = dense(warp.matrix)

    change = warp.step(*gradient(random, size))

    np.testing.assert_allclose(dense(change), dense(warp.matrix) - before, atol=1e-5)


def test_the_pseudo_inverses_stay_right(warp, random):
    for _ in range(500):
        warp.step(*gradient(random, 0.1))

    for factor in warp.stills, warp.video:
        np.testing.assert_allclose(factor.inverse, pinv(factor.transposed.T), atol=1e-4)


def test_drift_is_corrected(warp):
    warp.video.inverse += 0.01

    warp.video.correct_drift()

    np.testing.assert_allclose(warp.video.inverse, pinv(warp.video.transposed.T), atol=1e-5)
