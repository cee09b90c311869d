import errno
import os
import shutil
import sys
import threading
from datetime import UTC, datetime
from fractions import Fraction
from itertools import islice, pairwise
from pathlib import Path

import av
import pytest

from savl.errors import SavlError
from savl.media.file import FileSource
from savl.media.live import disk, memory, recorder
from savl.media.live.address import live_address
from savl.media.live.feed import Feed
from savl.media.live.take_file import TakeFile
from savl.media.live.tape import Tape
from savl.media.live.tape_source import TapeSource
from savl.media.timecode import Clock, time_of_day
from tests.media.live.tapes import files, pid_of, played, receive, receive_bytes, shown, steady
from tests.senders import LOOPBACK, TS_PACKET, free_port, transport_stream, until
from tests.videos import RATE, numbered_video, read_number, scenery, video_with_late_streams

SOUND_PID = 0x100


def seconds_heard(container, stream):
    return sum(frame.samples / frame.sample_rate for frame in container.decode(stream))


@pytest.mark.parametrize(
    ("name", "details", "recorded_as"),
    [
        ("a.ts", {}, "h264"),
        ("a.flv", {}, "h264"),
        ("a.ts", {"codec": "libx265", "options": {"x265-params": "log-level=none"}}, "hevc"),
        ("a.ts", {"codec": "mpeg2video", "options": {"bf": "2"}}, "mpeg2video"),
        ("a.mkv", {"codec": "mjpeg", "pixel_format": "yuvj422p"}, "h264"),
        ("a.nut", {"codec": "rawvideo", "pixel_format": "yuyv422"}, "h264"),
        ("a.h264", {}, "h264"),
    ],
)
def test_every_frame_is_recorded_at_the_time_it_was_shown(tmp_path, name, details, recorded_as):
    tape = receive(numbered_video(tmp_path / name, 60, **details)).tape
    assert played(tape) == steady(range(60))
    [file] = files(tape)
    with FileSource(file) as recording:
        assert recording.info.codec == recorded_as
        assert recording.info.duration == tape.info.duration == 60 / RATE
        assert recording.info.start_timecode == tape.info.start_timecode


def test_a_copied_stream_is_not_encoded_again(tmp_path):
    sent = numbered_video(tmp_path / "a.ts", 30, background=scenery)
    with FileSource(sent) as original, FileSource(*files(receive(sent).tape)) as recording:
        pairs = zip(original.frames(), recording.frames(), strict=True)
        assert all((one.picture() == other.picture()).all() for one, other in pairs)


def test_uneven_timestamps_are_kept_exactly(tmp_path):
    times = [Fraction(3600 * n + 700 * (n % 3), 90000) for n in range(80)]
    tape = receive(numbered_video(tmp_path / "a.ts", times=times)).tape
    assert played(tape) == list(zip(times, range(80), strict=True))


@pytest.mark.parametrize(("name", "wanted"), [("a.ts", True), ("a.flv", True), ("a.ts", False)])
def test_sound_is_recorded_unless_it_is_turned_off(tmp_path, name, wanted):
    tape = receive(numbered_video(tmp_path / name, 50, sound_seconds=2), sound=wanted).tape
    with av.open(*files(tape)) as recording:
        lengths = [seconds_heard(recording, each) for each in recording.streams.audio]
    assert lengths == ([pytest.approx(2, abs=0.1)] if wanted else [])


def test_a_camera_is_encoded_with_its_sound(tmp_path):
    graph = "testsrc=size=321x181:rate=30:duration=2[out0];sine=duration=2[out1]"
    with Feed(live_address(f"lavfi:{graph}"), tmp_path) as feed:
        until(lambda: feed.status().ended)
    with av.open(*files(feed.tape)) as recording:
        video, sound = recording.streams.video[0], recording.streams.audio[0]
        size = video.codec_context.width, video.codec_context.height
        assert (video.name, video.frames, size) == ("h264", 60, (322, 182))
        assert sound.name == "aac"
        assert seconds_heard(recording, sound) == pytest.approx(2, abs=0.1)


