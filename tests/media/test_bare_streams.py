"""Streams whose packets are not one frame each still have the right length and frames."""

from fractions import Fraction

import av
import numpy as np
import pytest

from savl.api import Logger
from savl.media.file import FileSource
from savl.media.glancing import glance
from tests.media.bitstreams import dahua_dump, field_coded_h264
from tests.videos import RATE, numbered_video, read_number, scenery

SMALL = (128, 64)
NO_B_FRAMES = {"x264-params": "keyint=50:bframes=0:scenecut=0"}


def check_frames(path, numbers, rate=RATE):
    with FileSource(path) as source:
        frames = list(source.frames())
        assert [read_number(frame.picture()) for frame in frames] == list(numbers)
        times = [place / rate for place in range(len(numbers) + 1)]
        assert [frame.time for frame in frames] == pytest.approx(times[:-1], abs=0.001)
        assert (source.info.duration, frames[-1].end) == pytest.approx([times[-1]] * 2, abs=0.001)
        for frame in frames[::-7]:
            sought = source.frame_at(frame.time)
            assert sought.time == frame.time
            assert np.array_equal(sought.picture(), frame.picture())


@pytest.mark.parametrize("count", [5, 50, 51])
@pytest.mark.parametrize("rate", [25, 30, None])
@pytest.mark.parametrize("as_fields", [lambda _: True, lambda n: n % 3 == 0], ids=["all", "some"])
def test_a_pair_of_fields_is_one_frame(tmp_path, count, rate, as_fields):
    path = field_coded_h264(tmp_path / "a.h264", count, as_fields=as_fields, rate=rate)
    check_frames(path, range(count), Fraction(rate or 25))


def test_fields_that_begin_only_late_in_the_stream_are_counted(tmp_path):
    check_frames(field_coded_h264(tmp_path / "a.h264", 90, as_fields=lambda n: n > 60), range(90))


def test_a_whole_stream_of_fields_is_not_called_damaged(tmp_path):
    with Logger(tmp_path / "project", recogniser="sift") as logger:
        logger.scan(field_coded_h264(tmp_path / "a.h264", 50))
        assert not logger.warnings


def wrapped(bare, path):
    """With a packet for each field, as broadcasters send them."""
    with av.open(bare) as source, av.open(path, "w") as output:
        stream = output.add_stream_from_template(source.streams.video[0])
        for number, packet in enumerate(each for each in source.demux() if each.size):
            packet.pts = packet.dts = number * packet.duration
            packet.stream = stream
            output.mux(packet)
    return path


@pytest.mark.parametrize("name", ["a.ts", "a.mp4"])
def test_fields_in_a_container_are_whole_frames_even_to_a_quick_look(tmp_path, name):
    path = wrapped(field_coded_h264(tmp_path / "a.h264", 120), tmp_path / name)
    check_frames(path, range(120))
    with FileSource(path) as source, source.reopened() as whole:
        looks = [each.frame for each in glance(source, Fraction(0))]
        assert len(looks) > 2
        for frame in looks:
            assert np.array_equal(frame.thumbnail(), whole.frame_at(frame.time).thumbnail())


def test_hevc_s_fields_each_last_a_field(tmp_path):
    options = {"preset": "ultrafast", "x265-params": "interlace=tff:log-level=0"}
    settings = {"size": SMALL, "rate": Fraction(50), "codec": "libx265", "options": options}
    check_frames(numbered_video(tmp_path / "a.hevc", 60, **settings), range(60), Fraction(50))


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("a.m2v", {"codec": "mpeg2video", "options": {"bf": "2", "g": "15"}}),
        ("a.h264", {"options": NO_B_FRAMES}),
    ],
)
def test_a_dump_that_begins_between_key_frames_counts_only_what_can_be_shown(
    tmp_path, name, settings
):
    path = numbered_video(tmp_path / name, 150, size=SMALL, **settings)
    with av.open(path) as container:
        packets = [bytes(packet) for packet in container.demux()]
    path.write_bytes(b"".join(packets[5:]))
    check_frames(path, range(15 if name == "a.m2v" else 50, 150))


def test_film_with_repeated_fields_runs_at_the_speed_of_film(tmp_path):
    settings = {"size": SMALL, "codec": "mpeg2video", "options": {"flags": "+ildct"}}
    path = numbered_video(tmp_path / "a.m2v", 96, **settings)
    data, start = bytearray(path.read_bytes()), 0
    for number in range(96):
        while data[(start := data.index(b"\0\0\1\xb5", start) + 4)] >> 4 != 8:
            pass  # Until a picture's coding extension.
        data[start + 3] |= 2 * (number % 2)  # repeat_first_field
        data[start + 4] |= 0x80  # progressive_frame
    path.write_bytes(data)
    with FileSource(path) as source:
        frames = list(source.frames())
        assert source.info.duration == frames[-1].end == 96 * Fraction(5, 4) / RATE
        assert frames[48].time == 48 * Fraction(5, 4) / RATE


@pytest.mark.parametrize("rate", [15, 25])
def test_a_dahua_dump_is_sought_to_the_frame(tmp_path, rate):
    settings = {"size": SMALL, "rate": Fraction(rate)}
    settings["options"] = {"x264-params": "keyint=37:bframes=0:scenecut=0"}
    bare = numbered_video(tmp_path / "a.h264", 200, **settings)
    check_frames(dahua_dump(tmp_path / "a.dav", bare, rate), range(200), Fraction(rate))


@pytest.mark.parametrize("name", ["a.mp4", "a.ts", "a.mkv"])
def test_seeking_in_periodic_intra_refresh_gives_the_picture_that_playing_does(tmp_path, name):
    options = {"x264-params": "keyint=25:bframes=0:scenecut=0:intra-refresh=1"}
    scene = scenery(0)
    path = numbered_video(
        tmp_path / name, 150, background=lambda n: np.roll(scene, 3 * n, 1), options=options
    )
    check_frames(path, range(150))
