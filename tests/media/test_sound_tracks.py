"""Every channel of every track is read, and the right ones are mixed."""

from fractions import Fraction
from itertools import pairwise

import av
import numpy as np
import pytest
from av.stream import Disposition

from savl.media.file import FileSource
from savl.media.mixing import Mixer
from savl.media.sound import sound_blocks
from savl.media.sound_tracks import SoundTrack
from tests.sounds import RATE, Track, heard, levels, pitched_video

DEFAULT = Disposition.default


def blocks_of(path, start=0):
    with FileSource(path) as source:
        return list(source.sound(Fraction(start)))


def joined(blocks):
    return np.concatenate([block.samples for block in blocks], axis=1)


def mix(path, channels=None):
    mixer = Mixer()
    return joined(mixer.stereo(block, channels) for block in blocks_of(path))


def aac(**facts):
    return Track("stereo", "aac", **facts)


@pytest.mark.parametrize(
    ("name", "layouts"),
    [
        ("a.mxf", ["mono"] * 8),
        ("a.mov", ["mono"] * 4),
        ("a.mkv", ["3 channels"]),
        ("a.mkv", ["6 channels"]),
        ("a.mxf", ["16 channels"]),
        ("a.mov", ["24 channels"]),
        ("a.mov", ["4 channels", "mono", "8 channels"]),
    ],
)
def test_each_microphone_is_read_apart_and_heard_alike_on_both_sides(tmp_path, name, layouts):
    video = pitched_video(tmp_path / name, [Track(each, end=0.6) for each in layouts], level=0.04)
    numbers = list(range(1, 1 + sum(av.AudioLayout(each).nb_channels for each in layouts)))

    assert heard(joined(blocks_of(video))) == [[number] for number in numbers]
    for side in mix(video):
        assert levels(side) == pytest.approx(dict.fromkeys(numbers, 0.028), abs=0.002)


@pytest.mark.parametrize("layout", ["5.1", "7.1", "hexadecagonal"])
def test_microphones_that_were_labelled_as_surround_are_all_heard(tmp_path, layout):
    video = pitched_video(tmp_path / "a.mov", [Track(layout, end=0.6)], level=0.05)

    left, right = heard(mix(video))

    assert {*left, *right} == set(range(1, 1 + av.AudioLayout(layout).nb_channels))


def test_surround_keeps_its_sides_and_its_balance(tmp_path):
    video = pitched_video(tmp_path / "a.mkv", [Track("5.1(side)", "flac", end=0.6)])

    left, right = map(levels, mix(video))

    assert left == pytest.approx({1: 0.1, 3: 0.071, 4: 0.05, 5: 0.071}, abs=0.002)
    assert right == pytest.approx({2: 0.1, 3: 0.071, 4: 0.05, 6: 0.071}, abs=0.002)


@pytest.mark.parametrize("layout", ["stereo", "2 channels"])
def test_stereo_is_left_as_it_is_however_loud(tmp_path, layout):
    video = pitched_video(tmp_path / "a.mkv", [Track(layout, end=0.6)], level=0.99)

    assert np.array_equal(mix(video), joined(blocks_of(video)))
    assert heard(mix(video, [1])) == [[2], [2]]


def test_one_live_microphone_is_not_diluted_and_many_do_not_clip(tmp_path):
    tracks = [Track(end=1)] * 16
    one = mix(pitched_video(tmp_path / "one.mxf", tracks, level=0.5, live=[14]))
    many = mix(pitched_video(tmp_path / "many.mxf", tracks, level=0.9))

    assert levels(one[0]) == pytest.approx({14: 0.354}, abs=0.002)
    assert 0.7 < abs(many).max() < 0.81
    # Clipping would leave them at other levels, and add other pitches.
    assert heard(many) == [list(range(1, 17))] * 2
    assert np.ptp(list(levels(many[0]).values())) < 0.003


