"""Notes, edits to entries and the review queue, in a real browser."""

from fractions import Fraction

import pytest
from playwright.sync_api import expect

from savl.errors import SavlError
from savl.pipeline.edits.entry_edits import Change
from savl.pipeline.log.found import Found
from savl.pipeline.sessions.session import Session
from savl.pipeline.sessions.shown_logs import ShownLogs
from savl.project.entries import Entry, Origin
from savl.project.events import Denied, Tagged
from tests.ui.desk import Desk, start_of


def test_a_note_is_timed_at_its_first_keystroke_and_can_be_changed_and_undone(desk: Desk) -> None:
    def notes() -> list[tuple[Fraction, str]]:
        desk.saved()
        return [(note.time, note.text) for note in desk.session.view(desk.source).notes]

    desk.page.evaluate(
        "addEventListener('input', () => { numberAt.input ??= numberShown() }, true)"
    )
    desk.press("Space", "m")
    desk.play_on(5)
    desk.page.keyboard.type("d")
    desk.play_on(5)
    desk.page.keyboard.type("og <i>1</i>")
    desk.press("Enter", "Space")
    row, time = desk.page.locator(".row[data-origin=note]"), start_of(desk.shown_at("input"))
    expect(row).to_contain_text("dog <i>1</i>")
    assert (notes(), desk.events(Tagged)) == ([(time, "dog <i>1</i>")], [])

    desk.tap(row)
    desk.tap(row.get_by_role("button", name="Edit"))
    desk.page.locator("#note-editor input").fill("barks")
    desk.press("Enter")
    assert notes() == [(time, "barks")]
    desk.press("Control+z", "Control+z")
    expect(row).to_have_count(0)
    desk.press("Control+Shift+z")
    assert notes() == [(time, "dog <i>1</i>")]


def test_an_entry_is_trimmed_relabelled_rated_and_deleted_and_each_is_undone(desk: Desk) -> None:
    editor, row = desk.page.locator("#entry-editor"), desk.rows(Origin.OPERATOR)
    desk.go_to(10)
    desk.press("1")
    expect(row).to_have_count(1)
    desk.press("e")
    editor.get_by_label("Out", exact=True).fill("0")
    desk.button("Save").click()
    expect(editor.get_by_role("alert")).to_contain_text("end after it starts")
    desk.button("In at playhead").click()
    editor.get_by_label("Out", exact=True).fill("00:00:01:15")
    editor.get_by_label("Category").select_option(label="dog")
    editor.get_by_label("Rating").select_option("4")
    desk.button("Save").click()
    expect(row).to_contain_text("★4")
    expect(editor).to_be_hidden()
    assert desk.logged() == [("dog", 10, 40)]

    desk.press("e")
    desk.button("Delete").click()
    expect(editor).to_be_hidden()
    assert desk.logged() == []
    desk.press("Control+z")
    assert desk.logged() == [("dog", 10, 40)]
    desk.press("Control+z")
    assert desk.logged() == [("cat", 0, 50)]


class TestReview:
    @pytest.fixture
    def session(self, session: Session, monkeypatch: pytest.MonkeyPatch) -> Session:
        """Its recogniser finds the same four things whatever it is taught."""
        cat = session.logbook.history().require("cat")
        found = [
            Entry(cat, Fraction(second), Fraction(second + 2), Origin.SUGGESTION, confidence)
            for second, confidence in [(0, 0.95), (2, 0.4), (6, 0.55), (12, 0.8)]
        ]
        monkeypatch.setattr(ShownLogs, "_found_in", lambda *_: Found(found))
        return session

    def test_one_key_gives_a_verdict_and_shows_the_next_most_uncertain(self, desk: Desk) -> None:
        for key, frame in [("r", 175), ("Enter", 75), ("Backspace", 325)]:
            desk.press(key)
            desk.until(lambda frame=frame: desk.shown() == frame)
        assert desk.logged() == [("cat", 150, 200)]
        taught = [(type(s), s.time, s.end) for s in desk.session.logbook.history().statements]
        assert taught == [(Tagged, 6, 8), (Denied, 2, 4)]
        expect(desk.page.locator("#queue .row")).to_have_count(2)

        desk.press("Control+z")
        desk.until(lambda: desk.shown() == 75)
        expect(desk.page.locator("#queue .row")).to_have_count(3)

    def test_it_moves_on_from_an_entry_that_is_corrected_and_an_undo_brings_it_back(
        self, desk: Desk
    ) -> None:
        desk.press("r")
        desk.until(lambda: desk.shown() == 175)
        desk.press("e")
        desk.page.locator("#entry-editor").get_by_label("Category").select_option(label="dog")
        desk.button("Save").click()
        desk.until(lambda: desk.shown() == 75)
        desk.press("Backspace")
        assert desk.logged() == [("dog", 150, 200)]

        desk.press("Control+z")
        desk.saved()
        desk.press("Control+z")
        desk.until(lambda: desk.shown() == 175)
        desk.press("Enter")
        assert desk.logged() == [("cat", 150, 200)]

    def test_it_moves_on_after_shift_and_the_key_and_after_a_colleague(self, desk: Desk) -> None:
        _, second, first, _ = desk.session.view(desk.source).log
        desk.press("r")
        desk.until(lambda: desk.shown() == 175)
        desk.press("Shift+1")
        desk.until(lambda: desk.shown() == 75)
        with pytest.raises(SavlError, match="dealt with"):
            desk.session.revise("late", desk.source, first, Change())

        desk.session.revise("verdict", desk.source, second, Change(), "Ana")
        desk.until(lambda: desk.shown() == 325)
        with pytest.raises(SavlError, match="just accepted"):
            desk.session.revise("late", desk.source, second, None)
        assert desk.logged() == [("cat", 50, 100)]

    def test_it_stays_on_an_entry_that_only_rescoring_has_taken_away(
        self, desk: Desk, monkeypatch: pytest.MonkeyPatch
    ) -> None:
        desk.press("r")
        desk.until(lambda: desk.shown() == 175)
        monkeypatch.setattr(ShownLogs, "_found_in", lambda *_: Found([]))
        with desk.page.expect_response("**/awaits-verdict*") as asked:
            desk.session.note("news", desk.source, Fraction(0), "Anything")
        assert asked.value.json() is True
        desk.press("Enter")
        assert desk.logged() == [("cat", 150, 200)]

    def test_bulk_accept_takes_those_sure_enough_and_is_one_undo(self, desk: Desk) -> None:
        desk.tap(desk.page.get_by_role("tab", name="Review"))
        desk.page.get_by_label("All that are").select_option("75")
        desk.tap(desk.button("Accept 2"))
        assert desk.logged() == [("cat", 0, 50), ("cat", 300, 350)]
        desk.press("Control+z")
        assert desk.logged() == []
        expect(desk.page.locator("#queue .row")).to_have_count(4)
