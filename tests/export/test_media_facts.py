"""What exports tell an editor about a file: its rate, reel, sound, fields and orientation."""

import json
import re
from dataclasses import replace
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import opentimelineio as otio
import pytest

from savl.media.live.tape import Tape
from savl.project.sources import Clip
from tests.export.logs import NTSC, clip, entry, files, log_of, recording, text
from tests.export.readers import COUNT_FROM_ZERO, READERS, read_back
from tests.timecode_tracks import movie
from tests.videos import numbered_video

SMALL = (64, 36)


def log_about(*clips):
    return log_of(*(entry(each, "cat", 0, 2) for each in clips))


def tree(format, *clips):
    return ElementTree.fromstring(text(format, log_about(*clips)))


def timeline(*clips):
    return otio.adapters.read_from_string(text("otio", log_about(*clips)), "otio_json")


def probed(path, **how):
    return Clip.probe(numbered_video(path, 20, **{"size": SMALL} | how))


@pytest.mark.parametrize("format", ["otio", "fcpxml", "premiere", "resolve", "avid", "ale", "edl"])
@pytest.mark.parametrize(
    ("rate", "stated", "frames", "wanted"),
    [
        (Fraction("12.5"), 25, (330, 340), (660, 20)),
        (Fraction("7.5"), 30, (27_000, 27_001), (108_000, 4)),
        (Fraction("0.5"), 25, (1800, 1802), (90_000, 100)),
        (NTSC / 2, 30, (15_000, 16_000), (30_030, 2002)),
    ],
    ids=str,
)
def test_an_odd_rate_reaches_editors_as_a_standard_one(format, rate, stated, frames, wanted):
    log = log_of(entry(clip(rate=rate, timecode="10:00:00:00", frames=30_000), "cat", *frames))

    [mark] = READERS[format](text(format, log), "a", stated)

    zero = 0 if format in COUNT_FROM_ZERO else 10 * 3600 * stated
    assert (mark.start - zero, mark.length) == wanted
    is_told = any(f"counted at {stated}." in warning for warning in log.warnings)
    assert is_told == (format in ("resolve", "avid", "edl"))


def test_the_rate_that_is_stated_is_the_one_that_is_counted():
    slow = clip(rate=Fraction("12.5"))

    assert {each.text for each in tree("premiere", slow).iter("timebase")} == {"25"}
    assert tree("fcpxml", slow).find(".//format").get("frameDuration") == "1/25s"
    assert timeline(slow).duration().to_seconds() == 800
    assert "FPS\t25\n" in text("ale", log_about(slow))


@pytest.mark.parametrize("format", ["vtt", "srt", "label-studio"])
@pytest.mark.parametrize("rate", [Fraction(20), Fraction("12.5")], ids=str)
def test_players_count_from_the_sound_when_the_picture_starts_late(format, rate):
    late = clip(rate=rate, frames=100, picture_delay=Fraction(2))
    log = log_of(entry(late, "cat", 0, 10), entry(late, "dog", 90, 120))

    marks = read_back(format, log)

    assert [(m.start - 2 * rate, m.length) for m in marks] == [(0, 10), (90, 10)]


@pytest.mark.parametrize(
    ("rate", "count", "start"), [(50, 36_000 * 25 + 20, "36000.8"), (25, 90_000 * 25, "90000")]
)
def test_final_cuts_asset_starts_where_the_timecode_track_says(tmp_path, rate, count, start):
    root = tree("fcpxml", Clip.probe(movie(tmp_path / "a.mov", rate, [count], 25)))

    starts = {each.get("start") for each in root.iterfind(".//*[@start]")}
    assert [Fraction(each.removesuffix("s")) for each in starts] == [Fraction(start)]


def test_final_cut_does_not_see_a_timecode_in_the_pictures(tmp_path):
    gop = {"codec": "mpeg2video", "options": {"gop_timecode": "10:00:00:00"}}
    source = probed(tmp_path / "a.mov", rate=Fraction(25), **gop)

    assert source.info.start_timecode == "10:00:00:00"
    assert tree("fcpxml", source).find(".//asset").get("start") == "0/25s"


