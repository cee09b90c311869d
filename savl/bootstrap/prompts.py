"""What a category's name says about a picture, before any tag.

An image–text model's raw similarities cannot be thresholded: their level varies with the picture
and their spread with the text. So a text is reduced to its direction from the mean of some everyday
words, and its fit is measured against the soft maximum of those words' own fits. That is done in
each window of the picture, so one subject does not hide another.

Only look-alike alternatives, such as cat and dog, are compared with each other: one that fits the
same window better costs the other a little. Adding any other category changes no score.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from savl.arrays import Floats
from savl.bootstrap.everyday_words import EVERYDAY_WORDS
from savl.bootstrap.wordnet import are_alternatives, kinds_of, member_of

type EncodeTexts = Callable[[Sequence[str]], Floats]
"""From texts to unit vectors shaped (texts, width), in the space of the pictures' embeddings."""

_TEMPLATES = (
    *("a photo of a {}.", "a blurry photo of the {}.", "a picture with a {} in it."),
    *("a video still of {}.", "footage of a {}", "{}"),
)
_ARTICLE = re.compile(r"^(an?|the)\s+", re.IGNORECASE)
_MOST_KINDS = 32
_FEWEST_KINDS = 4
"""A name with fewer everyday kinds is narrow enough to stand alone."""
_NAME_SHARE_OF_A_KIND = 0.25
"""Keeps a kind to the sense that is meant: "beef" as food, not in a field."""

# A fit is the cosine between a window's embedding and a text's direction.
_EVERYDAY_SOFTNESS = 0.045
_KINDS_SOFTNESS = 0.02
_LEAD_TO_LOG = 0.103
_LEAD_PER_MARGIN = 0.11
"""Puts a typical picture without the category at −1, as an SVM would."""
_WHOLE_PICTURE_SHARE = 0.25
"""A window can match by chance, so the whole picture keeps a say."""

_LIKENESS_OF_RIVALS, _LIKENESS_OF_SYNONYMS = 0.2, 0.75
_MOST_LOST_TO_A_RIVAL = _LEAD_PER_MARGIN / 2
"""So that a subject that is plainly there is never lost."""

_FRAMES_AT_ONCE = 256
_SHORTEST = np.float32(1e-6)


class Subject(NamedTuple):
    """A category as it is put to the model. A description takes the place of the name."""

    name: str
    description: str | None = None


@dataclass(frozen=True, eq=False)
class NamePrior:
    """Scores pictures for some subjects. Make one with `name_prior`."""

    directions: Floats
    """A row for each everyday word, then for each subject's name and kinds."""
    ends: tuple[int, ...]
    """The row at which each of those groups ends."""
    rivalry: Floats
    """Shaped (subjects, subjects)."""

    def score(self, vectors: Floats) -> Floats:
        """Scores shaped (frames, subjects), on an SVM's scale: a subject is there above zero.

        Each of the `vectors` is the whole picture's embedding followed by any windows', of equal
        lengths and together of unit length.
        """
        scores = np.empty((len(vectors), len(self.ends) - 1), np.float32)
        for first in range(0, len(vectors), _FRAMES_AT_ONCE):
            rows = slice(first, first + _FRAMES_AT_ONCE)
            scores[rows] = self._score_few(vectors[rows])
        return scores

    def ceiling(self, vectors: Floats) -> Floats:
        """No lower than `score`, for a small part of its cost.

        The everyday words' soft maximum is at least their mean, which takes only one product.
        """
        beyond_mean = self._beyond_the_mean
        windows = vectors.shape[1] // beyond_mean.shape[1]
        fits = beyond_mean @ vectors.reshape(-1, beyond_mean.shape[1]).T * windows**0.5
        ends = [end - self.ends[0] for end in self.ends]
        best = [_soft_maximum(fits[a:b], _KINDS_SOFTNESS) for a, b in pairwise(ends)]
        return _over_windows(np.reshape(best, (len(best), len(vectors), windows)))

    @cached_property
    def _beyond_the_mean(self) -> Floats:
        everyday, subjects = np.split(self.directions, self.ends[:1])
        beyond: Floats = subjects - everyday.mean(axis=0)
        return beyond

    def _score_few(self, vectors: Floats) -> Floats:
        width = self.directions.shape[1]
        windows = vectors.shape[1] // width
        fits = self.directions @ vectors.reshape(-1, width).T
        fits *= windows**0.5
        everyday = _soft_maximum(fits[: self.ends[0]], _EVERYDAY_SOFTNESS)
        everyday -= _EVERYDAY_SOFTNESS * np.log(self.ends[0])
        best = [_soft_maximum(fits[a:b], _KINDS_SOFTNESS) for a, b in pairwise(self.ends)]
        leads = np.reshape(best, (len(best), len(everyday))) - everyday
        leads = leads - self._lost_to_rivals(leads)
        return _over_windows(leads.reshape(len(best), len(vectors), windows))

    def _lost_to_rivals(self, leads: Floats) -> Floats:
        lost = np.zeros_like(leads)
        for subject, rivalry in enumerate(self.rivalry):
            behind = rivalry[rivalry > 0, None] * (leads[rivalry > 0] - leads[subject])
            lost[subject] = behind.max(axis=0, initial=0)
        return np.minimum(lost, _MOST_LOST_TO_A_RIVAL)


