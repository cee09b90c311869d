"""An exported log, handled as a spreadsheet and its user might, and given to `--tags`."""

import csv
import shutil
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest

from savl.api import Logger
from savl.errors import SavlError
from savl.learning.examples import Label
from savl.project.entries import Origin
from savl.project.events import Noted
from tests.pipeline.lessons import lessons
from tests.pipeline.programmes import spans
from tests.videos import numbered_video

NTSC = Fraction(30000, 1001)
FRAMES = [(7, 40), (52, 77), (101, 113)]
CONTRACT = (
    *("source", "category", "start_s", "end_s", "start_tc", "end_tc", "start_frame", "end_frame"),
    *("origin", "confidence", "note"),
)


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("ntsc") / "ntsc.mov"
    return numbered_video(path, 150, rate=NTSC, size=(64, 36), tags={"timecode": "01:00:00;00"})


@pytest.fixture(scope="module")
def logged_original(video):
    """Three entries by hand, at times that no number of decimals gives exactly."""
    with Logger(video.with_name("project"), recogniser="sift", every=75) as logger:
        for name in ("cat", "=dog", "2-1"):
            logger.edit.add_category(name.replace("=dog", "=dog=d"))
            logger.edit.change_category(name, manual=True)
        for name, (first, last) in zip(("cat", "=dog", "2-1"), FRAMES, strict=True):
            logger.tag(video, name, first / NTSC, last / NTSC)
        logger.scan(video)
    return video.with_name("project")


@pytest.fixture
def logged(studio, logged_original):
    with Logger(shutil.copytree(logged_original, "savl-project")) as logger:
        yield logger