def reels_in(format, *clips):
    log = log_about(*clips)
    read_back(format, log)
    written = text(format, log)
    match format:
        case "ale":
            rows = otio.adapters.read_from_string(written, "ale")
            return [row.metadata["ALE"]["Tape"] for row in rows]
        case "edl":
            return re.findall(r"^\d{3}  (\S+)", written, re.MULTILINE)
        case "premiere":
            return [e.text for e in tree(format, *clips).iterfind(".//file/timecode/reel/name")]
        case "fcpxml":
            place = ".//asset-clip/metadata/md[@key='com.apple.proapps.studio.reel']"
            return [each.get("value") for each in tree(format, *clips).iterfind(place)]
    return [each.metadata["cmx_3600"]["reel"] for each in timeline(*clips).find_clips()]


@pytest.mark.parametrize("format", ["ale", "edl", "premiere", "fcpxml", "otio"])
def test_clips_from_one_card_share_its_reel_name(tmp_path, format):
    reel, mpeg2 = "A001-r2", {"codec": "mpeg2video", "rate": Fraction(25)}
    in_keys = {"container_options": {"movflags": "use_metadata_tags"}, "rate": Fraction(25)}
    clips = [
        probed(tmp_path / "1.mxf", tags={"reel_name": reel}, **mpeg2),
        probed(tmp_path / "2.mkv", tags={"REEL_NAME": reel}, **mpeg2),
        probed(tmp_path / "3.mov", tags={"com.apple.proapps.reel": reel}, **in_keys),
    ]

    assert reels_in(format, *clips) == [reel] * 3


@pytest.mark.parametrize("format", ["ale", "edl"])
def test_a_files_name_never_takes_the_place_of_a_reels(format):
    clips = clip("/A001.mov"), clip("/b.mov", reel_name="A001")

    assert reels_in(format, *clips) == ["A001_2", "A001"]


def test_an_edl_says_which_reel_a_short_name_stands_for():
    clips = [
        clip(f"/{n}.mov", reel_name=name) for n, name in enumerate(["Day 1 card", "Day 1 car"])
    ]

    assert reels_in("edl", *clips) == ["DAY_1__2", "DAY_1_CA"]
    assert "REEL: Day 1 card REPLACED BY: DAY_1__2\r\n" in text("edl", log_about(*clips))


def test_each_sound_track_is_declared():
    source = clip(sound_channels=4, sound_tracks=(1, 2, 1))

    asset = tree("fcpxml", source).find(".//asset")
    declared = tree("premiere", source).findall(".//file/media/audio")
    tracks = timeline(source).audio_tracks()

    assert (asset.get("audioSources"), asset.get("audioChannels")) == ("3", "4")
    assert [[n.text for n in each.iter("sourcechannel")] for each in declared] == [
        ["1"],
        ["2", "3"],
        ["4"],
    ]
    assert [t.metadata["Resolve_OTIO"]["Audio Type"] for t in tracks] == ["Mono", "Stereo", "Mono"]
    assert [
        [(each["Source Track ID"], each["Source Channel ID"]) for each in channels]
        for channels in (track[0].metadata["Resolve_OTIO"]["Channels"] for track in tracks)
    ] == [[(0, 0)], [(1, 0), (1, 1)], [(2, 0)]]
    assert "\tVA1A2A3A4\t" in text("ale", log_about(source))
    assert re.search(r" AA/V .*\nAUD  3    4\r\n", text("edl", log_about(source)))
    assert len(read_back("edl", log_about(source))) == 1


def test_each_take_is_declared_with_its_own_rate_and_sound():
    source = recording((0, 100, "live-001.mov"), (100, 200, "live-002.mov"))
    first, second = source.tape.manifest.takes
    returned = clip(rate=Fraction(50), timecode="10:00:04:00", sound_channels=2).info
    manifest = replace(source.tape.manifest, takes=(first, replace(second, info=returned)))
    log = log_of(entry(Clip.of_tape(Tape(source.path, manifest)), "cat", 90, 120))

    assets = ElementTree.fromstring(text("fcpxml", log)).iter("asset")

    assert [each.get("audioChannels") for each in assets] == [None, "2"]
    assert [mark[1:3] for mark in read_back("premiere", log)] == [(90, 10), (0, 40)]
    assert log.warnings == []


