"""ProRes clips keep every channel in its track, and H.264 clips mix them."""

from pathlib import Path

import av
import numpy as np
import pytest
from av.stream import Disposition

from savl.errors import SavlError
from tests.sounds import Track, decoded_tracks, heard, pitched_video


def tagged(logger, name, tracks, **options):
    logger.tag(pitched_video(Path(name), tracks, **options), "cat", 0.4, 1.4)


def cut(logger, **options):
    [file] = logger.clips("reel.mov", origin="operator", handles=0, overwrite=True, **options)
    return file


def pitches(path, *span):
    """By track, and then by channel."""
    return [heard(track, *span) for track in decoded_tracks(path)]


def layouts(path):
    with av.open(path) as container:
        return [stream.codec_context.layout.name for stream in container.streams.audio]


def test_h264_has_the_microphone_on_any_track(logger):
    tagged(logger, "a.mxf", [Track()] * 4, live=[2, 4])

    assert pitches(cut(logger)) == [[[2, 4], [2, 4]]]


def test_h264_of_many_loud_microphones_does_not_clip(logger):
    tagged(logger, "a.mxf", [Track("16 channels")], level=0.9)

    [track] = decoded_tracks(cut(logger))

    assert 0.5 < abs(track).max() < 1
    assert heard(track) == [list(range(1, 17))] * 2


@pytest.mark.parametrize(
    ("name", "own"),
    [
        ("a.mov", ["mono"] * 4),
        ("a.mxf", ["16 channels"]),
        ("a.mkv", ["6 channels", "3 channels"]),
        ("a.mov", ["5.1", "stereo", "mono"]),
        ("a.mov", ["FL", "FR", "LFE"]),
    ],
)
def test_prores_keeps_every_sample_in_its_own_track(logger, name, own):
    tagged(logger, name, [Track(layout) for layout in own])

    clip = cut(logger, codec="prores")

    assert layouts(clip) == layouts(name)
    for kept, whole in zip(decoded_tracks(clip), decoded_tracks(name), strict=True):
        assert np.array_equal(kept, whole[:, 19200:67200])


def test_a_prores_reel_has_room_for_the_tracks_of_all_its_sources(logger):
    tagged(logger, "a.mxf", [Track()] * 3)
    tagged(logger, "b.mov", [Track("stereo"), Track("4 channels")])

    reel = cut(logger, codec="prores")

    assert pitches(reel, 0.2, 0.8) == [[[1], [1]], [[2], [], [], []], [[3]]]
    assert pitches(reel, 1.2, 1.8) == [[[1], [2]], [[3], [4], [5], [6]], [[]]]
    assert layouts(reel) == ["stereo", "4 channels", "1 channels"]


def test_in_a_reel_with_surround_mono_is_in_the_centre(logger):
    tagged(logger, "a.mov", [Track()])
    tagged(logger, "b.mov", [Track("5.1")])

    reel = cut(logger, codec="prores")

    assert (layouts(reel), pitches(reel)) == (["5.1"], [[[], [], [1], [], [], []]])


def test_another_language_is_kept_in_prores_and_said_to_be_left_out_of_h264(logger):
    french = Track("stereo", "aac", language="fra")
    english = Track("stereo", "aac", language="eng", disposition=Disposition.default)
    tagged(logger, "a.mkv", [french, english])

    assert pitches(cut(logger)) == [[[3], [4]]]
    assert logger.warnings[-1] == (
        "a.mkv: sound track 1 is not the default, so it was left out (--channel 1 --channel 2)."
    )
    assert pitches(cut(logger, codec="prores")) == [[[1], [2]], [[3], [4]]]
    with av.open("reel.mov") as clip:
        flags = [bool(each.disposition & Disposition.default) for each in clip.streams.audio]
        assert (flags, clip.streams.audio[1].language) == ([False, True], "eng")


def test_a_track_that_cannot_be_decoded_is_reported(logger):
    video = pitched_video(Path("a.mkv"), [Track(codec="aac"), Track()])
    video.write_bytes(video.read_bytes().replace(b"A_AAC", b"A_ZZZ"))
    logger.tag(video, "cat", 0.4, 1.4)

    assert pitches(cut(logger, codec="prores")) == [[[2]]]
    assert logger.warnings[-1] == "a.mkv: sound track 1 cannot be decoded, so it was left out."


def test_channels_can_be_chosen(logger):
    tagged(logger, "a.mov", [Track("stereo"), Track(), Track("4 channels")])

    assert pitches(cut(logger, channels=[2, 5])) == [[[5], [2, 5]]]
    assert pitches(cut(logger, channels=[1, 2, 5], codec="prores")) == [[[1], [2]], [[5]]]


@pytest.mark.parametrize(
    ("channels", "cause"),
    [
        ([1, 3], "a.mov has no sound channel 3: its last is 2"),
        ([0], "start from 1"),
        ([], "from 1"),
    ],
)
def test_a_channel_that_is_not_there_is_refused(logger, channels, cause):
    tagged(logger, "a.mov", [Track("stereo")])

    with pytest.raises(SavlError, match=cause):
        cut(logger, channels=channels)

    assert not Path("reel.mov").exists()