def exported(logger, **filters):
    logger.export("log.csv", **filters)
    with Path("log.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def bare(rows):
    return [{name: row[name] for name in (*CONTRACT, "id")} for row in rows]


def applied(logger, rows, delimiter=",", **options):
    """How many rows changed anything."""
    with Path("log.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, max(rows, key=len), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
    return logger.scan(logger.logbook.project.sources.all()[0], tags="log.csv", **options).new_tags


def frames(logger):
    return [(e.category, round(e.start * NTSC), round(e.end * NTSC)) for e in logger.entries()]


def note(logger, time, text):
    [clip] = logger.logbook.project.sources.all()
    logger.logbook.project.journal.append(Noted(source=clip.id, time=Fraction(time), text=text))


def seconds_as(retype):
    return lambda row: row | {name: retype(row[name]) for name in ("start_s", "end_s")}


HANDLING = {
    "untouched": lambda row: row,
    "two places": seconds_as(lambda cell: f"{float(cell):.2f}"),
    "one place": seconds_as(lambda cell: f"{float(cell):.1f}"),
    "whole seconds": seconds_as(lambda cell: f"{float(cell):.0f}"),
    "decimal commas": seconds_as(lambda cell: f"{float(cell):.3f}".replace(".", ",")),
    "points taken for thousands": seconds_as(
        lambda c: f"{int(c.replace('.', '')):,}".replace(",", ".")
    ),
    "scientific": seconds_as(lambda cell: f"{float(cell):.2E}"),
    "frames as decimals": lambda row: row | {"start_frame": row["start_frame"] + ".00"},
    "short timecodes": lambda row: row | {"end_tc": row["end_tc"][1:].replace(";", ":")},
    "guards removed": lambda row: {name: cell.removeprefix("'") for name, cell in row.items()},
    "capitals": lambda row: row | {"category": row["category"].upper() + " "},
    "columns removed": lambda row: {name: row[name] for name in ("as_exported", "end_s", "id")},
    "receipts removed": lambda row: bare([row])[0],
    "receipts removed and rounded": lambda row: HANDLING["one place"](bare([row])[0]),
    "what is not read": lambda row: row | {"confidence": "100%", "mine": "checked"},
}


@pytest.mark.parametrize("handling", HANDLING)
def test_what_a_spreadsheet_does_by_itself_changes_nothing(logged, handling):
    note(logged, 1, "- boom; =in shot")
    rows, journal = exported(logged), logged.logbook.history().journal

    applied(logged, [HANDLING[handling](row) for row in rows[::-1]], ";")

    assert logged.logbook.history().journal == journal


@pytest.mark.parametrize(
    ("edit", "result"),
    [
        ({"category": "Bird"}, ("Bird", 7, 40)),
        ({"category": "'=DOG"}, ("=dog", 7, 40)),
        ({"start_s": "0"}, ("cat", 0, 40)),
        ({"end_s": "1"}, ("cat", 7, 30)),
        ({"end_s": "1,5"}, ("cat", 7, 45)),
        ({"end_tc": "01:00:01;11"}, ("cat", 7, 41)),
        ({"start_frame": "8"}, ("cat", 8, 40)),
        ({"end_s": "1.5", "end_frame": "45", "end_tc": ""}, ("cat", 7, 45)),
    ],
    ids=str,
)
@pytest.mark.parametrize("kept", [list, bare])
def test_an_edited_row_replaces_its_entry_once(logged, edit, result, kept):
    first, *rest = kept(exported(logged))
    untouched = frames(logged)[1:]

    counts = [applied(logged, [first | edit, *rest]) for _ in range(2)]

    assert (counts, frames(logged)) == ([1, 0], [result, *untouched])
    assert logged.entries()[0].id == first["id"]


def test_an_edit_that_was_taken_back_can_be_made_again_from_a_fresh_export(logged):
    for name in ("horse", "cat", "horse"):
        first, *rest = exported(logged)

        assert applied(logged, [first | {"category": name}, *rest]) == 1
        assert frames(logged)[0][0] == name


def test_an_edit_is_found_among_rounded_numbers(logged):
    first, *rest = map(HANDLING["whole seconds"], exported(logged))

    assert applied(logged, [first | {"end_s": "2"}, *rest]) == 1
    assert frames(logged)[0] == ("cat", 7, 60)


def test_timecodes_are_read_as_they_were_exported_whatever_the_shift_is_now(logged, video):
    logged.shift(video, 3600)
    first, *rest = exported(logged)
    logged.shift(video, 0)

    assert applied(logged, [first | {"start_tc": "02:00:00;09"}, *rest]) == 1
    assert frames(logged)[0] == ("cat", 9, 40)


def test_rows_are_added_copied_split_and_deleted(logged):
    cat, dog, score = exported(logged)
    new = {"category": "bird", "start_tc": "01:00:04;00", "end_frame": "125", "rating": "3"}
    rows = [
        *(cat, cat | {"category": "fur"}),
        *(dog | {"start_frame": "70"}, dog | {"end_frame": "60"}),
        *(score | {"status": "Delete"}, new | {"note": "far away"}),
    ]

    assert [applied(logged, rows), applied(logged, rows[::-1])] == [5, 0]

    log = logged.entries()
    assert frames(logged) == [
        *(("cat", 7, 40), ("fur", 7, 40), ("=dog", 52, 60), ("=dog", 70, 77), ("bird", 120, 125))
    ]
    assert (log[-1].rating, log[-1].note, log[2].id) == (3, "far away", dog["id"])


def test_a_sheet_can_be_corrected_further_and_keeps_what_others_did_meanwhile(logged):
    note(logged, 1, "bom")
    note(logged, "1.1", "good")
    note(logged, "4.5", "alone")
    note(logged, "4.8", "to go")
    cat, _, _, alone, to_go = exported(logged)
    note(logged, "1.2", "later")
    logged.edit.change_category("cat", name="feline")
    applied(logged, [cat | {"note": "boom | good", "end_frame": "42"}])

    rest = [alone | {"start_s": "4.6"}, to_go | {"status": "delete"}]
    applied(logged, [cat | {"note": "boom in shot | good", "rating": "5"}, *rest])

    entry, _, _, moved = logged.entries()
    assert (frames(logged)[0], entry.rating) == (("feline", 7, 42), 5)
    assert entry.note == "boom in shot | good | later"
    assert (moved.note, moved.start) == ("alone", Fraction("4.6"))


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"end_s": "3", "end_frame": "80"}, "end_s 3 is frame 90, but end_frame 80 is frame 80"),
        ({"start_frame": "90"}, "is not after"),
        ({"end_s": "60"}, "past the end"),
        ({"end_s": "02. Apr"}, "is not a time"),
        ({"end_s": "3,123"}, "could be 3.123 or 3123"),
        ({"category": ""}, "needs a name"),
        ({"category": "#NAME?"}, "holds the error #NAME"),
        ({"category": "??"}, "lost its letters"),
        ({"rating": "6"}, "at most 5 stars"),
        ({"rating": "good"}, "must be a whole number"),
        ({"status": "maybe"}, "accept or delete"),
        ({"source": "other.mov"}, "no source 'other.mov'"),
        ({"as_exported": "x"}, "has been altered"),
        ({"as_exported": "", "id": "7"}, "has never had an entry with the id"),
        (dict.fromkeys(["id", "as_exported", "end_s", "end_tc", "end_frame"], ""), "and an end"),
    ],
    ids=str,
)
def test_a_bad_row_is_named_and_no_row_is_applied(logged, edit, cause):
    cat, dog, score = exported(logged)
    journal = logged.logbook.history().journal

    with pytest.raises(SavlError, match=f"log.csv, line 3: .*{cause}"):
        applied(logged, [cat | {"category": "bird"}, dog | edit, score])

    assert logged.logbook.history().journal == journal


