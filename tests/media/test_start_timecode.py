"""The first picture's timecode, wherever a file keeps it and however it is counted there."""

import random
from fractions import Fraction

import av
import pytest

from savl.errors import SavlError
from savl.media.file import FileSource
from savl.media.tmcd import read_tmcd
from tests.timecode_tracks import COUNTER, DROP_FRAME, NEGATIVE, WRAPS, movie, mxf
from tests.videos import numbered_video

NTSC = Fraction(30000, 1001)
TEN = 10 * 3600
TEN_IN_DROP_FRAME = 1_078_920


def info_of(path):
    with FileSource(path) as source:
        return source.info


@pytest.mark.parametrize(
    ("rate", "count", "track_rate", "more", "label"),
    [
        (50, TEN * 25 + 20, 25, {}, "10:00:00:40"),
        (100, TEN * 25 + 20, 25, {}, "10:00:00:80"),
        (120, TEN * 30 + 29, 30, {}, "10:00:00:116"),
        (25, TEN * 50 + 40, 50, {}, "10:00:00:20"),
        (2 * NTSC, TEN * 30 + 20, 30, {}, "10:00:00:40"),
        (2 * NTSC, TEN * 30 + 20, NTSC, {}, "10:00:00:40"),
        (2 * NTSC, TEN * 30 + 20, 2 * NTSC, {"base": 30}, "10:00:00:40"),
        (2 * NTSC, TEN_IN_DROP_FRAME + 1800, NTSC, {"flags": DROP_FRAME}, "10:01:00;04"),
        (NTSC, TEN * 30 + 29, NTSC, {"base": 29}, "10:00:00:29"),
        (NTSC * 4 / 5, TEN * 24 + 23, 24, {}, "10:00:00:23"),
        (25, -30, 25, {"flags": NEGATIVE}, "23:59:58:20"),
        (25, 25 * 3600 * 25, 25, {"flags": WRAPS}, "01:00:00:00"),
        (25, TEN * 25, 25, {"flags": COUNTER}, "10:00:00:00"),
        (Fraction(25, 2), TEN * 25 + 21, 25, {}, "10:00:00:21"),
        (25, TEN * 25, 25, {"edits": [(1, 0.4)]}, "10:00:00:10"),
        (50, TEN * 25, 25, {"edits": [(1, 0.42)]}, "10:00:00:21"),
        (25, TEN * 25, 25, {"edits": [(0.08, None), (1, 0)]}, "09:59:59:23"),
    ],
    ids=str,
)
def test_a_timecode_track_is_read_at_its_own_rate(tmp_path, rate, count, track_rate, more, label):
    info = info_of(movie(tmp_path / "a.mov", rate, [count], track_rate, **more))

    assert (info.start_timecode, info.timecode_seconds, info.timecode_fault) == (label, None, None)


def test_an_edit_may_begin_after_a_break_in_the_timecode(tmp_path):
    path = movie(tmp_path / "a.mov", 25, [0, 500, TEN * 25], 25, edits=[(0.5, 2.2)])

    assert info_of(path).start_timecode == "10:00:00:05"


@pytest.mark.parametrize(
    ("rate", "count", "track_rate", "label", "seconds"),
    [
        (25, 25 * 3600 * 25, 25, "01:00:00:00", 25 * 3600),
        (NTSC / 2, TEN * 15, NTSC / 2, "10:00:00:00", TEN * Fraction("1.001")),
    ],
)
def test_a_tracks_own_time_is_kept_where_the_label_loses_it(
    tmp_path, rate, count, track_rate, label, seconds
):
    info = info_of(movie(tmp_path / "a.mov", rate, [count], track_rate))

    assert info.start_timecode == label
    assert info.timecode_seconds == seconds


def test_a_timecode_in_a_fragment_is_read(tmp_path):
    fragments = {"movflags": "frag_keyframe+empty_moov+delay_moov"}
    tags = {"timecode": "10:00:00:20"}
    path = numbered_video(tmp_path / "a.mov", 4, tags=tags, container_options=fragments)

    assert info_of(path).start_timecode == "10:00:00:20"


@pytest.mark.parametrize(
    ("rate", "count", "base", "drop_frame", "label"),
    [
        (50, TEN * 25 + 20, 25, False, "10:00:00:40"),
        (50, TEN * 50 + 21, 50, False, "10:00:00:21"),
        (2 * NTSC, TEN_IN_DROP_FRAME + 1800, 30, True, "10:01:00;04"),
    ],
)
def test_mxf_is_counted_at_its_tracks_base(tmp_path, rate, count, base, drop_frame, label):
    path = mxf(tmp_path / "a.mxf", rate, count, base, drop_frame=drop_frame)

    assert info_of(path).start_timecode == label


