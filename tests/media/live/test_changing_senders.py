"""Senders that change their programme, interleave badly, or send no whole key frames."""

import os
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from savl.media.file import FileSource
from savl.media.live import recorder
from savl.media.live.address import live_address
from savl.media.live.feed import Feed
from savl.media.live.programmes import ProgrammeWatch
from savl.media.live.tape import Tape
from tests.media.live.tapes import files, onsets, pid_of, played, receive_bytes, steady
from tests.senders import LOOPBACK, TS_PACKET, free_port, transport_stream, until
from tests.tones import toned_video
from tests.videos import RATE, numbered_video, scenery

SIZE = (128, 72)
OTHER_PROGRAMMES = [
    {"mpegts_start_pid": "600"},
    {"mpegts_start_pid": "600", "mpegts_service_id": "2", "mpegts_pmt_start_pid": "700"},
]
REFRESHING = {"x264-params": "keyint=12:intra-refresh=1:scenecut=0:bframes=0"}


def packets_of(data):
    return [data[first : first + TS_PACKET] for first in range(0, len(data), TS_PACKET)]


def seconds_recorded(tape):
    return sum(take.end - take.start for take in tape.manifest.takes)


@pytest.mark.parametrize("other", OTHER_PROGRAMMES)
def test_another_programme_takes_over_a_udp_port(tmp_path, other):
    first = transport_stream(tmp_path, 72, size=SIZE)
    second = transport_stream(tmp_path, 48, size=(256, 144), container_options=other)
    port = free_port(socket.SOCK_DGRAM)
    with socket.socket(type=socket.SOCK_DGRAM) as sender, ThreadPoolExecutor() as pool:

        def send(data):
            for packet in packets_of(data):
                sender.sendto(packet, (LOOPBACK, port))
                time.sleep(0.001)

        opening = pool.submit(Feed, live_address(f"udp://{LOOPBACK}:{port}"), tmp_path)
        until(lambda: send(first) or opening.done())
        with opening.result() as feed:
            until(lambda: send(second) or feed.tape.manifest.takes[-1].info.width == 256)
    with FileSource(files(feed.tape)[-1]) as last:
        assert last.info.width == 256


@pytest.mark.parametrize("other", [*OTHER_PROGRAMMES, {}])
def test_a_new_programme_loses_no_picture_and_keeps_the_connection(tmp_path, sender, other):
    sender.send(transport_stream(tmp_path, 72, size=SIZE))
    sender.send(transport_stream(tmp_path, 48, codec="mpeg2video", container_options=other))
    sender.hang_up()
    with Feed(live_address(sender.url), tmp_path) as feed:
        until(lambda: seconds_recorded(feed.tape) == 120 / RATE)
    assert [number for _, number in played(feed.tape)] == [*range(72), *range(48)]


def test_sound_that_is_added_midway_is_recorded(tmp_path, sender):
    sender.send(transport_stream(tmp_path, 72))
    sender.send(toned_video(tmp_path / "toned.ts", 4, "aac").read_bytes())
    sender.hang_up()
    with Feed(live_address(sender.url), tmp_path) as feed:
        until(lambda: seconds_recorded(feed.tape) == 172 / RATE)
    silent, toned = feed.tape.manifest.takes
    assert (silent.info.sound_tracks, toned.info.sound_tracks) == ((), (1,))
    heard = onsets(Tape.load(feed.tape.folder), toned.start + 12 / RATE)
    assert heard == pytest.approx([toned.start + n for n in (1, 2, 3)], abs=0.06)


def test_a_change_is_found_however_the_bytes_are_divided_but_not_in_a_damaged_table(tmp_path):
    first = transport_stream(tmp_path, 10, size=SIZE)
    second = transport_stream(tmp_path, 10, size=SIZE, container_options=OTHER_PROGRAMMES[0])
    damaged = first.replace(b"\x1b\xe1\x00", b"\x1b\xe1\x07")
    assert damaged != first
    table = next(n for n, packet in enumerate(packets_of(second)) if pid_of(packet) == 0x1000)
    for size in (1, 100, 1316, 2**16):
        watch, data = ProgrammeWatch(), first + damaged + second
        ends = (
            (at + size, watch.change_in(data[at : at + size])) for at in range(0, len(data), size)
        )
        end, later = next(each for each in ends if each[1])
        assert min(end, len(data)) - len(later) == 2 * len(first) + table * TS_PACKET