def test_a_log_without_its_ids_is_refused(logged):
    rows = [{name: row[name] for name in CONTRACT} for row in exported(logged)]

    with pytest.raises(SavlError, match="nothing shows which rows were edited"):
        applied(logged, rows)


def test_without_receipts_what_has_changed_since_the_export_is_not_taken_back(logged, video):
    note(logged, 1, "bom")
    note(logged, "4.5", "alone")
    old, (cat, _, score, _) = bare(exported(logged)), exported(logged)
    edits = {"category": "bird", "end_frame": "42", "rating": "4", "note": "boom"}
    applied(logged, [cat | edits, score | {"status": "delete"}])
    logged.edit.change_category("=dog", name="hound")
    logged.shift(video, 1)
    note(logged, 2, "later")
    journal, said = logged.logbook.history().journal, []

    assert applied(logged, old, on_problem=said.append) == 0

    assert logged.logbook.history().journal == journal
    assert "log.csv, line 2 and 2 more" in said[0]


def test_without_receipts_notes_are_rewritten(logged):
    note(logged, 1, "bom")
    cat, dog, _ = bare(exported(logged))
    rows = [cat | {"note": "boom"}, dog | {"note": "barks"}]

    assert [applied(logged, rows), applied(logged, rows)] == [2, 0]
    assert [entry.note for entry in logged.entries()] == ["boom", "barks", ""]


def test_without_receipts_automatic_entries_are_corrected_once(taught):
    dog, cat, other_dog, *rest = bare(exported(taught, source="second.mov", suggestions=True))
    trimmed = dog | {"end_s": "1", "end_tc": "", "end_frame": ""}
    rows = [trimmed, cat | {"category": "dog"}, other_dog | {"status": "reject"}, *rest]

    assert [applied(taught, rows), applied(taught, rows)] == [3, 0]
    assert spans(taught.entries("second.mov"), Origin.OPERATOR) == [("dog", 0, 1), ("dog", 4, 6)]


def test_a_row_that_was_added_can_be_trimmed_in_the_same_sheet(logged):
    rows, new = exported(logged), {"category": "bird", "start_frame": "120", "end_frame": "125"}
    applied(logged, [*rows, new])
    applied(logged, [*rows, new | {"end_frame": "130"}])
    assert frames(logged)[3:] == [("bird", 120, 130)]

    applied(logged, [*exported(logged), new | {"end_frame": "140"}])
    assert sorted(frames(logged)[3:]) == [("bird", 120, 130), ("bird", 120, 140)]


