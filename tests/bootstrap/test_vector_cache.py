"""Vectors are computed once, and a bad cache costs only time."""

import os

import numpy as np
import pytest

from savl.bootstrap.vector_cache import VectorCache

VECTOR = (0.1, 0.7)
ROUNDED = np.array(VECTOR, np.float16).tolist()


@pytest.fixture
def picture(shelf):
    shelf.add("dog", [VECTOR])
    return shelf.root / "dog" / "0.JPEG"


def vector_on_a_new_run(shelf, picture):
    return VectorCache(shelf.cache, shelf.describe).vector(picture)


def test_fresh_and_cached_vectors_are_rounded_alike(shelf, picture):
    fresh, cached = vector_on_a_new_run(shelf, picture), vector_on_a_new_run(shelf, picture)
    assert fresh.tolist() == cached.tolist() == ROUNDED
    assert fresh.dtype == cached.dtype == np.float32
    assert shelf.described == [picture]
    assert sorted(shelf.root.rglob("*")) == [picture.parent, picture]


def test_a_changed_picture_is_described_again(shelf, picture):
    vector_on_a_new_run(shelf, picture)
    picture.write_text("0.5 1.0")
    os.utime(picture, (0, 0))
    assert vector_on_a_new_run(shelf, picture).tolist() == [0.5, 1]


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda content: content[:-2], lambda content: content[:-2] + bytes(2)],
    ids=["emptied", "cut short", "overwritten"],
)
def test_a_damaged_entry_is_rebuilt(shelf, picture, damage):
    vector_on_a_new_run(shelf, picture)
    [entry] = shelf.cache.glob("*/*")
    sound = entry.read_bytes()
    entry.write_bytes(damage(sound))
    assert vector_on_a_new_run(shelf, picture).tolist() == ROUNDED
    assert entry.read_bytes() == sound


def test_an_unwritable_cache_still_remembers_within_a_run(shelf, picture):
    shelf.cache.write_text("a file in the folder's way")
    cache = VectorCache(shelf.cache, shelf.describe)
    assert cache.vector(picture).tolist() == cache.vector(picture).tolist() == ROUNDED
    assert shelf.described == [picture]


def test_a_vanished_picture_has_no_vector(shelf, picture):
    picture.unlink()
    assert vector_on_a_new_run(shelf, picture) is None
