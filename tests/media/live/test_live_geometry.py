"""A live source's frames have their own shape and colour, from memory and from the disk."""

from fractions import Fraction

import av
import numpy as np
import pytest

from savl.media.live.tape import Tape
from savl.media.live.tape_source import TapeSource
from tests.media.live.tapes import receive
from tests.media.shapes import PART, assert_is_figure, bordered, changing, figure, remuxed
from tests.videos import RATE, numbered_video


def frames_both_ways(path):
    tape = receive(path).tape
    for each in tape, Tape.load(tape.folder):
        with TapeSource(each) as source:
            yield list(source.frames())


def assert_shown_at(path, sizes):
    for frames in frames_both_ways(path):
        assert [frame.size for frame in frames] == sizes
        for frame in frames:
            assert_is_figure(frame.picture())


@pytest.mark.parametrize("change", ["size", "pixel aspect", "size and aspect"])
def test_a_change_in_a_feed_is_followed(tmp_path, change):
    assert_shown_at(*changing(tmp_path, change))


def test_what_a_feed_s_container_crops_is_never_seen(tmp_path):
    assert_shown_at(remuxed(bordered(tmp_path / "a.mov"), ".mkv"), [(128, 72)] * PART)


@pytest.mark.parametrize("codec", ["libx264", "mpeg4"], ids=["copied", "encoded"])
def test_a_container_s_rotation_and_aspect_are_followed(tmp_path, codec):
    path = numbered_video(
        tmp_path / "a.mkv",
        PART,
        size=(72, 128),
        codec=codec,
        rotation=90,
        mirrored=True,
        pixel_aspect=Fraction(2),
        background=lambda _: figure((72, 128)),
    )
    for frames in frames_both_ways(path):
        assert [frame.size for frame in frames] == [(72, 128)] * PART
        assert_is_figure(frames[-1].picture()[20:])


def test_a_feed_with_alpha_is_recorded_over_black(tmp_path):
    hidden = np.dstack([np.full((72, 128, 3), 255, np.uint8), np.zeros((72, 128), np.uint8)])
    hidden[:, :64, 3] = 255
    with av.open(tmp_path / "a.webm", "w") as container:
        stream = container.add_stream("libvpx-vp9", RATE)
        stream.cctx.width, stream.cctx.height, stream.cctx.pix_fmt = 128, 72, "yuva420p"
        for _ in range(PART):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(hidden, "rgba")))
        container.mux(stream.encode())
    for frames in frames_both_ways(tmp_path / "a.webm"):
        assert frames[-1].picture()[36, 32::64, 0].tolist() == pytest.approx([255, 0], abs=4)