def test_a_network_camera_with_no_timestamps_is_timed_by_arrival(tmp_path, sender):
    details = {"codec": "mjpeg", "pixel_format": "yuvj420p"}
    sender.send(numbered_video(tmp_path / "a.mjpg", 100, **details).read_bytes(), over_seconds=4)
    with Feed(live_address(sender.url), tmp_path) as feed:
        until(lambda: feed.tape.info.duration > 2)
    numbers = [number for _, number in played(feed.tape)]
    assert numbers == sorted(set(numbers))
    assert numbers[0] == 0 < numbers[-1]


def test_joining_mid_gop_starts_at_the_next_key_frame(tmp_path):
    data = transport_stream(tmp_path)
    tape = receive_bytes(tmp_path, data[len(data) // 8 // TS_PACKET * TS_PACKET :])
    assert played(tape) == steady(range(24, 100))


def test_lost_packets_leave_later_frames_where_they_belong(tmp_path):
    data = transport_stream(tmp_path, background=lambda _: scenery(0))
    hole = len(data) * 2 // 5 // TS_PACKET * TS_PACKET
    tape = receive_bytes(tmp_path, data[:hole] + data[hole + 6 * TS_PACKET :])
    frames = played(tape)
    assert len(frames) < 100
    assert frames[-28:] == steady(range(100))[-28:]
    assert not tape.manifest.gaps


@pytest.mark.parametrize(
    ("first", "second"),
    [(5000, 10), (10, 5000), (Fraction(2**33, 90000) - 3, Fraction(2**33, 90000) - 1)],
    ids=["back", "forward", "wrap"],
)
def test_a_jump_of_the_senders_clock_leaves_no_trace(tmp_path, first, second):
    data = b"".join(
        transport_stream(tmp_path, times=[start + n / RATE for n in range(50)])
        for start in (first, second)
    )
    tape = receive_bytes(tmp_path, data)
    assert played(tape) == steady([*range(50), *range(50)])
    assert len(files(tape)) == 1


def test_a_change_of_resolution_begins_a_new_file(tmp_path):
    data = transport_stream(tmp_path, 50) + transport_stream(tmp_path, 50, size=(640, 480))
    tape = receive_bytes(tmp_path, data)
    assert played(tape) == steady([*range(50), *range(50)])
    with FileSource(files(tape)[1]) as second:
        assert (second.info.width, second.info.height) == (640, 480)


def test_a_sender_that_stops_reordering_its_pictures_loses_none(tmp_path):
    unordered = transport_stream(tmp_path, 40, options={"preset": "ultrafast"})
    tape = receive_bytes(tmp_path, transport_stream(tmp_path, 40) + unordered)
    assert played(tape) == steady([*range(40), *range(40)])


def test_hevc_whose_parameters_change_is_recorded_with_them(tmp_path):
    def sent(parameters):
        options = {"x265-params": f"log-level=none:{parameters}"}
        return transport_stream(tmp_path, 40, size=(128, 72), codec="libx265", options=options)

    one, other = sent("ctu=64"), sent("ctu=16:sao=0")
    tape = receive_bytes(tmp_path, one + one + other + one)
    assert played(tape) == steady([*range(40)] * 4)
    assert [b"hvc1" in file.read_bytes() for file in files(tape)] == [True, False]


def test_a_change_of_codec_ends_the_connection(tmp_path):
    data = transport_stream(tmp_path, 200, size=(128, 72))
    (tmp_path / "a.ts").write_bytes(data + transport_stream(tmp_path, 50, codec="mpeg2video"))
    feed = receive(tmp_path / "a.ts")
    assert feed.status().problems == ("test has changed its codec.",)
    assert played(feed.tape)[:190] == steady(range(190))


def test_a_stream_that_joins_a_feed_late_is_passed_over(tmp_path):
    feed = receive(video_with_late_streams(tmp_path / "a.ts", 300))
    assert feed.status().problems == ()
    assert played(feed.tape) == steady(range(300))


def test_a_long_run_is_divided_into_files_without_losing_a_frame(tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "LONGEST_TAKE", Fraction(3, 2))
    tape = receive_bytes(tmp_path, transport_stream(tmp_path))
    assert played(tape) == steady(range(100))
    assert len(files(tape)) == 3


def test_timecode_is_the_time_of_day_unless_the_feed_has_its_own(tmp_path):
    before = datetime.now(UTC)
    plain = receive(numbered_video(tmp_path / "a.ts", codec="mpeg2video")).tape
    assert abs(plain.manifest.began - before).total_seconds() < 60
    assert plain.info.start_timecode == time_of_day(plain.manifest.began.astimezone(), RATE)

    in_pictures = {"codec": "mpeg2video", "options": {"gop_timecode": "10:20:30:04"}}
    assert receive(numbered_video(tmp_path / "b.ts", **in_pictures)).tape.info.start_timecode == (
        "10:20:30:04"
    )
    tagged = numbered_video(tmp_path / "c.mkv", tags={"timecode": "01:02:03:04"})
    assert receive(tagged).tape.info.start_timecode == "01:02:03:04"


def test_a_dropped_connection_is_remade_and_timecode_runs_on(tmp_path, sender):
    data = transport_stream(tmp_path, 40)
    sender.send(data)
    sender.hang_up(for_seconds=3.5)
    with Feed(live_address(sender.url), tmp_path) as feed:
        assert "no signal" in until(lambda: feed.status().problems)[0]
        sender.send(data)
        sender.hang_up()
        tape = feed.tape
        until(lambda: sum(take.end - take.start for take in tape.manifest.takes) == 80 / RATE)
    [(lost, regained)] = tape.manifest.gaps
    assert lost == 40 / RATE
    assert played(tape) == steady(range(40)) + [(regained + t, n) for t, n in steady(range(40))]
    with FileSource(files(tape)[1]) as second:
        clock = Clock(RATE, tape.info.start_timecode)
        assert second.info.start_timecode == clock.timecode(regained)
    with TapeSource(tape) as source:
        assert next(source.frames((lost + regained) / 2)).time == regained
        with pytest.raises(SavlError, match="no picture at"):
            source.frame_at(lost)


def test_a_fault_in_reconnecting_is_reported_and_the_feed_tries_again(
    tmp_path, sender, monkeypatch
):
    def fail_once(*details, **choices):
        monkeypatch.undo()
        raise KeyError("hunter2")

    data = transport_stream(tmp_path, 50)
    sender.send(data)
    with Feed(live_address(sender.url), tmp_path) as feed:
        monkeypatch.setattr(av, "open", fail_once)
        sender.hang_up()
        sender.send(data)
        sender.hang_up()
        until(lambda: f"Receiving {sender.url} failed: KeyError." in feed.status().problems)
        until(lambda: len(files(feed.tape)) > 1)


def test_playing_goes_from_the_disk_to_memory_and_follows_the_edge(tmp_path, sender, monkeypatch):
    monkeypatch.setattr(memory, "SECONDS_KEPT", 6)
    data = transport_stream(tmp_path, 500, size=(128, 72))
    sender.send(data[: len(data) * 4 // 5])
    with Feed(live_address(sender.url), tmp_path) as feed, TapeSource(feed.tape) as source:
        until(lambda: feed.tape.info.duration > 15)
        assert feed.tape.key_before(Fraction(5)) is None
        sender.send(data[len(data) * 4 // 5 :], over_seconds=0.5)
        sender.hang_up()
        frames = list(islice(source.frames(), 500))
        assert shown(frames) == steady(range(500))
        assert source.is_behind(frames[0])
        assert not source.is_behind(frames[-1])
        for number in (499, 3, 200, 450):
            assert read_number(source.frame_at(number / RATE).picture()) == number


def test_waiting_at_the_edge_can_be_interrupted(tmp_path, sender):
    sender.send(transport_stream(tmp_path, 50))
    sender.hang_up()
    with Feed(live_address(sender.url), tmp_path) as feed, TapeSource(feed.tape) as source:
        frames = source.frames()
        assert len(list(islice(frames, 50))) == 50
        threading.Timer(0.1, source.interrupt).start()
        assert list(frames) == []
        assert feed.tape.live


def test_with_recording_off_only_the_recent_past_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "SECONDS_KEPT", 2)
    tape = receive_bytes(tmp_path, transport_stream(tmp_path, 150), record=False)
    assert not list(tape.folder.glob("*.mov"))
    assert not tape.holds(Fraction(1))
    assert shown(TapeSource(tape).frames()) == steady(range(150))[120:]
    with pytest.raises(SavlError, match="was not recorded"):
        next(TapeSource(Tape.load(tape.folder)).frames())


def test_a_growing_file_is_followed(tmp_path):
    data, path = transport_stream(tmp_path, 150), tmp_path / "growing.ts"
    path.write_bytes(data[: len(data) // 2])
    with Feed(live_address(f"growing:{path}"), tmp_path) as feed:
        with path.open("ab") as file:
            file.write(data[len(data) // 2 :])
        assert shown(islice(TapeSource(feed.tape).frames(), 140)) == steady(range(140))


def test_a_recording_that_was_never_closed_plays_and_keeps_its_timecode(tmp_path, sender):
    sender.send(transport_stream(tmp_path, 200), over_seconds=2)
    with Feed(live_address(sender.url), tmp_path) as feed:
        until(lambda: feed.tape.info.duration > 7)
        assert not Tape.load(feed.tape.folder).manifest.closed
        wreck = shutil.copytree(feed.tape.folder, tmp_path / "wreck")
    salvaged = Tape.load(wreck)
    assert salvaged.manifest.closed
    assert shown(TapeSource(salvaged).frames())[:140] == steady(range(140))
    with FileSource(*files(salvaged)) as recording:
        assert recording.info.start_timecode == feed.tape.info.start_timecode


def test_sound_that_never_comes_does_not_keep_pictures_from_the_disk(tmp_path, sender):
    data = transport_stream(tmp_path, 200, sound_seconds=1)
    packets = (data[first : first + TS_PACKET] for first in range(0, len(data), TS_PACKET))
    sender.send(b"".join(packet for packet in packets if pid_of(packet) != SOUND_PID))
    with Feed(live_address(sender.url), tmp_path) as feed:
        until(lambda: feed.tape.info.duration > 7)
        with av.open(*files(feed.tape)) as unfinished:
            assert not unfinished.streams.audio
            assert len(list(unfinished.decode(video=0))) > 100


def test_a_full_disk_stops_the_recording_until_there_is_room(tmp_path, sender, monkeypatch):
    monkeypatch.setattr(recorder, "SECONDS_BEFORE_RESUMING", 0)
    usage = shutil.disk_usage(tmp_path)._replace(free=disk.RESERVE_BYTES + 10**5)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    sender.send(transport_stream(tmp_path, 1500, size=(128, 72)), over_seconds=60)
    with Feed(live_address(sender.url), tmp_path) as feed:
        assert "nearly full" in until(lambda: feed.status().problems)[0]
        assert feed.status().recording
        usage = usage._replace(free=disk.RESERVE_BYTES)
        until(lambda: feed.tape.manifest.takes[-1].file is None)
        assert "The disk is full" in feed.status().problems[-1]
        assert not feed.status().recording
        usage = usage._replace(free=10**13)
        until(lambda: feed.tape.manifest.takes[-1].file)
        assert feed.status().recording
        assert not any("disk" in problem for problem in feed.status().problems)
    recorded, unrecorded, resumed = feed.tape.manifest.takes
    assert (recorded.end, unrecorded.end) == (unrecorded.start, resumed.start)
    with FileSource(files(feed.tape)[0]) as recording:
        assert recording.info.duration == recorded.end
    with TapeSource(Tape.load(feed.tape.folder)) as source:
        assert read_number(source.frame_at(resumed.start).picture()) == resumed.start * RATE


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has a device that is always full.")
def test_a_failed_write_stops_only_the_recording(tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "TakeFile", lambda _, *rest: TakeFile(Path("/dev/full"), *rest))
    feed = receive(numbered_video(tmp_path / "a.ts", 100))
    assert os.strerror(errno.ENOSPC) in feed.status().problems[0]
    assert not files(feed.tape)
    assert shown(TapeSource(feed.tape).frames()) == steady(range(100))
    assert all(one.end == other.start for one, other in pairwise(feed.tape.manifest.takes))


def test_a_refusal_names_the_host_but_not_the_password(tmp_path):
    host = f"{LOOPBACK}:{free_port()}"
    with pytest.raises(SavlError) as refusal:
        Feed(live_address(f"rtsp://admin:hunter2@{host}/hunter2?key=hunter2"), tmp_path)
    assert str(refusal.value) == f"rtsp://{host} cannot be opened: Connection refused."
    assert not list(tmp_path.iterdir())