@pytest.mark.parametrize("order", [("0:v", "0:a"), ("0:a", "0:v")])
def test_no_sound_is_lost_from_long_fragments(tmp_path, order):
    command = ["ffmpeg", "-v", "error", "-i", toned_video(tmp_path / "a.mkv", 16, "aac")]
    command += ["-map", order[0], "-map", order[1], "-c", "copy"]
    command += ["-movflags", "empty_moov", "-frag_duration", "8000000", tmp_path / "a.mp4"]
    subprocess.run(command, check=True)
    with Feed(live_address(f"growing:{tmp_path / 'a.mp4'}"), tmp_path) as feed:
        until(lambda: feed.tape.info.duration > 15.5)
    assert len(files(feed.tape)) == 1
    heard = onsets(Tape.load(feed.tape.folder), 0.5)
    assert heard[:14] == pytest.approx(range(1, 15), abs=0.1)


def test_pictures_wait_for_sound_that_keeps_arriving_long_after_them(tmp_path):
    packets = packets_of(toned_video(tmp_path / "a.ts", 24, "aac").read_bytes())
    lag = len(packets) * 7 / 24
    placed = sorted(enumerate(packets), key=lambda each: each[0] + lag * (pid_of(each[1]) == 0x101))
    tape = receive_bytes(tmp_path, b"".join(packet for _, packet in placed))
    assert onsets(Tape.load(tape.folder), 11.5) == pytest.approx(range(12, 24), abs=0.06)
    assert played(tape) == steady(range(600))


@pytest.mark.parametrize("longest_take", [3600, 8])
def test_sound_that_trails_a_jump_of_the_senders_clock_is_kept(tmp_path, monkeypatch, longest_take):
    monkeypatch.setattr(recorder, "LONGEST_TAKE", longest_take)
    packets = packets_of(toned_video(tmp_path / "a.ts", 8, "aac").read_bytes()) * 2
    lag = len(packets) / 16
    placed = sorted(enumerate(packets), key=lambda each: each[0] + lag * (pid_of(each[1]) == 0x101))
    tape = receive_bytes(tmp_path, b"".join(packet for _, packet in placed))
    assert onsets(Tape.load(tape.folder), 4.5)[:6] == pytest.approx(range(5, 11), abs=0.06)


def refreshing_stream(folder):
    return transport_stream(folder, 100, options=REFRESHING, background=lambda _: scenery(0))


def test_a_feed_with_only_intra_refresh_starts_once_the_picture_is_whole(tmp_path):
    data = refreshing_stream(tmp_path)
    numbers = played(receive_bytes(tmp_path, data[len(data) // 3 // TS_PACKET * TS_PACKET :]))
    first = numbers[0][1]
    assert 12 < first < 60
    assert numbers == steady(range(first, 100))


def test_intra_refresh_after_a_whole_key_frame_loses_nothing_and_is_divided(tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "LONGEST_TAKE", 40 / RATE)
    tape = receive_bytes(tmp_path, refreshing_stream(tmp_path))
    assert played(tape) == steady(range(100))
    assert len(files(tape)) == 3


@pytest.mark.parametrize("name", ["a.ts", "a.mkv"])
def test_a_growing_files_backlog_is_dated_by_when_it_was_written(tmp_path, name):
    path = numbered_video(tmp_path / name, 500, size=SIZE)
    written = time.time() - 100
    os.utime(path, (written, written))
    with Feed(live_address(f"growing:{path}"), tmp_path) as feed:
        until(lambda: feed.tape.info.duration > 19)
    ended = feed.tape.manifest.utc(500 / RATE)
    assert (ended - datetime.fromtimestamp(written, UTC)).total_seconds() == pytest.approx(0, abs=1)
    assert not feed.tape.manifest.gaps
