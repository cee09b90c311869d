import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from savl.errors import SavlError
from savl.features.codebook import SHIPPED, Codebook

SEARCH = """
import sys, numpy as np
from savl.features.codebook import Codebook
case = np.load(sys.argv[1])
print(*Codebook(case["words"]).nearest(case["descriptors"]))
"""


def random_bytes(seed, count):
    """The extremes come first, since that is where 8-bit products saturate."""
    rows = np.random.default_rng(seed).integers(0, 256, (count, 128), np.uint8)
    rows[:1], rows[1:2] = 255, 0
    return rows


def assert_nearest(found, descriptors, words):
    distances = cdist(descriptors, words, "sqeuclidean")
    np.testing.assert_array_equal(distances[np.arange(len(descriptors)), found], distances.min(1))


@pytest.mark.parametrize(("words", "count"), [(1, 3), (31, 4), (32, 5), (33, 0), (1000, 203)])
def test_the_search_is_exact(words, count):
    words, descriptors = random_bytes(0, words), random_bytes(1, count)

    assert_nearest(Codebook(words).nearest(descriptors), descriptors, words)


def test_the_search_is_exact_on_a_processor_without_byte_products(tmp_path):
    words, descriptors = random_bytes(0, 100), random_bytes(1, 203)
    np.savez(tmp_path / "case.npz", words=words, descriptors=descriptors)
    portable = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}

    printed = subprocess.check_output(
        [sys.executable, "-c", SEARCH, tmp_path / "case.npz"], env=os.environ | portable
    )

    assert_nearest(list(map(int, printed.split())), descriptors, words)


def test_a_saved_codebook_loads_unchanged(tmp_path):
    Codebook(random_bytes(0, 7)).save(tmp_path / "mine.words")

    np.testing.assert_array_equal(Codebook.load(tmp_path / "mine.words").words, random_bytes(0, 7))


def test_the_shipped_codebook_has_a_thousand_different_words():
    assert len(np.unique(Codebook.load(SHIPPED).words, axis=0)) == 1000


@pytest.mark.parametrize(
    "write",
    [
        Path.touch,
        lambda path: path.write_text("words"),
        lambda path: path.write_bytes(SHIPPED.read_bytes()[:500]),
        lambda path: np.save(path, np.zeros((4, 128))),
        lambda path: np.save(path, np.zeros((4, 64), np.uint8)),
        lambda path: np.save(path, np.zeros((0, 128), np.uint8)),
    ],
    ids=["empty", "text", "cut short", "not bytes", "too narrow", "no words"],
)
def test_other_files_are_refused(tmp_path, write):
    write(tmp_path / "words.npy")

    with pytest.raises(SavlError, match="is not a codebook"):
        Codebook.load(tmp_path / "words.npy")