def test_channels_whose_tracks_are_unknown_are_all_declared():
    source = clip(sound_channels=8)

    assert tree("fcpxml", source).find(".//asset").get("audioChannels") == "8"
    assert len(timeline(source).audio_tracks()) == 8


def motion(item):
    return {
        each.findtext("parameterid"): float(each.findtext("value"))
        for each in item.iterfind("filter/effect[effectid='basic']/parameter")
    }


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("rotation", [0, 90, 180, -90])
def test_premieres_filters_set_the_stored_picture_upright(tmp_path, rotation, mirrored):
    source = probed(tmp_path / "phone.mp4", rotation=rotation, mirrored=mirrored)
    shown = np.arange(SMALL[0] * SMALL[1]).reshape(SMALL[::-1])
    stored = np.rot90(np.fliplr(shown) if mirrored else shown, -rotation // 90)

    item = tree("premiere", source).find(".//clipitem")

    flips = item.find("filter/effect[effectid='Flop']") is not None
    clockwise = round(motion(item).get("rotation", 0) / 90)
    assert np.array_equal(np.rot90(np.fliplr(stored) if flips else stored, -clockwise), shown)
    assert (
        tuple(int(item.findtext(f"file//{side}")) for side in ("height", "width")) == stored.shape
    )


def test_premiere_fits_each_clip_to_the_sequence():
    hd = clip()
    others = [(3840, 2160, 0), (1280, 720, 0), (1080, 1920, 90), (1920, 1080, 0)]
    clips = [
        replace(clip(f"/{n}.mov"), probed=replace(hd.info, width=w, height=h, rotation=degrees))
        for n, (w, h, degrees) in enumerate(others)
    ]

    items = tree("premiere", hd, *clips).iter("clipitem")

    assert list(map(motion, items)) == [
        {},
        {"scale": 50, "rotation": 0},
        {"scale": 150, "rotation": 0},
        {"scale": 56.25, "rotation": 90},
        {},
    ]


@pytest.mark.parametrize("name", ["a.mov", "a.ts"])
@pytest.mark.parametrize(("flag", "order"), [("tff", "upper"), ("bff", "lower"), ("cabac", None)])
def test_interlaced_files_declare_their_first_field(tmp_path, name, flag, order):
    source = probed(tmp_path / name, options={"x264-params": f"{flag}=1"})

    premiere = tree("premiere", source)

    assert tree("fcpxml", source).find(".//format").get("fieldOrder") == (
        order and f"{order} first"
    )
    assert premiere.findtext(".//file//fielddominance") == order
    assert premiere.findtext(".//format//fielddominance") == (order or "none")


def test_otio_is_written_as_resolve_writes_it():
    source = clip("/day one/50% é.mov", timecode="10:00:00:00", sound_channels=2)
    log = log_of(entry(source, "cat", 0, 5, note="Soft", rating=4))

    read = otio.adapters.read_from_string(text("otio", log), "otio_json")

    picture, sound = read.find_clips()
    assert read.global_start_time.to_timecode() == "01:00:00:00"
    assert picture.media_reference.target_url == "/day one/50% é.mov"
    assert picture.markers[0].metadata["Resolve_OTIO"]["Note"] == "Soft [4/5]"
    assert {each.metadata["Resolve_OTIO"]["Link Group ID"] for each in (picture, sound)} == {1}


def test_whichever_marker_resolve_keeps_on_a_frame_tells_of_the_others():
    log = log_of(entry(clip(), "cat", 0, 100), entry(clip(), "dog", 0, 25))

    [picture] = otio.adapters.read_from_string(text("otio", log), "otio_json").find_clips()

    assert [each.metadata["Resolve_OTIO"]["Note"] for each in picture.markers] == [
        "cat until 00:00:04:00; dog until 00:00:01:00"
    ] * 2


def test_a_path_that_is_not_text_stays_a_url():
    [written] = files("otio", log_about(clip("/caf\udce9.mov"))).values()

    [picture] = json.loads(written)["tracks"]["children"][0]["children"]
    assert picture["media_references"]["DEFAULT_MEDIA"]["target_url"] == "file:///caf%E9.mov"