@pytest.mark.parametrize("edit", [{"category": "bat"}, {"start_frame": "121", "end_frame": "126"}])
def test_a_row_that_may_be_an_added_one_changed_past_knowing_is_pointed_out(logged, edit):
    rows, new = exported(logged), {"category": "bird", "start_frame": "120", "end_frame": "125"}
    said = []
    applied(logged, [*rows, new], on_problem=said.append)
    applied(logged, [*rows, new, new | {"category": "wing"}], on_problem=said.append)
    assert said == []

    applied(logged, [*rows, new | edit, new | {"category": "wing"}], on_problem=said.append)

    [warning] = said
    assert warning.startswith("log.csv, line 5: This was added beside the 'bird' at 01:00:04;00")
    assert len(frames(logged)) == 6


def test_a_workbook_makes_the_same_trip(logged, video):
    note(logged, 1, "=1+1")
    logged.export("log.xlsx")
    book = openpyxl.load_workbook("log.xlsx")
    book["Log"]["H3"] = 80
    book.save("log.xlsx")

    assert logged.scan(video, tags="log.xlsx").new_tags == 1
    assert frames(logged)[1] == ("=dog", 52, 80)


@pytest.mark.parametrize("kept", [list, bare])
def test_untouched_rows_teach_nothing_after_the_model_has_changed_its_mind(taught, kept):
    rows = kept(exported(taught, suggestions=True))
    before = spans(taught.entries("second.mov", suggestions=True))
    taught.tag("second.mov", "cat", 4, 5, present=False)
    taught.tag("second.mov", "cat", 0, 2)
    assert spans(taught.entries("second.mov", suggestions=True)) != before
    journal = taught.logbook.history().journal

    applied(taught, rows)

    assert taught.logbook.history().journal == journal


def test_corrections_to_automatic_entries_teach_those_alone(taught):
    dog, cat, other_dog, _ = exported(taught, source="second.mov", suggestions=True)
    rows = [dog | {"status": "accept"}, cat | {"category": "dog"}, other_dog | {"status": "reject"}]
    said = len(taught.logbook.history().statements)

    assert applied(taught, rows) == 3

    log = taught.entries("second.mov", suggestions=True)
    assert spans(log, Origin.OPERATOR) == [("dog", 0, 2), ("dog", 4, 6)]
    assert not [entry for entry in log if entry.category == "dog" and entry.start == 8]
    assert len(taught.logbook.history().statements) == said + 3
    tagged, _ = lessons(taught.logbook)
    assert (tagged[4], tagged[8]) == (
        {"dog": Label.YES, "cat": Label.IMPLIED_NO},
        {"dog": Label.NO},
    )


def test_corrections_make_no_weak_negatives_of_footage_that_a_tag_list_covered(logger):
    slow = numbered_video(Path("slow.mp4"), 120, rate=Fraction(1), size=(64, 36))
    Path("list.csv").write_text("time,category\n5,cat")
    logger.scan(slow, tags="list.csv")
    rows, (_, watched) = exported(logger, origin="operator"), lessons(logger.logbook)

    assert applied(logger, [*rows, {"category": "cat", "start_s": "100", "end_s": "102"}]) == 1

    assert watched
    assert lessons(logger.logbook)[1] == watched


def test_another_projects_log_is_imported_with_its_edits(logged, video):
    cat, dog, score = exported(logged)
    with Logger("other", recogniser="sift") as other:
        other.scan(video)

        applied(other, [cat, dog | {"end_frame": "80"}, score | {"status": "delete"}])

        own = spans(other.entries(), Origin.OPERATOR)
        assert own == [("cat", 7 / NTSC, 40 / NTSC), ("=dog", 52 / NTSC, 80 / NTSC)]
