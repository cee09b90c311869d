"""Recordings that were joined end to end are one timeline, however it is read."""

import json
import random
import re
import sqlite3
from contextlib import closing
from fractions import Fraction
from itertools import islice, pairwise

import av
import numpy as np
import pytest

from savl.api import Logger
from savl.media.file import FileSource
from tests.media.bitstreams import dahua_dump
from tests.videos import RATE, SAMPLE_RATE, TS_PACKET, numbered_video, read_number, scenery

SMALL = (128, 64)
MPEG2 = {"codec": "mpeg2video", "options": {"bf": "2", "g": "12"}}
LIVE_WEBM = {"suffix": ".webm", "codec": "libvpx", "container_options": {"live": "1"}}
OTHER_STREAMS = {"container_options": {"mpegts_start_pid": "600", "mpegts_service_id": "2"}}


def recording(folder, count, start=0, suffix=".ts", scene=0, **settings):
    picture, times = scenery(scene), [start + number / RATE for number in range(count)]
    settings = {
        "size": SMALL,
        "background": lambda _: picture,
        "times": times if start else None,
    } | settings
    return numbered_video(folder / f"part{suffix}", count, **settings).read_bytes()


def seen(frame):
    return read_number(frame.picture()), frame.time


JOINS = {
    "the clock restarts": [{"count": 60}, {"count": 40}],
    "the second is longer": [{"count": 30}, {"count": 70}, {"count": 30}],
    "a brief one": [{"count": 12}, {"count": 12}, {"count": 40}],
    "the clock leaps on": [{"count": 40}, {"count": 40, "start": 3600}],
    "the clock leaps back": [{"count": 40, "start": 3600}, {"count": 40}],
    "the clock runs on": [{"count": 50, "start": 10}, {"count": 40, "start": 12}],
    "the clock wraps": [{"count": 100, "start": Fraction(2**33, 90000) - 2}],
    "other streams": [{"count": 40}, {"count": 40, **OTHER_STREAMS}, {"count": 40}],
    "a larger picture": [{"count": 40}, {"count": 40, "size": (256, 128), **OTHER_STREAMS}],
    "another codec": [{"count": 40}, {"count": 40, **MPEG2}, {"count": 40}],
    "sound comes and goes": [{"count": 40}, {"count": 40, "sound_seconds": 2}, {"count": 40}],
    "a camera's span": [{"count": 60, "suffix": ".m2ts"}, {"count": 40, "suffix": ".m2ts"}],
    **{kind: [{"count": n, "suffix": kind} for n in (60, 40, 30)] for kind in (".mkv", ".flv")},
    "a browser's recordings": [{"count": count, **LIVE_WEBM} for count in (40, 30)],
    "a DVD's titles": [{"count": count, "suffix": ".vob", **MPEG2} for count in (100, 80)],
}


@pytest.mark.parametrize("kind", JOINS)
def test_playing_and_seeking_agree_on_one_timeline(tmp_path, kind):
    path = tmp_path / "joined"
    path.write_bytes(b"".join(recording(tmp_path, **part) for part in JOINS[kind]))
    numbers = [number for part in JOINS[kind] for number in range(part["count"])]
    expected = [(number, place / RATE) for place, number in enumerate(numbers)]

    with FileSource(path) as source:
        frames = list(source.frames())
        assert [seen(frame) for frame in frames] == expected
        assert all(frame.end == following.time for frame, following in pairwise(frames))
        assert source.info.duration == frames[-1].end == len(numbers) / RATE
        for number, time in random.Random(0).sample(expected, 20):
            assert seen(source.frame_at(time)) == (number, time)
        assert not source.lost


def test_playing_carries_on_after_a_read_in_another_recording(tmp_path):
    (path := tmp_path / "a.ts").write_bytes(recording(tmp_path, 30) * 2)
    with FileSource(path) as source:
        numbers = []
        for frame in islice(source.frames(27 / RATE), 6):
            numbers.append(read_number(frame.picture()))
            source.frame_at(59 / RATE - frame.time)
    assert numbers == [27, 28, 29, 0, 1, 2]


