"""Every marker is on its frame, in the right file."""

import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import opentimelineio as otio
import pytest

from savl.errors import SavlError
from savl.export.log import NO_SIGNAL, Log
from savl.project.entries import Origin
from savl.project.sources import Clip
from tests.export.logs import NTSC, PAL, clip, entry, files, log_of, recording, text
from tests.export.readers import COUNT_FROM_ZERO, READERS, frame_of, read_back
from tests.videos import numbered_video

TIMECODES = [
    (Fraction(24000, 1001), "01:00:00:00"),
    (Fraction(24), "00:00:00:00"),
    (PAL, "10:00:00:07"),
    (NTSC, "00:59:30:00"),
    (NTSC, "00:59:30;00"),
    (Fraction(30), "01:00:00:00"),
    (Fraction(50), "09:59:59:49"),
    (2 * NTSC, "01:00:00:00"),
    (2 * NTSC, "07:01:00;04"),
    (Fraction(60), "01:00:00:00"),
]
WITH_EVERY_CLIP = [name for name in READERS if name != "resolve"]
BY_PATH = ("otio", "fcpxml", "premiere", "ale", "edl", "label-studio")
TEN_O_CLOCK = 10 * 3600 * 25


def spans(format, log):
    return [(mark.start, mark.length) for mark in read_back(format, log)]


@pytest.mark.parametrize("format", READERS)
@pytest.mark.parametrize(("rate", "timecode"), TIMECODES, ids=str)
def test_frames_survive_three_hours_at_every_rate(format, rate, timecode):
    frames = round(3 * 3600 * rate)
    source = clip(rate=rate, timecode=timecode, frames=frames)
    wanted = [(0, 1), (1, 2), (899, 1), (900, 900), (17_981, 3), (107_957, 61), (frames - 7, 7)]
    log = log_of(*(entry(source, "cat", start, start + length) for start, length in wanted))

    zero = 0 if format in COUNT_FROM_ZERO else frame_of(timecode, rate)
    assert spans(format, log) == [(zero + start, length) for start, length in wanted]


@pytest.mark.parametrize("format", WITH_EVERY_CLIP)
def test_300_clips_keep_their_own_markers_though_two_cards_name_them_alike(format):
    cards = [(card, f"C{number:04}") for card in "AB" for number in range(150)]
    clips = [clip(f"/day one/{card}/CLIP/{name}.MP4") for card, name in cards]
    log = log_of(*(entry(each, "cat", n, n + 5) for n, each in enumerate(clips)))

    names = [str(c.path) for c in clips] if format in BY_PATH else [f"{n}_{c}" for c, n in cards]
    assert [mark[:3] for mark in read_back(format, log)] == [
        (name, n, 5) for n, name in enumerate(names)
    ]


def test_tapes_and_reels_are_distinct_however_short_they_must_be():
    names = [f"An interview on the second day of {n}" for n in range(12)] + ["猫", "犬", "BL"]
    log = log_of(*(entry(clip(f"/{name}.mov"), "cat", 0, 5) for name in names))

    rows = otio.adapters.read_from_string(text("ale", log), "ale")
    tapes = {row.metadata["ALE"]["Tape"] for row in rows}
    reels = set(re.findall(r"^\d{3}  (\w{1,8}) ", text("edl", log), re.MULTILINE))

    assert len(tapes) == len(reels) == len(names)
    assert max(map(len, tapes)) <= 32
    assert "BL" not in reels


def test_resolve_points_to_otio_for_several_sources():
    log = log_of(entry(clip("/a.mov"), "cat", 0, 5), entry(clip("/b.mov"), "cat", 0, 5))

    with pytest.raises(SavlError, match="or export otio"):
        files("resolve", log)


def mixed_rates():
    ways = [(PAL, None), (NTSC, "00:00:00;00"), (NTSC, None), (PAL, None)]
    return log_of(
        *(entry(clip(f"/{n}.mov", *way), "cat", 1800, 1807) for n, way in enumerate(ways))
    )


@pytest.mark.parametrize("format", ["otio", "fcpxml", "premiere", "ale", "label-studio"])
def test_each_clip_is_counted_at_its_own_rate(format):
    marks = sorted(mark[:3] for mark in read_back(format, mixed_rates()))

    assert marks == [(f"/{number}.mov", 1800, 7) for number in range(4)]


