"""Every channel of every sound stream, on the disk, in memory and in a recording's facts."""

import json
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from savl.media.file import FileSource
from savl.media.live import microphone
from savl.media.live.address import Address, live_address
from savl.media.live.feed import Feed
from savl.media.live.manifest import FILE_NAME, Manifest
from savl.media.live.microphone import Microphone
from savl.media.live.tape import Tape
from savl.media.sound_tracks import SAMPLE_RATE
from tests.media.live.tapes import files, onsets, receive, receive_bytes, sounds
from tests.senders import transport_stream, until
from tests.tones import toned_video
from tests.videos import numbered_video

SIZE = (128, 72)
NULL_CARDS = "pcm.sysdefault { @args [ CARD ] @args.CARD.type string type null }"


def pitch_of(channel):
    """The fourth is low enough for a subwoofer."""
    return 60 if channel == 3 else 300 + 100 * channel


def tones(channels, layout):
    waves = "|".join(f"sin(2*PI*{pitch_of(channel)}*t)/4" for channel in channels)
    return f"aevalsrc='{waves}':c={layout}:s=48000"


def with_tracks(path, layouts, *options):
    """Three seconds of video, with a pitch for each channel. `layouts` pairs counts with names."""
    pictures = numbered_video(path.with_name("pictures.mp4"), 75, size=SIZE)
    command, first = ["ffmpeg", "-y", "-v", "error", "-i", pictures], 0
    for count, layout in layouts:
        command += ["-f", "lavfi", "-t", "3", "-i", tones(range(first, first + count), layout)]
        first += count
    command += [word for number in range(len(layouts) + 1) for word in ("-map", str(number))]
    subprocess.run([*command, "-c:v", "copy", *options, path], check=True)
    return path


def pitches(tape, start=1):
    """The strongest in each channel, over a second."""
    second = np.concatenate([block.samples for block in sounds(tape, start)], 1)[:, :SAMPLE_RATE]
    return abs(np.fft.rfft(second, SAMPLE_RATE)).argmax(axis=1).tolist()


@pytest.mark.parametrize(
    ("name", "codec", "layouts"),
    [
        ("a.ts", "aac", [(1, "mono")] * 4),
        ("a.ts", "mp2", [(2, "stereo"), (1, "mono")]),
        ("a.ts", "aac", [(6, "5.1")]),
        ("a.ts", "ac3", [(6, "5.1(side)"), (2, "stereo")]),
        ("a.mkv", "pcm_s16le", [(8, "7.1")]),
        ("a.nut", "pcm_s24le", [(16, "hexadecagonal"), (1, "mono")]),
        ("a.mkv", "flac", [(6, "5.1")]),
    ],
)
def test_every_channel_is_kept_and_declared(tmp_path, name, codec, layouts):
    tape = receive(with_tracks(tmp_path / name, layouts, "-c:a", codec)).tape
    counts, recorded = tuple(count for count, _ in layouts), Tape.load(tape.folder)
    assert tape.remembers_sound(Fraction(1, 2))
    assert pitches(tape) == pitches(recorded) == [pitch_of(n) for n in range(sum(counts))]
    with FileSource(*files(tape)) as file:
        for info in (tape.info, recorded.info, file.info):
            assert (info.sound_channels, info.sound_tracks) == (sum(counts), counts)


@pytest.mark.parametrize(
    ("language", "role"), [("fra", "0"), ("nar", "0"), ("eng", "visual_impaired")]
)
def test_an_alternative_track_is_recorded_but_not_mixed_in(tmp_path, language, role):
    languages = ["-metadata:s:a:0", "language=eng", "-metadata:s:a:1", f"language={language}"]
    languages += ["-disposition:a:1", role]
    tape = receive(with_tracks(tmp_path / "a.ts", [(2, "stereo")] * 2, *languages)).tape
    for each in (tape, Tape.load(tape.folder)):
        tracks = sounds(each, 1)[0].tracks
        assert [(t.language, t.default) for t in tracks] == [("eng", True), (language, False)]


def test_the_sound_of_another_programme_is_left_out(tmp_path):
    programmes = ["-program", "program_num=1:st=1", "-program", "program_num=2:st=0:st=2"]
    tape = receive(with_tracks(tmp_path / "a.ts", [(1, "mono")] * 2, *programmes)).tape
    assert pitches(Tape.load(tape.folder)) == [pitch_of(1)]


