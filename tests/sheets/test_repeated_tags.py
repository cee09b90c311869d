"""A tag that is made again counts again, whether by `Logger.tag` or by a list."""

from pathlib import Path

import pytest

from savl.errors import SavlError
from tests.pipeline.lessons import lessons
from tests.sheets.sheets import given, log

HEADER = "time,end,category,present\n"
YES, NO, CAT = "2,6,cat,yes\n", "2,6,cat,no\n", [("cat", 2, 6)]


@pytest.mark.parametrize("end", [None, 6])
def test_a_tag_counts_after_an_undo_or_a_no(by_hand, end):
    by_hand.tag("a.mp4", "cat", 3, end)
    once = log(by_hand)
    by_hand.edit.undo()
    assert (len(once), log(by_hand)) == (1, [])

    by_hand.tag("a.mp4", "cat", 3, end)
    assert log(by_hand) == once

    for present in (False, True, False):
        by_hand.tag("a.mp4", "cat", 3, end, present=present)
        assert log(by_hand) == (once if present else [])


def test_a_range_that_is_said_again_replaces_what_a_no_left_of_it(by_hand):
    by_hand.tag("a.mp4", "cat", 2, 6)
    by_hand.tag("a.mp4", "cat", 3, 4, present=False)
    by_hand.tag("a.mp4", "cat", 2, 6)

    assert log(by_hand) == CAT


def test_a_tag_says_nothing_of_other_footage_until_that_is_watched(logger):
    logger.tag("second.mov", "cat", 5)
    logger.scan("second.mov")
    assert lessons(logger.logbook)[1] == {}

    logger.watched("second.mov", 6)

    watched = lessons(logger.logbook)[1]
    assert watched
    assert min(watched) >= 6
    with pytest.raises(SavlError, match="within its source"):
        logger.watched("second.mov", 0, 60)


def test_undoing_a_list_takes_back_that_its_source_was_watched(logger):
    Path("list.csv").write_text("time,category\n1,dog\n9,dog")
    logger.scan("second.mov", tags="list.csv")
    logger.edit.undo()
    assert lessons(logger.logbook)[1]

    logger.edit.undo()
    logger.tag("second.mov", "cat", 5)

    assert lessons(logger.logbook)[1] == {}


@pytest.mark.parametrize(("rows", "left"), [(YES + NO + YES, CAT), (NO + YES + NO, [])])
def test_a_lists_last_word_stands_however_often_it_is_given(by_hand, rows, left):
    given(by_hand, HEADER + rows)

    assert (given(by_hand, HEADER + rows), log(by_hand)) == (0, left)


def test_a_list_counts_again_once_it_has_been_undone_or_changed_back(by_hand):
    given(by_hand, HEADER + YES)
    by_hand.edit.undo()
    assert (given(by_hand, HEADER + YES), log(by_hand)) == (1, CAT)

    given(by_hand, HEADER + NO)
    assert (given(by_hand, HEADER + YES), log(by_hand)) == (1, CAT)


def test_a_row_that_is_put_above_a_no_is_still_overridden_by_it(by_hand):
    given(by_hand, HEADER + NO)
    given(by_hand, HEADER + YES + NO)

    assert log(by_hand) == []


def test_a_list_given_again_never_overrules_the_operator(by_hand):
    given(by_hand, HEADER + YES)
    by_hand.tag("a.mp4", "cat", 4, present=False)

    assert (given(by_hand, HEADER + YES), log(by_hand)) == (0, [("cat", 2, 4)])
