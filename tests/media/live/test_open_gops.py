"""Where one file of a recording gives way to the next, in the middle of an open GOP."""

from fractions import Fraction

import av
import pytest

from savl.media.file import FileSource
from savl.media.live import recorder
from savl.media.live.tape import Tape
from savl.media.live.tape_source import TapeSource
from savl.media.timecode import Clock
from tests.media.live.tapes import files, played, receive, receive_bytes, shown, steady
from tests.videos import RATE, numbered_video, read_number, scenery

COUNT = 80
SIZE = (128, 72)
_GOP = "keyint=12:scenecut=0:b-adapt=0:open-gop=1:bframes=4"
OPEN_GOPS = {
    "mpeg2video": {"bf": "2"},
    "libx264": {"preset": "veryfast", "x264-params": _GOP},
    "libx265": {"x265-params": f"log-level=none:{_GOP}"},
}


@pytest.fixture(autouse=True)
def short_files(monkeypatch):
    monkeypatch.setattr(recorder, "LONGEST_TAKE", Fraction(3, 4))


def open_gops(path, codec, **details):
    details |= {"size": SIZE, "codec": codec, "options": OPEN_GOPS[codec]}
    return numbered_video(path, COUNT, background=lambda _: scenery(0, SIZE), **details)


@pytest.mark.parametrize("codec", OPEN_GOPS)
def test_every_picture_plays_and_can_be_sought(tmp_path, codec):
    tape = receive(open_gops(tmp_path / "a.ts", codec)).tape
    assert len(files(tape)) > 2
    assert not tape.manifest.gaps
    assert played(tape) == steady(range(COUNT))
    for each in (tape, Tape.load(tape.folder)):
        with TapeSource(each) as source:
            found = [source.frame_at(number / RATE) for number in reversed(range(COUNT))]
        assert shown(reversed(found)) == steady(range(COUNT))


@pytest.mark.parametrize("codec", OPEN_GOPS)
def test_each_file_decodes_alone_to_the_senders_pictures_and_timecodes(tmp_path, codec):
    sent = open_gops(tmp_path / "a.ts", codec)
    tape = receive(sent).tape
    with FileSource(sent) as original:
        pictures = [frame.picture() for frame in original.frames()]
    for take in tape.manifest.takes:
        first = int(take.start * RATE)
        with av.open(tape.folder / take.file) as container:
            stored = container.streams.video[0].frames
        with FileSource(tape.folder / take.file) as file:
            frames = list(file.frames())
            assert file.info.start_timecode == Clock(RATE, tape.info.start_timecode).label(first)
        assert len(frames) == stored >= (take.end - take.start) * RATE
        assert shown(frames) == steady(range(first, first + stored))
        assert all((frame.picture() == pictures[first + n]).all() for n, frame in enumerate(frames))


@pytest.mark.parametrize("rate", [Fraction(30000, 1001), Fraction(24000, 1001)])
def test_timestamps_in_milliseconds_gain_and_lose_no_frame(tmp_path, rate):
    tape = receive(open_gops(tmp_path / "a.flv", "libx264", rate=rate)).tape
    assert len(files(tape)) > 2
    assert [(round(time * rate), n) for time, n in played(tape)] == [(n, n) for n in range(COUNT)]


def test_a_broadcast_that_changes_its_aspect_loses_no_picture(tmp_path):
    data = open_gops(tmp_path / "a.ts", "mpeg2video").read_bytes()
    # Each sequence header gives the size, and then a code for the aspect: 1 is square, 2 is 4:3.
    header = b"\0\0\1\xb3\x08\x00\x48"
    first, *others = data.split(header)
    squared = [bytes([0x20 | each[0] & 0xF]) + each[1:] for each in others[1:]]
    tape = receive_bytes(tmp_path, header.join([first, others[0], *squared]))
    assert [take.info.width for take in tape.manifest.takes[:2]] == [128, 96]
    with FileSource(files(tape)[1]) as second:
        assert second.info.width == 96
    assert played(tape) == steady(range(COUNT))


def test_no_picture_is_lost_from_memory_when_nothing_is_recorded(tmp_path):
    tape = receive(open_gops(tmp_path / "a.ts", "mpeg2video"), record=False).tape
    assert len(tape.manifest.takes) > 2
    assert [read_number(f.picture()) for f in TapeSource(tape).frames()] == list(range(COUNT))
