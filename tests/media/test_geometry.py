"""Every frame is shown in its own shape, whatever states that and whenever it changes."""

from fractions import Fraction

import pytest

from savl.api import Logger
from savl.media.conforming import Conformer
from savl.media.file import FileSource
from savl.media.glancing import glance
from savl.media.skimming import skim
from tests.media.shapes import (
    CHANGES,
    PART,
    assert_is_figure,
    bordered,
    changing,
    joined,
    part,
    remuxed,
)
from tests.videos import RATE, numbered_video


def assert_shown_at(path, sizes):
    with FileSource(path) as source:
        assert (source.info.width, source.info.height) == sizes[0]
        played = list(source.frames())
        assert [frame.size for frame in played] == sizes
        sought = [source.frame_at(frame.time) for frame in played[::-5]]
        skimmed = [frame for frame, _ in skim(source, Fraction(0))]
        glanced = [frame for frame, _ in glance(source, Fraction(0))]
    for frame in (*played, *sought, *skimmed, *glanced):
        assert frame.picture().shape[1::-1] == sizes[round(frame.time * RATE)]
        assert_is_figure(frame.picture())
    conformer = Conformer(256, 192, "yuv420p")
    for frame in sought:
        assert_is_figure(conformer.conformed(frame).to_ndarray(format="rgb24"))


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("suffix", [".ts", ".mp4", ".mkv"])
def test_a_change_within_a_file_is_followed(tmp_path, change, suffix):
    path, sizes = changing(tmp_path, change)
    assert_shown_at(path if suffix == ".ts" else remuxed(path, suffix), sizes)


@pytest.mark.parametrize(
    ("change", "codec"),
    [("size", "libx265"), ("pixel aspect", "libx265"), ("pixel aspect", "mpeg2video")],
)
def test_a_change_is_followed_in_other_codecs(tmp_path, change, codec):
    assert_shown_at(*changing(tmp_path, change, codec))


def test_an_orientation_that_follows_its_key_frame_in_a_transport_stream_is_read(tmp_path):
    path = joined(tmp_path / "a.ts", part((128, 72)), part((72, 128), turns=1, late=True))
    with FileSource(path) as source:
        assert [frame.size for frame in source.frames()] == [(128, 72)] * PART + [(72, 128)] * PART
        assert_is_figure(source.frame_at((2 * PART - 5) / RATE).picture())


def test_an_orientation_that_ffmpeg_s_filter_adds_holds_throughout(tmp_path):
    path = joined(tmp_path / "a.ts", part((128, 72)))
    turned = remuxed(path, ".mp4", through="h264_metadata=display_orientation=insert:rotate=90")
    with FileSource(turned) as source:
        assert [frame.size for frame in source.frames()] == [(72, 128)] * PART


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
def test_a_container_s_pixel_aspect_overrules_the_bitstream_s_until_that_changes(tmp_path, suffix):
    path = joined(tmp_path / "a.ts", part((128, 72), Fraction(2)), part((96, 72), Fraction(3, 2)))
    with FileSource(remuxed(path, suffix, Fraction(3))) as source:
        assert [frame.size for frame in source.frames()] == [(192, 72)] * PART + [(96, 72)] * PART


def test_a_dv_tape_may_change_its_aspect(tmp_path):
    parts = [
        numbered_video(
            tmp_path / "a.dv",
            20,
            size=(width, 576),
            codec="dvvideo",
            pixel_aspect=Fraction(width, 720),
        ).read_bytes()
        for width in (768, 1024)
    ]
    (tmp_path / "a.dv").write_bytes(b"".join(parts))
    with FileSource(tmp_path / "a.dv") as source:
        assert [frame.size[0] for frame in source.frames()] == [768] * 20 + [1024] * 20


@pytest.mark.parametrize("suffix", [".mov", ".mkv"])
def test_what_a_container_crops_is_never_seen(tmp_path, suffix):
    path = bordered(tmp_path / "a.mov")
    assert_shown_at(path if suffix == ".mov" else remuxed(path, suffix), [(128, 72)] * PART)


@pytest.mark.parametrize("change", ["rotation that ends", "mirroring"])
def test_thumbnails_are_upright(tmp_path, change):
    with FileSource(changing(tmp_path, change)[0]) as source:
        for frame in source.frames():
            redness = frame.thumbnail()[2]
            assert redness[:18, :32].max() > 200 > redness[18:].max()
            assert redness[:, 32:].max() < 200


def test_a_clip_has_the_shape_of_its_own_part_of_the_source(tmp_path):
    path, _ = changing(tmp_path, "size")
    (tmp_path / "tags.csv").write_text("time,category,end\n0.52,square,0.92\n")
    with Logger(tmp_path / "project", recogniser="sift") as logger:
        logger.scan(path, tags=tmp_path / "tags.csv")
        [clip] = logger.clips(tmp_path / "clips", handles=0, origin="operator")
    assert_shown_at(clip, [(72, 128)] * 10)
