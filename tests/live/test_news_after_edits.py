"""Whatever becomes of its category, an entry that has opened is ended under the same name."""

from fractions import Fraction
from types import SimpleNamespace

import pytest

from savl.api import Logger
from savl.export.bulletins import Reporter
from savl.project import events
from savl.project.categories import Category
from savl.project.entries import Entry, Origin
from savl.project.history import History
from tests.live.studio import SHOT_FRAMES, Scan, background
from tests.senders import transport_stream

CAT, DOG = (events.CategoryAdded(details=Category(name)) for name in ("cat", "dog"))
MERGE = events.CategoriesMerged(category=DOG.id, others=(CAT.id,), details=Category("dog"))


@pytest.fixture
def news():
    reporter = Reporter(SimpleNamespace(id="camera", gap_entries=[]), "camera")

    def report(edits, *spans, final=False):
        log = [
            Entry(of.id, Fraction(start), Fraction(end), Origin.AUTO) for of, start, end in spans
        ]
        edge = max((entry.end for entry in log), default=0)
        view = SimpleNamespace(log=log, cuts=[], gaps=[], scored_until=edge)
        bulletins = reporter.report(view, History([CAT, DOG, *edits]), final=final)
        return [(b.news, b.entry.category, b.entry.start, b.entry.end) for b in bulletins]

    return report


def test_removed(news):
    news([], (CAT, 1, 2))
    assert news([events.CategoryRemoved(category=CAT.id)]) == [("close", "cat", 1, 2)]
    assert news([], (CAT, 1, 3)) == [("open", "cat", 2, 3)]


def test_merged_into_one_that_carries_on(news):
    news([], (CAT, 0, 1), (CAT, 10, 12))
    assert news([MERGE], (DOG, 0, 1), (DOG, 10, 13)) == [
        ("close", "cat", 10, 12),
        ("open", "dog", 12, 13),
    ]
    assert news([MERGE], (DOG, 0, 1), (DOG, 10, 14), final=True) == [("close", "dog", 12, 14)]


def test_merged_into_one_that_is_open(news):
    news([], (CAT, 0, 1), (DOG, 10, 12))
    assert news([MERGE], (DOG, 0, 1), (DOG, 10, 13), final=True) == [("close", "dog", 10, 13)]


def test_renamed(news):
    news([], (CAT, 1, 2))
    renamed = events.CategoryChanged(category=CAT.id, details=Category("lynx"))
    assert news([renamed], (CAT, 1, 3)) == [("close", "cat", 1, 2), ("open", "lynx", 2, 3)]


def test_split_and_then_undone(news):
    tabby = events.CategoryAdded(details=Category("tabby"), parent=CAT.id, split_from=CAT.id)
    news([], (CAT, 1, 2))
    assert news([tabby], (tabby, 1, 3)) == [("withdraw", "cat", 1, 2), ("open", "tabby", 1, 3)]
    assert news([], (CAT, 1, 4)) == [("close", "tabby", 1, 3), ("open", "cat", 1, 4)]


def test_an_entry_that_has_gone_is_not_taken_for_the_next(news):
    news([], (CAT, 1, 2))
    assert news([], (CAT, 8, 9)) == [("withdraw", "cat", 1, 2), ("open", "cat", 8, 9)]


def test_a_running_scan_follows_a_removal_by_another_program(project, sender, tmp_path):
    sender.send(transport_stream(tmp_path, SHOT_FRAMES, background=background))
    with Scan(project, sender.url) as scan:
        opened = scan.wait_for("open")
        with Logger(project) as logger:
            logger.edit.remove_category("cat")
        closed = scan.news[scan.wait_for("close", after=opened)]
    assert (closed["category"], closed["start_s"]) == ("cat", scan.news[opened]["start_s"])
