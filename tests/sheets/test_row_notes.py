"""What is written on one row of a table is kept, and stays on that row."""

from fractions import Fraction

import pytest

from savl.project.events import Noted
from savl.ui.view_changes import LogChanges
from tests.pipeline.programmes import spans
from tests.sheets.sheets import applied, exported, given, notes

KEPT = pytest.mark.parametrize("without", [(), ("as_exported",)], ids=["whole", "bare"])


@pytest.fixture
def overlapping(by_hand):
    given(by_hand, "time,end,category\n1,6,dog\n2,4,cat\n2,5,cat")
    return by_hand


@KEPT
def test_a_note_lands_on_its_own_row_alone(overlapping, without):
    dog, cat, longer = exported(overlapping, without)
    rows = [dog, cat | {"note": "purrs"}, longer]

    assert [applied(overlapping, rows), applied(overlapping, rows)] == [1, 0]
    assert notes(overlapping) == [("dog", ""), ("cat", "purrs"), ("cat", "")]

    dog, cat, longer = exported(overlapping, without)
    applied(overlapping, [dog | {"note": "purrs"}, cat | {"note": "sleeps"}, longer])
    assert notes(overlapping) == [("dog", "purrs"), ("cat", "sleeps"), ("cat", "")]


def test_a_note_follows_its_entry_and_outlives_it(overlapping):
    dog, *_ = exported(overlapping)
    applied(overlapping, [dog | {"note": "barks"}])
    dog, *_ = exported(overlapping)

    applied(overlapping, [dog | {"start_frame": "100", "category": "cat"}])
    assert notes(overlapping) == [("cat", ""), ("cat", ""), ("cat", "barks")]

    applied(overlapping, [exported(overlapping)[-1] | {"status": "delete"}])
    assert notes(overlapping) == [("", "barks"), ("cat", ""), ("cat", "")]


@pytest.mark.parametrize("text", ["boom", ""])
def test_changing_a_shared_note_on_one_row_leaves_the_others(overlapping, text):
    [clip] = overlapping.logbook.project.sources.all()
    overlapping.logbook.project.journal.append(Noted(source=clip.id, time=Fraction(3), text="bom"))
    dog, cat, longer = exported(overlapping)

    applied(overlapping, [dog, cat | {"note": text}, longer])
    assert notes(overlapping) == [("dog", "bom"), ("cat", text), ("cat", "bom")]

    overlapping.edit.undo()
    assert [note for _, note in notes(overlapping)] == ["bom"] * 3


def test_a_correction_that_was_undone_is_pointed_out(overlapping):
    rows = [exported(overlapping)[0] | {"note": "barks"}]
    applied(overlapping, rows)
    overlapping.edit.undo()

    assert applied(overlapping, rows) == 0
    assert overlapping.warnings[0].startswith("log.csv, line 2: This correction was undone")


def test_the_console_is_told_which_entry_a_note_is_about(overlapping):
    applied(overlapping, [exported(overlapping)[1] | {"note": "purrs"}])
    logbook = overlapping.logbook
    [clip], history = logbook.project.sources.all(), logbook.history()

    sent = LogChanges().of(logbook.log(clip.id), clip.clock, history.notes_on(clip.id))

    [note] = (row for row in sent["added"] if row["note"])
    assert note["about"] == history.require("cat")


def test_a_lists_notes_ratings_and_operators_are_kept(by_hand):
    text = (
        "time,end,category,present,Comments,rating,operator,camera,empty\n"
        "1,6,dog,,barks,4,Ana,A,\n2,4,cat,,,★★,,A,\n5,,cat,no,only a shadow,,,,\n7,,,,wrap,,,,\n"
    )

    assert given(by_hand, text) == 3
    journal = by_hand.logbook.history().journal

    assert by_hand.warnings == ["tags.csv: Passed over the column 'camera'."]
    assert [(e.category, e.note, e.rating, e.operator) for e in by_hand.entries()] == [
        ("dog", "barks", 4, "Ana"),
        ("cat", "", 2, ""),
        ("", "only a shadow", 0, ""),
        ("", "wrap", 0, ""),
    ]
    given(by_hand, text)
    assert by_hand.logbook.history().journal == journal


def test_a_lists_note_and_rating_can_be_changed_and_changed_back(by_hand):
    for note, rating in ("a", 1), ("b", 2), ("a", 1):
        given(by_hand, f"time,category,note,rating\n2,cat,{note},{rating}\n")

        assert [(entry.note, entry.rating) for entry in by_hand.entries()] == [(note, rating)]


def test_taps_that_make_one_entry_give_it_all_their_notes(by_hand):
    given(by_hand, "time,category,note\n2,cat,wakes\n3,cat,yawns\n3,dog,\n")

    assert sorted(notes(by_hand)) == [("cat", "wakes | yawns"), ("dog", "")]


def test_a_rated_tap_still_ends_at_its_shots_cuts(logger, studio):
    (studio / "list.csv").write_text("time,category,rating\n5,cat,3")

    logger.scan("second.mov", tags="list.csv")

    own = logger.entries(origin="operator")
    assert (spans(own), own[0].rating) == ([("cat", 4, 6)], 3)
