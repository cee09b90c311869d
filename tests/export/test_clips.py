from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest

from savl.errors import SavlError
from savl.media.file import FileSource
from savl.media.sound_tracks import SAMPLE_RATE
from tests.senders import transport_stream, until
from tests.tones import LOUD, toned_video
from tests.videos import numbered_video, read_number, scenery, truncate

NTSC = Fraction(30000, 1001)
SMALL = (160, 90)


def pictures(path):
    """As plain FFmpeg decodes them, which turns nothing upright."""
    with av.open(f"file:{path}") as container:
        return [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]


def numbers(path):
    return list(map(read_number, pictures(path)))


def facts(path):
    with FileSource(Path(path)) as source:
        return source.info


def tones(path):
    """The times at which they begin."""
    with av.open(f"file:{path}") as container:
        frames = list(container.decode(audio=0))
    samples = np.concatenate([frame.to_ndarray()[0] for frame in frames])
    loud = np.flatnonzero(np.abs(samples) > LOUD)
    onsets = loud[np.diff(loud, prepend=-SAMPLE_RATE) > SAMPLE_RATE / 10]
    return list(frames[0].time + onsets / SAMPLE_RATE)


def test_clips_have_the_exported_frames_with_handles_and_the_sources_timecode(logger):
    logger.tag("second.mov", "cat", 4.4, 5.2)
    logger.tag("second.mov", "dog", 8, 9)
    logger.tag("second.mov", "cat", 11.8, 12)

    files = logger.clips("cats", category="cat", origin="operator", handles=0.4)

    assert list(map(str, files)) == ["cats/second 10000400 cat.mp4", "cats/second 10001110 cat.mp4"]
    assert [numbers(file) for file in files] == [list(range(100, 140)), list(range(285, 300))]
    assert [facts(file).start_timecode for file in files] == ["10:00:04:00", "10:00:11:10"]
    assert facts(files[0]).duration == Fraction(40, 25)


def test_overlapping_handles_are_merged(logger):
    logger.tag("second.mov", "cat", 0.2, 1)
    logger.tag("second.mov", "dog", 1.6, 2)

    [file] = logger.clips("out", origin="operator", handles=0.4)

    assert (file.name, numbers(file)) == ("second 10000000 cat+dog.mp4", list(range(60)))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("drop.mov", {"rate": NTSC, "tags": {"timecode": "01:00:59;10"}}),
        ("milliseconds.mkv", {"rate": NTSC}),
        ("late.ts", {"times": [Fraction(n, 25) + 7 for n in range(50)]}),
        ("turned.mp4", {"rotation": 90, "mirrored": True}),
        ("anamorphic.mp4", {"pixel_aspect": Fraction(4, 3)}),
    ],
)
def test_awkward_footage_is_cut_on_its_frames_and_upright(logger, name, options):
    clock = facts(numbered_video(Path(name), size=SMALL, **options))
    logger.tag(name, "cat", 27 / clock.rate, 39 / clock.rate)
    [entry] = logger.entries()

    [file] = logger.clips("out", handles=0)

    cut = facts(file)
    assert numbers(file) == list(range(27, 39))
    assert ((cut.width, cut.height), cut.rate) == (SMALL, clock.rate)
    assert cut.start_timecode == entry.columns()["start_tc"]


@pytest.mark.parametrize("height", [90, 720])
def test_colours_are_kept_whichever_matrix_the_source_has(logger, height):
    red = np.full((9, 16, 3), (200, 40, 30), np.uint8)
    size = height * 16 // 9, height
    with FileSource(
        numbered_video(Path("red.mp4"), 2, size=size, background=lambda _: red)
    ) as file:
        shown = file.frame_at(Fraction(0)).picture()[-1, -1]
    logger.tag("red.mp4", "red", 0, 0.08)

    [clip] = logger.clips("out")

    assert list(pictures(clip)[0][-1, -1]) == pytest.approx(list(shown), abs=4)


@pytest.mark.parametrize("sound_starts", [0, 0.5, -0.5])
def test_sound_is_in_step_with_the_pictures(logger, sound_starts):
    logger.tag(toned_video(Path("toned.mov"), 4, "pcm_s16le", sound_starts), "cat", 1.4, 3.4)

    [file] = logger.clips("out", handles=0)

    assert tones(file) == pytest.approx([0.6, 1.6], abs=0.003)