def test_a_recording_that_was_cut_off_mid_packet_is_followed_by_the_next(tmp_path):
    first, second = recording(tmp_path, 60), recording(tmp_path, 40)
    (path := tmp_path / "a.ts").write_bytes(first[: -TS_PACKET * 3 // 2] + second)
    with FileSource(path) as source:
        frames = list(source.frames())
        assert [read_number(frame.picture()) for frame in frames[-40:]] == list(range(40))
        assert source.info.duration == frames[-1].end == pytest.approx(4, abs=0.2)
        assert read_number(source.frame_at(frames[-20].time).picture()) == 20


def test_long_damage_is_no_join_and_keeps_its_time(tmp_path):
    data = bytearray(recording(tmp_path, 750))
    start, length = len(data) // 5, len(data) // 2
    data[start : start + length] = bytes(length)
    (path := tmp_path / "a.ts").write_bytes(data)
    with FileSource(path) as source:
        assert source.info.duration == 30
        assert read_number(source.frame_at(Fraction(28)).picture()) == 700


@pytest.mark.parametrize("error", [-5, 5, 5000])
def test_one_wild_timestamp_is_no_join(tmp_path, error):
    times = [100 + number / RATE for number in range(100)]
    options = {"x264-params": "keyint=25:bframes=0"}
    data = bytearray(recording(tmp_path, 100, times=times, options=options))
    at = [found.start() for found in re.finditer(b"\0\0\1\xe0", data)][40] + 9
    stamp = int((times[40] + error) * 90000)
    data[at + 1 : at + 5] = (stamp >> 15 << 17 | (stamp & 0x7FFF) << 1 | 0x10001).to_bytes(4)
    (path := tmp_path / "a.ts").write_bytes(data)
    with FileSource(path) as source:
        assert seen(source.frame_at(45 / RATE)) == (45, 45 / RATE)
        assert (
            seen(list(source.frames())[-1]) == seen(source.frame_at(Fraction(4))) == (99, 99 / RATE)
        )


def test_a_recorder_s_dump_is_joined_where_nothing_moved(tmp_path):
    options = {"x264-params": "keyint=25:bframes=0:scenecut=0"}
    bare = numbered_video(tmp_path / "a.h264", 150, size=SMALL, options=options)
    path = dahua_dump(tmp_path / "a.dav", bare, 25, lambda n: 40 * n + 600_000 * (n >= 75))
    with FileSource(path) as source:
        assert source.info.duration == 6
        assert [read_number(source.frame_at(n / RATE).picture()) for n in (140, 80, 60)] == [
            *(140, 80, 60)
        ]


def with_tone(path, level, start):
    """Two seconds of pictures from `start`, and a little more than that of sound."""
    with av.open(path, "w") as container:
        video = container.add_stream("libx264", RATE, width=128, height=64)
        audio = container.add_stream("mp2", SAMPLE_RATE, layout="mono")
        wave = level * np.sin(np.arange(SAMPLE_RATE * 5 // 2) / 10, dtype=np.float32)
        sound = av.AudioFrame.from_ndarray(wave[np.newaxis], "fltp", "mono")
        sound.sample_rate, sound.pts = SAMPLE_RATE, start * SAMPLE_RATE
        container.mux([*audio.encode(sound), *audio.encode()])
        for number in range(50):
            picture = av.VideoFrame.from_ndarray(scenery(0, SMALL), "rgb24")
            picture.pts = int(start * RATE) + number
            container.mux(video.encode(picture))
        container.mux(video.encode())
    return path.read_bytes()


@pytest.mark.parametrize("start", [Fraction(0), Fraction(3, 2), Fraction(7, 2), Fraction(5)])
def test_each_recording_s_sound_is_under_its_own_pictures(tmp_path, start):
    levels = [0.8, 0.2, 0.5]
    parts = [
        with_tone(tmp_path / "part.ts", *each) for each in zip(levels, (5, 5, 900), strict=True)
    ]
    (path := tmp_path / "a.ts").write_bytes(b"".join(parts))
    with FileSource(path) as source:
        blocks = list(source.sound(start))
    assert (blocks[0].time, blocks[-1].end) == pytest.approx((start, 6), abs=0.001)
    assert all(0 <= b.time - a.end < 0.001 for a, b in pairwise(blocks))
    for block in blocks:
        if block.end - block.time > 0.05:
            assert block.samples.max() == pytest.approx(levels[block.time // 2], rel=0.15)


@pytest.mark.parametrize("quick", [False, True])
def test_a_tap_after_a_join_logs_its_shot_and_cuts_its_pictures(tmp_path, quick):
    path = tmp_path / "a.ts"
    path.write_bytes(recording(tmp_path, 300) + recording(tmp_path, 60, scene=1))
    with Logger(tmp_path / "project", recogniser="sift", quick=quick) as logger:
        logger.tag(path, "cat", 13)
        logger.scan(path)
        [entry] = logger.entries(origin="operator")
        assert (entry.start, entry.end, logger.warnings) == (12, 360 / RATE, [])
        [clip] = logger.clips(tmp_path / "clip.mp4", handles=0, origin="operator")
    with FileSource(clip) as source:
        assert [read_number(frame.picture()) for frame in source.frames()] == list(range(60))


@pytest.mark.parametrize(("is_tagged", "duration"), [(True, 62), (False, 4)])
def test_a_source_that_was_logged_across_a_leap_keeps_that_timeline(tmp_path, is_tagged, duration):
    path, project = tmp_path / "a.ts", tmp_path / "project"
    path.write_bytes(recording(tmp_path, 50, start=10) + recording(tmp_path, 50, start=70))
    with Logger(project, recogniser="sift") as logger:
        logger.scan(path)
    with closing(sqlite3.connect(project / "project.sqlite")) as database, database:
        first_probe = {"width": 128, "height": 64, "rate": "25", "duration": "62"}
        first_probe |= {"start_timecode": None, "codec": "h264"}
        database.execute("UPDATE sources SET info = ?", [json.dumps(first_probe)])
        [(source,)] = database.execute("SELECT id FROM sources")
        if is_tagged:
            note = {"kind": "noted", "id": "n", "source": source, "time": "61", "text": "here"}
            database.execute("INSERT INTO events (id, body) VALUES ('n', ?)", [json.dumps(note)])

    for _ in range(2):
        with Logger(project) as logger:
            logger.scan(path)
            [clip] = logger.logbook.project.sources.all()
            assert (clip.id, clip.info.duration) == (source, duration)
            with clip.open() as footage:
                assert read_number(footage.frame_at(Fraction(duration - 1)).picture()) == 25
        path.touch()
