"""Timecodes that are odd, late or unreadable, as the commands meet them."""

import csv
import io
import json
import sqlite3
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import pytest

from tests.timecode_tracks import movie
from tests.videos import numbered_video

SMALL = (64, 36)


def logged(savl, video, start, end):
    Path("cat.csv").write_text(f"time,category,end\n{start},cat,{end}\n")
    return savl("scan", video, "--recogniser", "sift", "--every", "200", "--tags", "cat.csv")


def rows(savl):
    printed = savl("export", "--format", "csv", "--origin", "operator").out
    return list(csv.DictReader(io.StringIO(printed.removeprefix("\ufeff"))))


def applied(savl, video, row):
    with Path("log.csv").open("w", newline="") as file:
        csv.writer(file).writerows([row.keys(), row.values()])
    return savl("scan", video, "--tags", "log.csv")


def test_a_corrected_start_timecode_is_no_edit_to_an_older_sheet(savl):
    video = movie(Path("a.mov"), 50, [36_000 * 25 + 2], 25)
    logged(savl, video, 0.04, 0.08)
    [row] = rows(savl)
    as_first_read = "json_remove(json_set(info, '$.start_timecode', '10:00:00:02'), '$.probe')"
    with closing(sqlite3.connect("savl-project/project.sqlite")) as database, database:
        database.execute(f"UPDATE sources SET info = {as_first_read}")
    older = row | {"start_tc": "10:00:00:04", "end_tc": "10:00:00:06", "as_exported": ""}

    assert applied(savl, video, older).status == 0

    assert (row["start_tc"], rows(savl)) == ("10:00:00:06", [row])


def test_a_timecode_that_cannot_be_read_is_told_of_until_one_is_given(savl):
    video = numbered_video(Path("a.mkv"), 10, size=SMALL, tags={"TIMECODE": "10:00:00:75"})
    told = "a.mkv cannot be read: '10:00:00:75' is not a timecode"

    probed = savl("probe", video, "--json")
    for outcome in probed, logged(savl, video, 0, 0.2), savl("export", "--format", "ale"):
        assert (outcome.status, outcome.err.count(told)) == (0, 1)
    assert "10:00:00:75" in json.loads(probed.out)["timecode_fault"]

    savl("timecode", video, "10:00:03:00")
    assert "cannot be read" not in savl("export", "--format", "ale").err
    assert "cannot be read" in savl("export", "--format", "fcpxml").err


def test_probe_and_the_report_give_the_reel_name(savl):
    video = numbered_video(Path("a.mkv"), 10, size=SMALL, tags={"REEL_NAME": "A001<\x1b"})
    logged(savl, video, 0, 0.2)

    assert json.loads(savl("probe", video, "--json").out)["reel_name"] == "A001<\ufffd"
    assert "reel <bdi>A001&lt;\ufffd</bdi>" in savl("export", "--format", "html").out


@pytest.fixture
def slow(savl):
    """An entry from 24 s to 26.4 s, at 12.5 frames a second."""
    how = {"tags": {"reel_name": "A001"}, "container_options": {"movflags": "use_metadata_tags"}}
    video = numbered_video(Path("slow.mp4"), 340, rate=Fraction("12.5"), size=SMALL, **how)
    assert logged(savl, video, "00:00:24:00", 26.4).status == 0
    return video


def as_one_label_a_frame(row):
    """As it was exported when 12.5 frames a second were counted as 12."""
    receipt = row["as_exported"].replace("_25/2x25_", "_25/2_")
    assert receipt != row["as_exported"]
    return row | {"start_tc": "00:00:25:00", "end_tc": "00:00:27:06", "as_exported": receipt}


@pytest.mark.parametrize("dropped", [None, "as_exported"])
@pytest.mark.parametrize(
    ("written", "trimmed"), [(dict, "00:00:25:15"), (as_one_label_a_frame, "00:00:26:08")]
)
def test_a_sheet_at_an_odd_rate_is_read_as_it_was_counted(savl, slow, written, trimmed, dropped):
    [row] = rows(savl)
    assert (row["start_s"], row["end_tc"]) == ("24.0", "00:00:26:10")

    ends = []
    for edit in {}, {"end_tc": trimmed}:
        cells = {name: cell for name, cell in (written(row) | edit).items() if name != dropped}
        assert applied(savl, slow, cells).status == 0
        ends += ((each["start_s"], each["end_s"]) for each in rows(savl))

    assert ends == [("24.0", "26.4"), ("24.0", "25.6")]


@pytest.mark.parametrize(("codec", "reel"), [("h264", None), ("prores", "A001")])
def test_a_clip_at_an_odd_rate_carries_its_timecode_and_reel(savl, slow, codec, reel):
    savl("timecode", slow, "10:00:00:24")
    savl("clips", "--origin", "operator", "--handles", "0", "--codec", codec, "-o", "cut")

    [cut] = Path("cut").iterdir()
    facts = json.loads(savl("probe", cut, "--json").out)

    assert (facts["start_timecode"], facts["rate"]) == ("10:00:24:24", "25/2")
    assert (facts["duration_s"], facts.get("reel_name")) == (2.4, reel)
