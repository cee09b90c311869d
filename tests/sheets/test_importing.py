"""Another project's export, given to `--tags`."""

import shutil
from fractions import Fraction
from pathlib import Path

import pytest

from savl.api import Logger
from savl.errors import SavlError
from tests.pipeline.programmes import spans
from tests.sheets.sheets import applied, exported, given, log
from tests.videos import numbered_video


@pytest.fixture
def other(by_hand):
    given(by_hand, "time,end,category,note,rating,operator\n1,6,dog,barks,4,Ana\n2,4,cat\n7,,,wrap")
    with Logger("other", recogniser="sift", category_list="manual.csv", every=100) as other:
        yield other


def whole(logger):
    return [(e.category, e.start, e.end, e.note, e.rating, e.operator) for e in logger.entries()]


@pytest.mark.parametrize("file", ["log.csv", "log.xlsx"])
def test_entries_are_imported_once(by_hand, other, file):
    by_hand.export(file)

    assert [other.scan("a.mp4", tags=file).new_tags for _ in range(2)] == [3, 0]
    assert (whole(other), other.warnings) == (whole(by_hand), [])
    assert applied(by_hand, exported(other)) == 0


def test_a_later_export_updates_what_an_earlier_one_brought(by_hand, other):
    dog, cat, _ = rows = exported(by_hand)
    applied(other, rows)
    applied(by_hand, [dog | {"note": "growls"}, cat | {"start_frame": "0", "end_frame": "25"}])

    assert [applied(other, exported(by_hand)), applied(other, rows)] == [2, 0]
    assert whole(other) == whole(by_hand)


def test_an_import_that_was_undone_can_be_made_again(by_hand, other):
    rows = exported(by_hand)[1:2]
    applied(other, rows)
    other.edit.undo()
    assert log(other) == []

    assert [applied(other, rows), applied(other, rows)] == [1, 0]
    assert whole(other) == whole(by_hand)[1:2]


def test_what_was_logged_in_a_backup_is_imported(by_hand):
    by_hand.tag("a.mp4", "dog", 1, 2)
    by_hand.back_up("copy")
    with Logger("copy") as copy:
        copy.tag("a.mp4", "cat", 3, 4)

        assert applied(by_hand, exported(copy)) == 1
    assert log(by_hand) == [("dog", 1, 2), ("cat", 3, 4)]


def test_automatic_entries_and_absent_sources_are_left_with_a_word(taught):
    taught.export("log.csv")
    with Logger("other", recogniser="sift") as other:
        other.scan("first.mp4", tags="log.csv")
        assert "Not imported. There is no source 'second.mov'" in other.warnings[0]

        other.scan("second.mov", tags="log.csv")

        assert "automatic entries were not imported" in other.warnings[0]
        assert spans(other.entries(origin="operator")) == spans(taught.entries(origin="operator"))


def test_a_log_of_other_footage_is_refused(by_hand, other):
    by_hand.export("log.csv")
    by_hand.export("log.json")
    shutil.move("a.mp4", "b.mp4")
    numbered_video(Path("a.mp4"), 80, rate=Fraction(10), size=(64, 36))

    with pytest.raises(SavlError, match=r"another project's log\. There is no source 'a\.mp4'"):
        other.scan("b.mp4", tags="log.csv")
    with pytest.raises(SavlError, match="at 25 frames a second"):
        other.scan("a.mp4", tags="log.csv")
    with pytest.raises(SavlError, match=r"only as CSV or \.xlsx"):
        other.scan("b.mp4", tags="log.json")