@pytest.mark.parametrize(
    ("name", "tracks", "channels"),
    [
        ("a.mkv", [aac(), aac(disposition=DEFAULT)], {3, 4}),
        ("a.mp4", [aac(), aac(disposition=DEFAULT)], {3, 4}),
        ("a.mp4", [aac(language="eng", disposition=DEFAULT), aac(language="fra")], {1, 2}),
        ("a.ts", [aac(language="eng"), aac(language="fra"), aac(language="eng")], {1, 2, 5, 6}),
        ("a.ts", [aac(disposition=Disposition.visual_impaired, language="eng"), aac()], {3, 4}),
        ("a.mkv", [aac(disposition=DEFAULT), aac(disposition=Disposition.comment)], {1, 2}),
        ("a.mp4", [aac(), Track("5.1(side)", "ac3")], {1, 2}),
        ("a.mkv", [aac(language=each, disposition=DEFAULT) for each in ("eng", "fra")], {1, 2}),
        ("a.mp4", [aac(), aac()], {1, 2, 3, 4}),
        ("a.mkv", [Track(disposition=DEFAULT, language="eng"), Track(), Track()], {1, 2, 3}),
    ],
)
def test_alternatives_to_the_default_track_are_read_but_not_mixed(tmp_path, name, tracks, channels):
    video = pitched_video(tmp_path / name, tracks)

    left, right = heard(mix(video))

    assert {*left, *right} == channels
    assert heard(mix(video, [1])) == [[2], [2]]


def test_tracks_of_other_rates_starts_and_lengths_stay_in_step(tmp_path):
    tracks = [Track(end=1), Track(rate=44100, start=6, end=8), Track(rate=8000, start=0.4, end=7)]
    video = pitched_video(tmp_path / "a.mkv", tracks)

    for start, spans in [(0, [(0, 1), (6, 8), (0.4, 7)]), (5, [None, (6, 8), (5, 7)])]:
        blocks = blocks_of(video, start)
        assert all(one.end == other.time for one, other in pairwise(blocks))
        for row, span in zip(joined(blocks), spans, strict=True):
            loud = float(blocks[0].time) + np.flatnonzero(abs(row) > 0.05) / RATE
            assert [*loud[:1], *loud[-1:]] == pytest.approx(span or [], abs=0.002)


def test_a_track_that_cannot_be_decoded_takes_nothing_from_the_others(tmp_path):
    video = pitched_video(tmp_path / "a.mkv", [Track(codec="ac3"), aac(disposition=DEFAULT)])
    video.write_bytes(video.read_bytes().replace(b"A_AAC", b"A_ZZZ"))

    assert [track.channels for track in blocks_of(video)[0].tracks] == [1, 0]
    assert heard(mix(video)) == [[1], [1]]


def frame(tenths, layout="mono"):
    """A tenth of a second, whose samples are all 1."""
    channels = av.AudioLayout(layout).nb_channels
    made = av.AudioFrame.from_ndarray(np.ones((1, channels * 4800), np.float32), "flt", layout)
    made.sample_rate, made.pts, made.time_base = RATE, tenths * 4800, Fraction(1, RATE)
    return made


MONO = SoundTrack(("FC",))


def test_a_block_ends_where_a_track_changes_its_channels():
    frames = [(0, frame(n, "stereo" if n < 3 else "5.1")) for n in range(5)]

    blocks = list(sound_blocks(frames, [MONO]))

    assert [(float(b.end), len(b.samples)) for b in blocks] == [(0.25, 2), (0.3, 2), (0.5, 6)]
    assert all(block.samples.all() for block in blocks)


@pytest.mark.parametrize("strays", [1, 5])
def test_sound_goes_on_after_timestamps_that_damage_has_put_in_the_future(strays):
    times = [0, 1, *range(9000, 9000 + strays), *range(3, 10)]

    blocks = sound_blocks([(0, frame(n)) for n in times], [MONO])

    assert sum(block.samples.sum() for block in blocks if block.time < 1) == 9 * 4800


def test_a_live_track_that_stops_delays_the_rest_only_once_and_is_heard_on_its_return():
    newest = 0

    def arriving():
        nonlocal newest
        for newest in range(60):
            yield 0, frame(newest)
            if not 10 <= newest < 40:
                yield 1, frame(newest - 3)

    blocks = sound_blocks(arriving(), [MONO, MONO], Fraction(1, 10), live=True)
    seen = {block.time * 10: (newest, block.samples[:, 0].tolist()) for block in blocks}

    assert [seen[tenth] for tenth in (5, 30, 50)] == [(8, [1, 1]), (30, [1, 0]), (53, [1, 1])]