def test_a_microphone_keeps_all_its_channels(tmp_path):
    camera = live_address("lavfi:color=size=64x36:rate=25,realtime")
    quad = live_address(f"lavfi:{tones(range(4), 'quad')},arealtime")
    with Feed(replace(camera, microphone=quad), tmp_path) as feed:
        until(lambda: feed.tape.info.duration > 3)
    assert pitches(Tape.load(feed.tape.folder)) == pytest.approx([300, 400, 500, 60], abs=5)


def test_uncompressed_sound_keeps_time_past_what_is_lost(tmp_path):
    toned, holed = toned_video(tmp_path / "a.mkv", 4, "pcm_s16le"), tmp_path / "holed.nut"
    hole = ["-af", "aselect='not(between(t,1.3,1.7))'", "-ac", "4", "-c:a", "pcm_s16le"]
    subprocess.run(["ffmpeg", "-v", "error", "-i", toned, "-c:v", "copy", *hole, holed], check=True)
    tape = receive(holed).tape
    assert tape.info.sound_tracks == (4,)
    assert onsets(Tape.load(tape.folder), 0.5) == pytest.approx([1, 2, 3], abs=0.03)


@pytest.fixture
def changing(tmp_path):
    """A recording whose sound goes from stereo to 5.1."""
    stereo, surround = (
        with_tracks(tmp_path / "a.ts", [layout], "-c:a", "ac3").read_bytes()
        for layout in [(2, "stereo"), (6, "5.1(side)")]
    )
    return receive_bytes(tmp_path, stereo + surround)


def test_each_take_has_its_own_tracks(changing):
    manifest = Manifest.read(changing.folder)
    assert [manifest.info_of(take).sound_tracks for take in manifest.takes] == [(2,), (6,)]
    assert manifest.info.sound_channels == 6
    for tape in (changing, Tape.load(changing.folder)):
        assert pitches(tape, 4.5) == [pitch_of(n) for n in range(6)]


def test_a_take_has_the_size_rate_and_timecode_of_its_file(tmp_path, sender):
    sender.send(transport_stream(tmp_path, 100, rate=Fraction(50), size=SIZE))
    sender.hang_up()
    sender.send(transport_stream(tmp_path, 50, size=(256, 144), pixel_aspect=Fraction(4, 3)))
    sender.hang_up()
    with Feed(live_address(sender.url), tmp_path) as feed:
        until(lambda: sum(take.end - take.start for take in feed.tape.manifest.takes) == 4)
    manifest = feed.tape.manifest
    assert [manifest.info_of(take).rate for take in manifest.takes] == [50, 25]
    for take in manifest.takes:
        with FileSource(feed.tape.folder / take.file) as file:
            assert manifest.info_of(take) == file.info


def test_a_manifest_that_does_not_state_the_sound_is_completed_from_the_files(changing):
    path = changing.folder / FILE_NAME
    stated = json.loads(path.read_text())
    stated["first"] |= {"sound_channels": 0, "sound_tracks": []}
    for take in stated["takes"]:
        del take["info"], take["tracks"]
    path.write_text(json.dumps(stated))
    copy = Manifest.read(changing.folder)
    for tape in (Tape.load(changing.folder), Tape.of_copy(changing.folder, copy)):
        assert [take.info.sound_tracks for take in tape.manifest.takes] == [(2,), (6,)]
        assert tape.info.sound_channels == 6
    assert Tape.of_copy(changing.folder / "moved away", copy).manifest == copy


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has ALSA.")
def test_a_usb_interface_is_asked_for_all_its_channels(tmp_path, monkeypatch):
    (tmp_path / "USB").mkdir()
    formats = "Playback:\n    Channels: 10\nCapture:\n    Channels: 2\n    Channels: 8\n"
    (tmp_path / "USB" / "stream0").write_text(formats)
    (tmp_path / "alsa.conf").write_text(NULL_CARDS)
    monkeypatch.setattr(microphone, "_SOUND_CARDS", tmp_path)
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    for card, channels in [("USB", 8), ("Other", 2)]:
        with closing(Microphone(Address("it", f"sysdefault:CARD={card}", "alsa"))) as opened:
            assert opened.stream.codec_context.channels == channels