def test_an_edl_counts_in_one_way_so_there_is_one_for_each():
    lists = files("edl", mixed_rates())

    assert list(lists) == ["day 25 fps.edl", "day 29.97 fps DF.edl", "day 29.97 fps.edl"]
    assert b"FCM: DROP FRAME" in lists["day 29.97 fps DF.edl"]
    assert b"00:01:00;02 00:01:00;09 01:00:00;00 01:00:00;07" in lists["day 29.97 fps DF.edl"]
    assert b"00:01:00:00 00:01:00:07" in lists["day 29.97 fps.edl"]


@pytest.mark.parametrize("format", READERS)
def test_a_shift_moves_timecodes_but_never_a_marker_off_its_picture(format):
    log = log_of(entry(clip(timecode="10:00:00:00"), "cat", 100, 110, shift=Fraction(-2)))

    names_the_file = format in ("otio", "fcpxml")
    zero = 0 if format in COUNT_FROM_ZERO else TEN_O_CLOCK - (0 if names_the_file else 50)
    assert spans(format, log) == [(zero + 100, 10)]
    assert any("shifts" in warning for warning in log.warnings) == names_the_file


def test_an_anamorphic_file_is_declared_as_it_is_stored(tmp_path):
    path = numbered_video(tmp_path / "wide.mp4", 3, size=(64, 36), pixel_aspect=Fraction(4, 3))
    log = log_of(entry(Clip.probe(path), "cat", 0, 2))

    declared = ElementTree.fromstring(text("fcpxml", log)).find(".//format").attrib
    premiere = ElementTree.fromstring(text("premiere", log))

    assert [declared[name] for name in ("width", "paspH", "paspV")] == ["48", "4", "3"]
    assert [premiere.findtext(f".//{of}//width") for of in ("file", "format")] == ["48", "64"]


def test_final_cut_counts_a_sony_clip_from_zero():
    log = log_of(entry(clip(timecode="10:00:00:00", timecode_in_rtmd=True), "cat", 100, 110))

    assert spans("fcpxml", log) == [(100, 10)]
    assert spans("otio", log) == [(TEN_O_CLOCK + 100, 10)]


@pytest.mark.parametrize("format", READERS)
def test_timecodes_wrap_at_midnight_and_counts_run_on(format):
    source = clip(timecode="23:59:58:00")
    log = log_of(entry(source, "cat", 10, 20), entry(source, "dog", 60, 70))

    zero = 0 if format in COUNT_FROM_ZERO else frame_of("23:59:58:00", PAL)
    later = 10 if format in ("resolve", "avid", "ale", "edl") else zero + 60
    assert spans(format, log) == [(zero + 10, 10), (later, 10)]


@pytest.mark.parametrize("format", ["ale", "edl"])
def test_an_entry_across_midnight_stays_whole(format):
    log = log_of(entry(clip(timecode="23:59:58:00"), "cat", 25, 75))

    assert re.search(r"23:59:59:00\s00:00:01:00", text(format, log))


@pytest.mark.parametrize("format", READERS)
def test_an_entry_between_frames_or_past_the_end_still_marks_a_frame(format):
    source = clip(frames=100)
    brief = entry(source, "cat", Fraction(49, 5), Fraction(51, 5))

    assert spans(format, log_of(brief, entry(source, "dog", 99, 120))) == [(10, 1), (99, 1)]


def live_log():
    takes = (0, 100, "live-001.mov"), (100, 200, "live-002.mov"), (300, 400, "live-003.mov")
    source = recording(*takes)
    return log_of(
        entry(source, "cat", 90, 120),
        entry(source, NO_SIGNAL, 200, 300, Origin.GAP),
        entry(source, "dog", 310, 320),
    )


@pytest.mark.parametrize("format", WITH_EVERY_CLIP)
def test_a_recording_is_marked_in_its_takes(format):
    wanted = [("001", 0, 90, 10), ("002", 100, 0, 20), ("002", 100, 99, 1), ("003", 300, 10, 10)]
    if format == "edl":
        del wanted[2]  # A gap is not a select.

    marks = read_back(format, live_log())

    assert [(Path(mark.clip).stem, mark.start, mark.length) for mark in marks] == [
        (f"live-{take}", start + (0 if format in COUNT_FROM_ZERO else TEN_O_CLOCK + began), length)
        for take, began, start, length in wanted
    ]