def name_prior(subjects: Sequence[Subject], encode: EncodeTexts) -> NamePrior:
    """The prior for `subjects`, in their order. `encode` is called once, with every text."""
    groups = [EVERYDAY_WORDS, *(_phrases(subject) for subject in subjects)]
    texts = [template.format(p) for group in groups for p in group for template in _TEMPLATES]
    encoded = encode(texts)
    phrases = _unit(encoded.reshape(-1, len(_TEMPLATES), encoded.shape[1]).sum(axis=1))
    directions = _unit(phrases - phrases[: len(EVERYDAY_WORDS)].mean(axis=0))
    ends = tuple(accumulate(map(len, groups)))
    for name, end in pairwise(ends):
        directions[name:end] += _NAME_SHARE_OF_A_KIND * (directions[name] - directions[name:end])
    directions.flags.writeable = False
    names = [group[0] for group in groups[1:]]
    return NamePrior(directions, ends, _rivalry(names, directions[list(ends[:-1])]))


def _over_windows(leads: Floats) -> Floats:
    """From leads shaped (subjects, frames, windows) to scores shaped (frames, subjects)."""
    lead = _WHOLE_PICTURE_SHARE * leads[..., 0] + (1 - _WHOLE_PICTURE_SHARE) * leads.max(axis=2)
    return np.asarray((lead.T - _LEAD_TO_LOG) / _LEAD_PER_MARGIN, np.float32)


def _rivalry(phrases: list[str], directions: Floats) -> Floats:
    """From 0 to 1, how readily each subject is mistaken for each other one."""
    likeness = directions @ directions.T
    alternatives = np.array([are_alternatives(a, b) for a in phrases for b in phrases], bool)
    rivals = alternatives.reshape(likeness.shape) & (likeness < _LIKENESS_OF_SYNONYMS)
    return np.asarray(rivals * np.clip(likeness / _LIKENESS_OF_RIVALS, 0, 1), np.float32)


def _phrases(subject: Subject) -> list[str]:
    """The subject, and its kinds if it is broad: captions say "woman" or "doctor", not "person"."""
    text = (subject.description or "").strip() or subject.name.replace("_", " ").strip()
    phrase = member_of(_ARTICLE.sub("", text))
    kinds = kinds_of(phrase, _MOST_KINDS)
    return [phrase, *kinds] if len(kinds) >= _FEWEST_KINDS else [phrase]


def _soft_maximum(fits: Floats, softness: float) -> Floats:
    """Down each column. Cosines are too small to overflow, so no maximum is taken out first."""
    return np.asarray(softness * np.log(np.exp(fits / softness).sum(axis=0)), np.float32)


def _unit(rows: Floats) -> Floats:
    lengths = np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), _SHORTEST)
    return np.asarray(rows / lengths, np.float32)