def test_a_reel_joins_sources_of_any_size_rate_and_sound(logger):
    logger.tag(numbered_video(Path("tall.mp4"), rate=Fraction(50), size=(90, 160)), "cat", 0.2, 0.6)
    logger.tag(toned_video(Path("toned.mov"), 4, "aac"), "cat", 0.8, 1.4)
    logger.tag("toned.mov", "cat", 2.6, 3.2)

    logger.clips("reel.mp4", origin="operator", handles=0)

    shown = pictures("reel.mp4")
    assert {picture.shape for picture in shown} == {(180, 320, 3)}
    assert [read_number(picture[:, 109:210]) for picture in shown[:10]] == list(range(10, 30, 2))
    assert shown[0][:, :100].max() < 8
    assert list(map(read_number, shown[10:])) == [*range(20, 35), *range(65, 80)]
    assert tones("reel.mp4") == pytest.approx([0.6, 1.4], abs=0.003)
    with av.open("reel.mp4") as reel:
        chapters = [(c["start"] * c["time_base"], c["metadata"]["title"]) for c in reel.chapters()]
    assert chapters[1] == (Fraction("0.4"), "cat (toned.mov 00:00:00:20)")


def test_prores_is_written_as_quicktime(logger):
    logger.tag(toned_video(Path("toned.mov"), 2, "aac"), "cat", 1, 1.2)

    [file] = logger.clips("out", handles=0, codec="prores")

    assert (file.suffix, facts(file).codec, numbers(file)) == (".mov", "prores", [*range(25, 30)])


def test_names_stay_in_the_folder_and_apart(logger):
    for day in ("monday", "tuesday"):
        Path(day).mkdir()
        video = numbered_video(Path(day, "C0001.MP4"), 5 + len(day), size=SMALL)
        logger.tag(video, "../../" + "猫" * 90, 0, 0.2)

    files = logger.clips("out")

    assert sorted(Path("out").iterdir()) == sorted(files)
    assert [len(numbers(file)) for file in files] == [11, 12]


@pytest.mark.parametrize(
    ("destination", "options", "cause"),
    [
        ("second.mov", {"overwrite": True}, "belongs to the project"),
        ("first.mp4", {}, "already exists"),
        ("reel.avi", {}, "must be named .mp4 or .mov"),
        ("reel.mp4", {"codec": "prores"}, "must be named .mov"),
        ("out", {"codec": "divx"}, "no codec 'divx'"),
        ("out", {"start": 9}, "nothing to cut"),
        ("out", {"handles": -1}, "not a number of seconds"),
        ("missing/reel.mp4", {}, "cannot be written"),
    ],
)
def test_a_mistake_writes_nothing(logger, destination, options, cause):
    logger.tag("second.mov", "cat", 1, 2)
    before = {file: file.read_bytes() for file in Path().glob("*.*")}

    with pytest.raises(SavlError, match=cause):
        logger.clips(destination, origin="operator", **options)

    assert {file: file.read_bytes() for file in Path().glob("*.*")} == before
    assert not Path("out").exists()


def test_footage_that_stops_short_leaves_no_clip_at_all(logger):
    options = {"size": SMALL, "container_options": {"movflags": "faststart"}}
    video = truncate(numbered_video(Path("short.mp4"), 200, **options), 0.7)
    logger.tag(video, "cat", 0, 0.2)
    logger.tag(video, "cat", 1, 7.9)

    with pytest.raises(SavlError, match="its pictures stop at"):
        logger.clips("out", origin="operator", handles=0)

    assert not [*Path().glob("out"), *Path().glob(".savl*")]


def test_a_recording_is_cut_with_handles_that_stop_at_its_gaps(logger, sender, tmp_path):
    take = transport_stream(tmp_path, 40, background=scenery)
    sender.send(take)
    sender.hang_up(for_seconds=2)
    sender.send(take)
    sender.hang_up()
    with logger.session(sender.url) as session:
        [source] = session.clips
        [(_, back)] = until(lambda: session.view(source).gaps)
        until(lambda: session.view(source).duration == back + Fraction(40, 25))
    for start in (Fraction("1.2"), back + Fraction("0.2")):
        logger.tag(session.clips[source].path, "cat", start, start + Fraction("0.2"))

    logger.clips("reel.mov", origin="operator", handles=0.4)

    assert numbers("reel.mov") == [*range(20, 40), *range(20)]