@pytest.mark.parametrize(
    ("tags", "label"),
    [
        ({"TIMECODE-eng": "10:00:00:20"}, "10:00:00:20"),
        ({"TIMECODE": "10:00:00.20"}, "10:00:00;20"),
        ({"TIMECODE": "34:00:00:20"}, "10:00:00:20"),
    ],
)
def test_matroska_tags_are_read_as_they_are_written(tmp_path, tags, label):
    path = numbered_video(tmp_path / "a.mkv", 4, rate=NTSC, tags=tags)

    assert info_of(path).start_timecode == label


def mpeg2(path, label, **options):
    options |= {"gop_timecode": label, "sc_threshold": "1000000000"}
    return numbered_video(path, 30, rate=Fraction(25), codec="mpeg2video", options=options)


@pytest.mark.parametrize("options", [{"bf": "2"}, {"g": "1"}], ids=str)
def test_a_timecode_in_the_gop_is_the_first_pictures(tmp_path, options):
    info = info_of(mpeg2(tmp_path / "a.ts", "10:00:00:20", **options))

    assert (info.start_timecode, info.timecode_in_video) == ("10:00:00:20", False)


def test_a_gop_that_counts_from_zero_is_no_timecode(tmp_path):
    assert info_of(mpeg2(tmp_path / "a.ts", "00:00:00:00", g="1")).start_timecode is None


def test_a_stream_cut_at_an_open_gop_starts_at_its_key_frame(tmp_path):
    data = mpeg2(tmp_path / "whole.m2v", "10:00:00:00", bf="2", g="12").read_bytes()
    (cut := tmp_path / "cut.m2v").write_bytes(data[data.index(b"\0\0\1\xb3", 1) :])

    assert info_of(cut).start_timecode == "10:00:00:12"


def test_a_timecode_in_an_sei_message_is_read(tmp_path):
    path = numbered_video(tmp_path / "a.hevc", 4, codec="libx265")
    # One full timestamp: frames, seconds, minutes and hours, then no offset and the padding.
    payload = int(f"011000000100{20:09b}{30:06b}{15:06b}{10:05b}0000010000", 2).to_bytes(6)
    message = b"\0\0\1\x4e\x01\x88\x06" + payload + b"\x80"
    data, first_slice = path.read_bytes(), b"\0\0\1\x28\x01"
    path.write_bytes(data.replace(first_slice, message + first_slice, 1))

    assert info_of(path).start_timecode == "10:15:30:20"


def test_dv_keeps_its_timecode_inside_an_avi(tmp_path):
    pal = {"rate": Fraction(25), "size": (720, 576), "codec": "dvvideo"}
    tape = numbered_video(tmp_path / "a.dv", 2, tags={"timecode": "10:00:00:20"}, **pal)
    with av.open(tape) as source, av.open(tmp_path / "a.avi", "w") as copy:
        stream = copy.add_stream("dvvideo", 25, width=720, height=576)
        for number, packet in enumerate(each for each in source.demux() if each.size):
            packet.stream, packet.time_base = stream, Fraction(1, 25)
            packet.pts = packet.dts = number
            copy.mux(packet)

    assert info_of(tmp_path / "a.avi").start_timecode == "10:00:00:20"


def test_a_timecode_that_cannot_be_read_says_why(tmp_path):
    paths = [
        numbered_video(tmp_path / "a.mkv", 4, tags={"TIMECODE": "10:00:00:75"}),
        movie(tmp_path / "counter.mov", 25, [1234], 25, flags=COUNTER, base=1),
        movie(tmp_path / "no rate.mov", 25, [1234], 0, base=25),
    ]

    assert [(info.start_timecode, info.timecode_fault) for info in map(info_of, paths)] == [
        (None, "'10:00:00:75' is not a timecode at its frame rate"),
        (None, "its timecode track is a tape counter"),
        (None, "its timecode track is damaged"),
    ]


def test_any_damage_to_a_track_gives_a_label_or_a_message(tmp_path):
    path = movie(tmp_path / "a.mov", 50, [0, 500], 25, edits=[(0.1, None), (1, 1.2)])
    whole, dice, outcomes = path.read_bytes(), random.Random(1), set()
    for _ in range(300):
        data = bytearray(whole)
        for _ in range(8):
            data[dice.randrange(whole.rindex(b"moov"), len(whole))] = dice.choice((0, 1, 255))
        path.write_bytes(data)
        try:
            track = read_tmcd(path, 1, {})
            outcomes.add(type(track and track.label_at(Fraction(50))))
        except SavlError:
            outcomes.add(SavlError)

    assert outcomes == {str, type(None), SavlError}
