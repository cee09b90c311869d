"""What Kim & Collomosse compare their logger with."""

from dataclasses import replace

import numpy as np

from savl.arrays import Floats
from savl.learning.bank import Bank
from savl.learning.examples import Syllabus
from savl.learning.lasvm import solve
from savl.recognisers import Recogniser


def unwarped_bank(recogniser: Recogniser) -> Bank:
    """The recogniser's own bank with W = I. Each domain is still centred."""
    return recogniser.new_bank(recogniser.preset.bank.model_copy(update={"warp": None}))


def video_only(recogniser: Recogniser, syllabus: Syllabus, frames: Floats) -> Floats:
    """Batch training on the tagged frames, with no stills and no names."""
    alone = Syllabus(syllabus.categories, tagged=syllabus.tagged)
    return unwarped_bank(recogniser).learn(alone).score(frames)


def adaptive_svm(recogniser: Recogniser, syllabus: Syllabus, frames: Floats) -> Floats:
    """A frozen classifier of the stills and names, plus a correction learnt from the frames.

    Yang, Yan and Hauptmann, "Cross-domain video concept detection using adaptive SVMs", 2007.
    """
    # The frames teach the stills' machines nothing, but centre the video domain as ours is.
    unlabelled = tuple(replace(frame, labels={}) for frame in syllabus.tagged)
    bank = unwarped_bank(recogniser)
    stills_model = bank.learn(replace(syllabus, tagged=unlabelled))
    if not syllabus.tagged:
        return stills_model.score(frames)
    vectors = np.stack([frame.vector for frame in syllabus.tagged])
    landmarks = bank.landmarks(syllabus.tagged)
    kernel, test_kernel = landmarks.kernel_rows(vectors), landmarks.kernel_rows(frames)
    priors, scores = np.nan_to_num(stills_model.score(vectors)), stills_model.score(frames)
    for column, category in enumerate(syllabus.categories):
        labels = np.array([frame.label(category) for frame in syllabus.tagged], np.int8)
        costs = recogniser.preset.bank.costs.signed(labels)
        if correction := solve(kernel, costs, offsets=priors[:, column].astype(np.float64)):
            change = test_kernel @ correction.weights + correction.bias
            scores[:, column] = np.nan_to_num(scores[:, column]) + change
    return scores
