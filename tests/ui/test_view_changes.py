from dataclasses import replace
from fractions import Fraction

from savl.media.timecode import Clock
from savl.project.entries import Entry, Origin
from savl.ui.view_changes import LogChanges


def test_an_entry_is_sent_once_and_then_only_its_changes() -> None:
    clock, changes = Clock(Fraction(25)), LogChanges()
    kept, rescored, dropped = (
        Entry("cat", Fraction(second), Fraction(second + 1), Origin.AUTO, 0.7)
        for second in range(3)
    )
    added = changes.of([kept, rescored, dropped], clock)["added"]
    assert [(row["number"], row["start"]) for row in added] == [(0, "0/1"), (1, "1/1"), (2, "2/1")]

    later = changes.of([kept, replace(rescored, confidence=0.9)], clock)
    assert later == {"added": [], "rescored": [(1, 90)], "removed": [2]}
