"""The prior over a make-believe model, in which every phrase has a random direction of its own."""

import re
import zlib

import numpy as np
import pytest

from savl.bootstrap.prompts import Subject, name_prior

WIDTH = 4096
"""Wide enough that unrelated phrases are all but orthogonal."""
STRENGTH = 0.25
"""The cosine between a picture and the phrase for what it shows."""


def direction(phrase):
    vector = np.random.default_rng(zlib.crc32(phrase.encode())).normal(size=WIDTH)
    return np.float32(vector / np.linalg.norm(vector))


def encode(texts):
    return np.array(
        [direction(re.sub(r"^a (photo of a|video still of) |\.$", "", t)) for t in texts]
    )


def frame(*shown):
    """The whole picture shows the first thing, and each window one of the rest."""
    parts = [STRENGTH * direction(s) + (1 - STRENGTH**2) ** 0.5 * direction("") for s in shown]
    return np.concatenate(parts)[None] / len(shown) ** 0.5


def scores(vectors, *names):
    return name_prior([Subject(name) for name in names], encode).score(vectors)


def test_only_what_is_shown_scores_above_zero():
    frames = np.vstack([frame("otter"), frame("dog"), frame("street")])
    assert (scores(frames, "otter", "dog", "K7") > 0).tolist() == [[1, 0, 0], [0, 1, 0], [0, 0, 0]]


def test_a_subject_in_one_window_is_found_beside_the_main_one():
    main, second, absent = scores(frame("heron", "heron", "otter"), "heron", "otter", "kettle")[0]
    assert main > second > 0 > absent


def test_the_number_of_windows_does_not_change_the_scale():
    assert scores(frame(*["dog"] * 6), "dog") == pytest.approx(
        scores(frame("dog"), "dog"), abs=1e-4
    )


def test_a_score_does_not_depend_on_the_other_categories():
    alone, among = scores(frame("dog"), "dog"), scores(frame("dog"), "animal", "dog", "puppy")
    assert among[0, 1] == pytest.approx(alone[0, 0], abs=1e-5)


@pytest.mark.parametrize(
    ("name", "shown"), [("person", "woman"), ("people", "child"), ("vehicle", "truck")]
)
def test_a_broad_name_finds_its_kinds(name, shown):
    assert scores(frame(shown), name) > 0 > scores(frame("forest"), name)


def test_a_description_takes_the_place_of_the_name():
    prior = name_prior([Subject("cat", " A coiled cable"), Subject("tea_pot", " ")], encode)
    frames = np.vstack([frame("coiled cable"), frame("cat"), frame("tea pot")])
    assert (prior.score(frames) > 0).tolist() == [[1, 0], [0, 0], [0, 1]]


def test_braces_in_a_name_are_only_text():
    found = scores(np.vstack([frame("red {kite}"), frame("dog")]), "red {kite}")
    assert found[0] > 0 > found[1]


@pytest.mark.parametrize(
    ("other", "is_rival"), [("weasel", True), ("mammal", False), ("Anna", False)]
)
def test_only_a_look_alike_alternative_lowers_a_score_and_only_a_little(other, is_rival):
    def encode_alike(texts):
        return encode([text.replace(other, "ferret") for text in texts]) + np.array(
            [direction("furry") * ("otter" in text or other in text) for text in texts]
        )

    picture = STRENGTH * (direction("ferret") + direction("furry"))[None]
    alone = name_prior([Subject("otter")], encode_alike).score(picture)[0, 0]
    beside = name_prior([Subject("otter"), Subject(other)], encode_alike).score(picture)[0, 0]
    assert alone - beside == pytest.approx(0.5 * is_rival, abs=1e-4)


def test_many_frames_score_as_they_would_one_at_a_time():
    frames = np.vstack([frame(str(index), "dog" * (index % 2)) for index in range(600)])
    prior = name_prior([Subject("dog"), Subject("7")], encode)
    singly = np.vstack([prior.score(vector[None]) for vector in frames])
    np.testing.assert_allclose(prior.score(frames), singly, atol=1e-4)


def test_there_may_be_no_frames_or_no_categories():
    assert scores(frame("dog")[:0], "dog").shape == (0, 1)
    assert scores(frame("dog", "cat")).shape == (1, 0)
