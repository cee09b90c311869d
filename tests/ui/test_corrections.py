"""What edits, notes and shifts come to in the log, in what is taught and in exports."""

import json
from fractions import Fraction
from pathlib import Path

import pytest
from typer.testing import CliRunner

from savl.cli.main import app
from savl.errors import SavlError
from savl.export.log import log_entries
from savl.export.table import COLUMNS
from savl.pipeline.edits.entry_edits import Change
from savl.pipeline.sessions.session import Session
from savl.project.entries import Entry, Origin


class Log:
    """The first source's log, over whatever the recogniser is said to have `found`."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.source, _ = session.clips
        self.cat, self.dog = session.logbook.history().categories

    def entries(self, *found: Entry) -> list[Entry]:
        return self.session.logbook.log(self.source, found)

    def spans(self, *found: Entry) -> list[tuple[Fraction, Fraction, Origin]]:
        return [(entry.start, entry.end, entry.origin) for entry in self.entries(*found)]

    def taught(self) -> list[tuple[str, str | None, Fraction, Fraction | None]]:
        statements = self.session.logbook.history().statements
        return [(said.kind, said.category, said.time, said.end) for said in statements]

    def auto(self, start: int, end: int) -> Entry:
        return Entry(self.cat, Fraction(start), Fraction(end), Origin.AUTO, 0.8)

    def tap(self, id_: str, second: Fraction | int) -> Entry:
        self.session.tag(id_, self.source, self.cat, Fraction(second))
        return next(entry for entry in self.entries() if entry.holds(Fraction(second)))


@pytest.fixture
def log(session: Session) -> Log:
    return Log(session)


def test_an_entry_keeps_its_id_and_only_its_last_form_teaches(log: Log) -> None:
    entry = log.tap("first", 1)
    assert log.tap("second", 0).id == entry.id
    taps = log.taught()
    log.session.revise("rate", log.source, entry, Change(rating=3))
    assert log.taught() == taps

    log.session.revise("move", log.source, entry, Change(log.dog, start=Fraction(1)))
    [edited] = log.entries()
    assert (edited.id, edited.category, edited.start, edited.rating) == (entry.id, log.dog, 1, 3)
    assert log.taught() == [("tagged", log.dog, 1, 2)]

    for _delivery in range(2):
        log.session.revise("delete", log.source, edited, None)
    assert (log.entries(log.auto(0, 2)), log.taught()) == ([], [])
    with pytest.raises(SavlError, match="no longer in the log"):
        log.session.revise("late", log.source, entry, Change(rating=1))


def test_verdicts_stand_whatever_is_found_afterwards(log: Log) -> None:
    log.session.revise("trim", log.source, log.auto(0, 2), Change(end=Fraction(1)))
    log.session.revise("reject", log.source, log.auto(2, 4), None)

    assert log.spans() == [(0, 1, Origin.OPERATOR)]
    assert log.spans(log.auto(0, 6)) == [(0, 1, Origin.OPERATOR), (4, 6, Origin.AUTO)]
    assert log.taught() == [("tagged", log.cat, 0, 1), ("denied", log.cat, 2, 4)]
    assert log.session.settle()
    assert log.session.view(log.source).problems == []


def test_a_no_cuts_an_accepted_entry_back_and_a_tap_beside_it_is_another(log: Log) -> None:
    log.session.revise("accept", log.source, log.auto(0, 2), Change())
    log.session.deny("no", log.source, log.cat, Fraction(1))
    assert log.spans(log.auto(0, 2)) == [(0, 1, Origin.OPERATOR)]
    log.tap("again", Fraction(3, 2))
    assert len({entry.id for entry in log.entries()}) == 2


@pytest.mark.parametrize(
    "change", [Change(start=Fraction(2)), Change(rating=6), Change(category="gone")]
)
def test_an_impossible_edit_is_refused(log: Log, change: Change) -> None:
    with pytest.raises(SavlError):
        log.session.revise("edit", log.source, log.auto(0, 2), change)
    assert log.entries() == []


def test_an_undo_or_redo_that_is_sent_again_leaves_later_tags_alone(log: Log) -> None:
    log.session.edit("undo").undo("refused")
    log.tap("tag", 1)
    log.session.edit("undo").undo("refused")
    log.session.edit("not-theirs", "Ana").undo("tag")
    assert len(log.entries()) == 1

    log.session.edit("redo").redo("refused")
    log.session.edit("wanted").undo("tag")
    log.session.edit("redo").redo("refused")
    assert log.entries() == []


def test_notes_join_their_entry_or_have_a_row_of_their_own(log: Log) -> None:
    log.tap("tag", 1)
    for id_, second, text in [("a", 1, "late"), ("b", 0, " early\nbird "), ("c", 2, "alone")]:
        log.session.note(id_, log.source, Fraction(second), text)
    entries = log_entries(log.session.logbook, log.session.clips[log.source], "programme.mp4")
    rows = [entry.columns() for entry in entries if entry.origin == Origin.OPERATOR]

    assert tuple(rows[0]) == COLUMNS
    assert [(row["category"], row["start_frame"], row["note"]) for row in rows] == [
        ("cat", 0, "early bird | late"),
        ("", 50, "alone"),
    ]


def test_the_commands_find_notes_and_shift_reversibly(log: Log, tmp_path: Path) -> None:
    def run(*arguments: str) -> tuple[str, str]:
        result = CliRunner().invoke(app, [*arguments, "-p", str(tmp_path / "project")])
        assert result.exit_code == 0, result.exception
        return result.stdout, result.stderr

    _, rushes = log.session.clips
    log.session.note("a", rushes, Fraction(1), "Boom in shot")
    found, remarks = run("search", "boom", "--json")
    assert [(hit["source"], hit["start_s"]) for hit in json.loads(found)] == [("rushes.mov", 1)]
    assert "Only notes were searched" in remarks

    for offset, timecode in [("-1.2", "09:59:59:20"), ("0", "10:00:01:00")]:
        run("shift", "rushes", "--by", offset)
        [row] = json.loads(run("export", "--format", "json")[0])
        assert (row["start_tc"], row["start_s"]) == (timecode, 1)
