from fractions import Fraction

import numpy as np
import pytest

from savl.media.file import FileSource
from savl.media.skimming import RUN_UP_FRAMES, frames_spanned, skim
from tests.videos import RATE, numbered_video, read_number, scenery

CUTS = [41, 70, 103, 132]
"""One at each place in a run of three B-frames and a P-frame."""
COUNT = 160


def filmed(path, encoder_settings, grain=0):
    random = np.random.default_rng(0)

    def background(number):
        picture = scenery(sum(number >= cut for cut in CUTS))
        return (picture + random.normal(0, grain, picture.shape)).clip(0, 255).astype(np.uint8)

    options = {"preset": "veryfast", "x264-params": f"keyint=250:bframes=3:{encoder_settings}"}
    return numbered_video(path, COUNT, background=background, options=options)


@pytest.fixture(
    scope="module",
    params=[("scenecut=40", 0), ("scenecut=0:b-adapt=0", 0), ("scenecut=0:b-adapt=0:qp=5", 12)],
    ids=["key frames on cuts", "large packets on cuts", "grain that hides the cuts' packets"],
)
def video(request, tmp_path_factory):
    with FileSource(filmed(tmp_path_factory.mktemp("skim") / "a.mp4", *request.param)) as source:
        yield source


def test_cuts_are_on_the_exact_frame_though_many_are_not_decoded(video):
    skimmed = list(skim(video, Fraction(0)))
    assert [read_number(frame.picture()) for frame, is_cut in skimmed if is_cut] == CUTS
    assert all(read_number(frame.picture()) == frame.time * RATE for frame, _ in skimmed)
    assert len(skimmed) < 0.9 * COUNT
    assert skimmed[-1][0].end == COUNT / RATE
    assert max(frames_spanned(frame, RATE) for frame, _ in skimmed) > 1


def test_where_skimming_starts_does_not_matter_after_the_run_up(video):
    def from_frame_100(start):
        marks = skim(video, start / RATE)
        return [(frame.time, is_cut) for frame, is_cut in marks if frame.time * RATE >= 100]

    assert from_frame_100(100 - RUN_UP_FRAMES) == from_frame_100(0)


def test_every_frame_is_there_again_after_skimming(video):
    marks = skim(video, Fraction(0))
    for _ in range(15):
        next(marks)
    marks.close()
    numbers = [read_number(frame.picture()) for frame in video.frames(20 / RATE)]
    assert numbers == list(range(20, COUNT))
