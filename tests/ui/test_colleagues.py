"""What one operator does leaves another's work alone, in a real browser."""

from fractions import Fraction

import pytest
from playwright.sync_api import expect

from savl.pipeline.edits.entry_edits import Change
from savl.pipeline.edits.timecode_edits import Timecodes
from savl.project.entries import Entry, Origin
from savl.project.events import Denied
from tests.ui.desk import Desk, start_of


def anas_entry(desk: Desk) -> Entry:
    desk.session.tag("ana", desk.source, desk.category("cat"), start_of(5), "Ana")
    expect(desk.rows(Origin.OPERATOR)).to_contain_text(["Ana"])
    [entry] = desk.session.logbook.operator_log(desk.source).entries
    return entry


@pytest.mark.parametrize("no", ["0", "Shift+1"])
def test_a_no_cuts_only_the_operators_own_entry(desk: Desk, no: str) -> None:
    anas_entry(desk)
    desk.session.hold("so far", "ana", start_of(20), released=False)
    desk.go_to(10)
    desk.press(no)
    expect(desk.page.locator("#notices")).to_contain_text("Ana’s entry of “cat” stays as it is")
    desk.go_to(30)
    desk.press(no)
    desk.saved()
    desk.session.hold("to the end", "ana", start_of(45), released=True)
    assert desk.logged() == [("cat", 0, 45)]

    desk.session.deny("her own", desk.source, None, start_of(40), "Ana")
    assert desk.logged() == [("cat", 0, 40)]


def test_a_no_spares_an_edited_entry_unless_it_was_saved_to_cut_everyones(desk: Desk) -> None:
    desk.session.revise("trim", desk.source, anas_entry(desk), Change(end=Fraction(1)), "Ana")
    desk.session.deny("no", desk.source, None, start_of(10), "Bob")
    assert desk.logged() == [("cat", 0, 25)]

    earlier = Denied(operator="Bob", source=desk.source, category=None, time=start_of(10))
    desk.session.logbook.project.journal.append(earlier)
    assert desk.logged() == [("cat", 0, 10)]


def test_the_entry_editor_saves_only_what_was_changed_and_refuses_a_clash(desk: Desk) -> None:
    entry, editor = anas_entry(desk), desk.page.locator("#entry-editor")
    desk.press("e")
    editor.get_by_label("Rating").select_option("2")
    desk.session.revise("label", desk.source, entry, Change(desk.category("dog")), "Ana")
    desk.button("Save").click()
    expect(desk.rows(Origin.OPERATOR)).to_contain_text(["★2"])
    expect(editor).to_be_hidden()
    assert desk.logged() == [("dog", 0, 50)]

    desk.press("e")
    editor.get_by_label("Out", exact=True).fill("1")
    desk.session.revise("trim", desk.source, entry, Change(end=start_of(40)), "Ana")
    expect(desk.rows(Origin.OPERATOR)).to_contain_text(["1.6 s"])
    desk.button("Save").click()
    expect(editor.get_by_role("alert")).to_contain_text("out point. It is now “00:00:01:15”")
    assert desk.logged() == [("dog", 0, 40)]
    desk.button("Save").click()
    expect(editor).to_be_hidden()
    assert desk.logged() == [("dog", 0, 25)]


def test_the_category_editor_saves_only_what_was_changed_and_refuses_a_clash(desk: Desk) -> None:
    cat, editor = desk.category("cat"), desk.page.locator("#editor")

    def details() -> tuple[str, str]:
        category = desk.session.logbook.history().categories[cat]
        return category.name, category.description

    def describe(text: str) -> None:
        desk.press("F2")
        editor.get_by_label("Description").fill(text)

    desk.press("o")
    expect(desk.page.locator("#organiser-title")).to_have_text("cat")
    describe("small")
    desk.session.edit("name", "Ana").change_category(cat, name="kitten")
    desk.button("Save").click()
    expect(editor).to_be_hidden()
    assert details() == ("kitten", "small")

    expect(desk.page.locator("#organiser-title")).to_have_text("kitten")
    describe("young")
    desk.session.edit("describe", "Ana").change_category(cat, description="furry")
    desk.button("Save").click()
    expect(editor.get_by_role("alert")).to_contain_text("changed this category’s description")
    assert details() == ("kitten", "furry")


def test_a_note_that_was_reworded_meanwhile_is_kept_and_so_is_what_was_typed(desk: Desk) -> None:
    desk.session.note("note", desk.source, Fraction(0), "Boom")
    desk.page.locator(".row[data-origin=note]").wait_for()
    desk.press("e")
    desk.page.locator("#note-editor input").fill("Mine")
    desk.session.change_note("hers", "note", "Hers", "Ana")
    desk.press("Enter")
    expect(desk.page.locator("#notices")).to_contain_text("Not saved: “Mine”")
    assert desk.session.logbook.history().notes["note"].text == "Hers"


def test_settings_leave_a_colleagues_shift_alone(desk: Desk) -> None:
    desk.press(",")
    desk.page.locator("#settings").get_by_label("start timecode").fill("14:30:00:00")
    desk.session.set_timecodes("hers", desk.source, Timecodes(), Timecodes(shift="2"), "Ana")
    desk.press("Enter")
    expect(desk.page.locator("#timecode")).to_have_text("14:30:00:00")
    assert desk.session.view(desk.source).shift == 2

    desk.session.edit("undo", "Ana").undo()
    assert desk.session.view(desk.source).shift == 0
