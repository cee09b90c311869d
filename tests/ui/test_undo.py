"""An undo says what it changed, and takes back settings and marks too, in a real browser."""

from fractions import Fraction

import pytest
from playwright.sync_api import expect

from savl.api import Logger
from savl.errors import SavlError
from savl.pipeline.edits.entry_edits import Change
from savl.pipeline.edits.step_names import name_step
from savl.pipeline.edits.timecode_edits import Timecodes
from savl.pipeline.sessions.session import Session
from tests.ui.desk import Desk


def test_an_undo_names_work_that_is_out_of_sight_and_offers_to_go_there(desk: Desk) -> None:
    _, rushes = desk.session.clips
    desk.session.note("note", rushes, Fraction(1), "Boom in shot")
    notices = desk.page.locator("#notices")
    desk.press("Control+Enter")
    expect(desk.page.locator("#reviewed")).to_be_visible()
    desk.saved()

    desk.press("Control+z")
    expect(notices).to_contain_text("Undid the mark “reviewed” in programme.mp4.")
    expect(desk.page.locator("#reviewed")).to_be_hidden()
    assert list(desk.session.logbook.history().notes) == ["note"]

    desk.press("Control+z")
    expect(notices).to_contain_text("Undid the note “Boom in shot” at 10:00:01:00 in rushes.mov.")
    desk.button("Go there").click()
    expect(desk.page.locator("#timecode")).to_have_text("10:00:01:00")
    desk.press("Home", "Control+Shift+z")
    expect(notices).to_contain_text("Redid the note")
    expect(desk.page.locator("#timecode")).to_have_text("10:00:00:00")
    desk.press("F4")
    expect(desk.page.locator("#timecode")).to_have_text("10:00:01:00")


def test_settings_are_saved_whole_or_not_at_all_and_undone_as_one(desk: Desk) -> None:
    settings, timecode = desk.page.locator("#settings"), desk.page.locator("#timecode")

    def saved() -> tuple[str | None, Fraction]:
        desk.saved()
        stored = desk.session.logbook.project.sources.get(desk.source)
        return stored.timecode, desk.session.view(desk.source).shift

    desk.press(",")
    settings.get_by_label("start timecode").fill("14:30:00:00")
    settings.get_by_label("Shift").fill("soon")
    desk.press("Enter")
    expect(settings.get_by_role("alert")).to_contain_text("not a time")
    assert saved() == (None, 0)

    settings.get_by_label("Shift").fill("2")
    desk.press("Enter")
    expect(timecode).to_have_text("14:30:00:00")
    assert saved() == ("14:30:00:00", 2)

    desk.press("Control+z")
    expect(timecode).to_have_text("00:00:00:00")
    expect(desk.page.locator("#notices")).to_contain_text("Undid the start timecode and the shift")
    assert saved() == (None, 0)
    desk.press("Control+Shift+z")
    expect(timecode).to_have_text("14:30:00:00")
    assert saved() == ("14:30:00:00", 2)


def test_a_start_timecode_is_undone_by_any_program_unless_it_was_changed_since(
    session: Session,
) -> None:
    source, sources = next(iter(session.clips)), session.logbook.project.sources
    first, second = Timecodes("01:00:00:00"), Timecodes("02:00:00:00")
    for _delivery in range(2):
        session.set_timecodes("first", source, Timecodes(), first)
    with pytest.raises(SavlError, match="Someone else"):
        session.set_timecodes("stale", source, Timecodes(), second, "Ana")
    session.set_timecodes("second", source, first, second, "Ana")

    with Logger.existing(session.logbook.project.folder) as logger:
        with pytest.raises(SavlError, match="changed since"):
            logger.edit.undo()
        session.edit("undo", "Ana").undo()
        assert sources.get(source).timecode == "01:00:00:00"
        logger.edit.undo()
    assert sources.get(source).timecode is None


def test_each_step_has_a_name(session: Session) -> None:
    source = next(iter(session.clips))
    cat, dog = session.logbook.history().categories

    def entries():
        return sorted(session.logbook.operator_log(source).entries, key=lambda entry: entry.start)

    session.tag("tag", source, cat, Fraction(0))
    session.split("split", source, *entries(), Fraction(1))
    session.join("join", source, *entries())
    session.revise("relabel", source, *entries(), Change(dog))
    session.revise("delete", source, *entries(), None)
    session.deny("no", source, None, Fraction(1))
    session.edit("remove").remove_category(dog)
    history = session.logbook.history()
    assert [name_step(history, step).text for step in history.to_undo("")] == [
        "the tag “cat”",
        "splitting an entry of “cat”",
        "joining entries of “cat”",
        "relabelling an entry of “cat”",
        "deleting an entry of “dog”",
        "“nothing here”",
        "removing the category “dog”",
    ]
