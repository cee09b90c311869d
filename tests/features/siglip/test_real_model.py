import zlib

import cv2
import numpy as np
import pytest
from skimage import data

from savl.bootstrap.prompts import Subject, name_prior
from savl.features.siglip.extractor import Siglip
from savl.features.siglip.settings import SiglipSettings

pytestmark = pytest.mark.real_model

PHOTOGRAPHS = data.chelsea, data.astronaut, data.coffee, data.rocket
TEXTS = "a photo of a cat.", "an astronaut", "A cup of coffee!", "a rocket on its launch pad"
COSINES = [
    [0.0991, -0.0029, 0.0151, -0.0727],
    [-0.0140, 0.1018, -0.0003, 0.0213],
    [-0.0230, -0.0266, 0.0917, -0.0861],
    [-0.0241, 0.0522, -0.0145, 0.1167],
]
"""Of each photograph with each text, from transformers 5.27 in float32."""
SAMPLES_AN_HOUR = 6000


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    """One cache for the module, because the towers take seconds to build."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAVL_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module")
def model():
    return Siglip(SiglipSettings())


@pytest.fixture(scope="module")
def vectors(model):
    return np.stack([model.describe(photograph()) for photograph in PHOTOGRAPHS])


def logged(model, vectors, names):
    scores = name_prior([Subject(name) for name in names], model.encode_texts).score(vectors)
    return [[name for name, score in zip(names, row, strict=True) if score > 0] for row in scores]


def test_similarities_match_transformers(model, vectors):
    wholes = vectors[:, : model.warped_dimensions]
    wholes = wholes / np.linalg.norm(wholes, axis=1, keepdims=True)
    np.testing.assert_allclose(wholes @ model.encode_texts(TEXTS).T, COSINES, atol=0.01)


def test_names_alone_find_their_photographs_and_codes_find_none(model, vectors):
    names = ["cat", "person", "coffee", "giraffe", "K7", "studio B"]
    assert logged(model, vectors, names) == [["cat"], ["person"], ["coffee"], []]


def test_two_subjects_in_one_frame_are_both_found(model):
    frame = np.hstack([cv2.resize(photo(), (320, 320)) for photo in (data.chelsea, data.coffee)])
    found = logged(model, model.describe(frame)[None], ["cat", "coffee", "bicycle"])
    assert found == [["cat", "coffee"]]


def test_an_hour_of_vectors_compresses_to_under_25_megabytes(vectors):
    for vector in vectors:
        planes = vector.astype("<f2").view(np.uint8).reshape(-1, 2).T
        assert len(zlib.compress(planes.tobytes())) * SAMPLES_AN_HOUR < 25e6