def test_resolve_marks_a_recording_on_one_timeline_gaps_and_all():
    log = live_log()

    assert spans("resolve", log) == [
        (TEN_O_CLOCK + s, n) for s, n in [(90, 30), (200, 100), (310, 10)]
    ]
    assert log.warnings == ["In Resolve, set the timeline's start timecode to 10:00:00:00."]


@pytest.mark.parametrize("format", BY_PATH)
def test_markers_never_point_at_a_file_that_holds_other_footage(format):
    overwritten = log_of(entry(clip(), "cat", 0, 5))
    overwritten.sources[0] = replace(overwritten.sources[0], replaced=True)
    unrecorded = log_of(entry(recording((0, 100, None)), "cat", 0, 5))

    for log in overwritten, unrecorded:
        [mark] = read_back(format, log)
        assert mark.clip == "" or mark.clip.endswith("_offline.mov")


def overlapping():
    source = clip()
    ranges = [("cat", 0, 100), ("dog", 0, 25), ("bird", 50, 60)]
    return log_of(*(entry(source, *each) for each in ranges))


def test_avid_and_resolve_merge_markers_that_they_would_drop():
    both = "cat until 00:00:04:00; dog until 00:00:01:00"

    assert [mark[1:] for mark in read_back("avid", overlapping())] == [
        (0, 50, f"{both} SAVL"),
        (50, 10, "bird SAVL"),
    ]
    assert [mark[1:] for mark in read_back("resolve", overlapping())] == [
        (0, 100, f"cat + dog {both}"),
        (50, 10, "bird "),
    ]


def test_srt_has_no_overlaps_and_vtt_keeps_them():
    assert [mark[1:] for mark in read_back("srt", overlapping())] == [
        (0, 25, "cat\ndog"),
        (25, 25, "cat"),
        (50, 10, "cat\nbird"),
        (60, 40, "cat"),
    ]
    assert spans("vtt", overlapping()) == [(0, 100), (0, 25), (50, 10)]


@pytest.mark.parametrize(("format", "count"), [("edl", 2), ("resolve", 1)])
def test_nothing_is_lost_past_event_999(format, count):
    source = clip()
    log = log_of(*(entry(source, "cat", frame, frame + 1) for frame in range(1001)))

    assert len(files(format, log)) == count
    assert spans(format, log) == [(frame, 1) for frame in range(1001)]


def test_a_selects_reel_is_split_before_its_record_time_reaches_midnight():
    ten_hours = entry(clip(frames=TEN_O_CLOCK), "cat", 0, TEN_O_CLOCK)

    assert list(files("edl", log_of(*[ten_hours] * 3))) == ["a part 1.edl", "a part 2.edl"]


@pytest.mark.parametrize(("format", "adapter"), [("otio", "otio_json"), ("premiere", "fcp_xml")])
def test_sound_lies_under_its_picture(format, adapter):
    mute, loud = clip("/mute.mov", frames=40), clip("/loud.mov", sound_channels=1)
    log = log_of(entry(mute, "cat", 0, 5), entry(loud, "cat", 0, 5))

    [track] = otio.adapters.read_from_string(text(format, log), adapter).audio_tracks()

    [sound] = track.find_clips()
    assert (sound.name, sound.range_in_parent().start_time.value) == ("loud.mov", 40)


def test_final_cuts_adapter_finds_the_clips():
    root = ElementTree.fromstring(
        text("fcpxml", log_of(entry(clip(timecode="10:00:00:00"), "", 25, 26, note="Boom")))
    )
    # It looks in an event only for projects, so the clips are lifted out.
    root[1:] = root.find("event")

    [read] = otio.adapters.read_from_string(ElementTree.tostring(root), "fcpx_xml")

    assert (read.source_range.start_time.value, read.duration().value) == (TEN_O_CLOCK, 10_000)
    assert [(m.name, m.marked_range.start_time.value) for m in read.markers] == [
        ("Boom", TEN_O_CLOCK + 25)
    ]


@pytest.mark.parametrize("format", READERS)
def test_a_log_with_no_entries_or_no_sources_is_one_well_formed_file(format):
    log = log_of(entry(clip(), "cat", 0, 5))
    log.sources[0].entries.clear()

    assert read_back(format, log) == []
    assert len(files(format, log)) == len(files(format, Log("day", [], []))) == 1
