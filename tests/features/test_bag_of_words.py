import numpy as np
import pytest

from savl.features.bag_of_words import BagOfWords, BagOfWordsSettings
from savl.features.codebook import SHIPPED, Codebook
from savl.recognisers import load_recogniser
from tests.videos import scenery


def extractor(**settings):
    return BagOfWords(BagOfWordsSettings(**settings), Codebook.load(SHIPPED))


@pytest.mark.parametrize("preset", ["paper", "sift"])
def test_a_vector_has_unit_length_and_survives_half_precision(preset):
    words = load_recogniser(preset).extractor
    vector = words.describe(scenery(0))

    assert vector.shape == (words.dimensions,)
    assert np.linalg.norm(vector) == pytest.approx(1, abs=1e-3)
    np.testing.assert_array_equal(vector.astype(np.float16), vector)


@pytest.mark.parametrize("shape", [(90, 160), (1, 1), (1, 3000), (3000, 2)])
def test_a_blank_picture_of_any_shape_has_colours_but_no_words(shape):
    words = load_recogniser("sift").extractor
    vector = words.describe(np.zeros((*shape, 3), np.uint8))

    assert not vector[: words.warped_dimensions].any()
    assert 0 < np.linalg.norm(vector) < 1


def test_mirroring_makes_left_and_right_alike():
    picture = scenery(0, (396, 221))

    def likeness(mirror):
        words = extractor(mirror=mirror, longest_side=396)
        return words.describe(picture) @ words.describe(picture[:, ::-1].copy())

    assert likeness(True) > likeness(False) + 0.05


def test_the_fingerprint_follows_the_settings_and_the_words():
    fewer = Codebook(Codebook.load(SHIPPED).words[:-1])
    others = extractor(step=10), BagOfWords(BagOfWordsSettings(), fewer)

    assert extractor().fingerprint == extractor().fingerprint
    assert extractor().fingerprint not in {other.fingerprint for other in others}
