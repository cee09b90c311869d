import numpy as np

from savl.learning.examples import Example, Label
from savl.pipeline.rationing import rationed


def frames(shown):
    return [
        Example(key, np.zeros(1), dict.fromkeys("abc", Label.IMPLIED_NO) | {name: Label.YES})
        for key, name in enumerate(shown)
    ]


def test_frames_within_the_limit_are_all_kept():
    assert rationed(frames("aab"), 3) == tuple(frames("aab"))


def test_the_oldest_of_the_commonest_categories_go_first():
    assert [frame.key for frame in rationed(frames("caaaabbbaa"), 5)] == [0, 6, 7, 8, 9]
