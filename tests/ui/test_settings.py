"""Operators' names, the reaction offset and shifted timecodes, in a real browser."""

import csv

from playwright.sync_api import expect

from savl.project.entries import Origin
from savl.project.events import Tagged
from tests.ui.desk import WATCH_INPUT, Desk, start_of
from tests.videos import RATE


def change(desk: Desk, label: str, value: str) -> None:
    desk.press(",")
    desk.page.locator("#settings").get_by_label(label).fill(value)
    desk.press("Enter")
    expect(desk.page.locator("#settings")).to_be_hidden()


def change_and_reload(desk: Desk, label: str, value: str) -> None:
    with desk.page.expect_event("load"):
        change(desk, label, value)
    desk.ready()


def sign_in(desk: Desk, name: str) -> None:
    change_and_reload(desk, "Your name", name)
    expect(desk.page.locator("#operator")).to_have_text(name)


def exported(desk: Desk, *columns: str) -> list[tuple[str, ...]]:
    desk.press("Control+e")
    with desk.page.expect_download() as download:
        desk.button("Download").click()
    expect(desk.page.locator("#export")).to_be_hidden()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    return [tuple(row[column] for column in columns) for row in rows]


def test_operators_have_their_own_undo_and_playhead_and_are_named_in_exports(
    desk: Desk, url: str
) -> None:
    sign_in(desk, "Ana")
    with desk.page.context.browser.new_context() as window:
        window.add_init_script(WATCH_INPUT)
        other = Desk(window.new_page(), desk.session).open(url)
        sign_in(other, "Björn")
        desk.press("1")
        desk.saved()
        other.go_to(60)
        other.press("d")
        expect(desk.rows(Origin.OPERATOR)).to_contain_text(["You", "Björn"])
        desk.until(lambda: desk.session.playhead(desk.source, "Björn") == start_of(60))
    assert desk.session.playhead(desk.source, "Ana") == 0
    assert exported(desk, "category", "operator") == [("cat", "Ana"), ("dog", "Björn")]

    desk.press("Control+z", "Control+z")
    assert desk.logged() == [("dog", 50, 100)]


def test_the_reaction_offset_moves_a_tag_back_only_while_playing(desk: Desk) -> None:
    change(desk, "Reaction offset", "0.8")
    desk.press("Space")
    desk.play_on(30)
    desk.press("1")
    pressed_on = start_of(desk.shown_at("keydown"))
    desk.press("Space", "d")
    desk.saved()

    playing, paused = desk.events(Tagged)
    # A busy machine skips frames, and a tag lands only on one that was shown.
    assert 10 <= (pressed_on - playing.time) * RATE <= 30
    assert paused.time == start_of(desk.shown())


def test_a_start_timecode_labels_the_picture_the_log_and_exports(desk: Desk) -> None:
    desk.press("1")
    change(desk, "start timecode", "14:30:00:00")
    expect(desk.page.locator("#timecode")).to_have_text("14:30:00:00")
    expect(desk.rows(Origin.OPERATOR)).to_contain_text(["14:30:00:00"])
    assert exported(desk, "start_tc", "start_frame") == [("14:30:00:00", "0")]


def test_a_shift_moves_exported_timecodes_until_it_is_undone(desk: Desk) -> None:
    desk.press("1")
    change(desk, "Shift", "+01:00:00:05")
    expect(desk.page.locator("#shift")).to_have_text("Exports shifted +01:00:00:05")
    assert exported(desk, "start_tc", "start_frame") == [("01:00:00:05", "0")]
    desk.press("Control+z")
    expect(desk.page.locator("#shift")).to_be_hidden()
    assert exported(desk, "start_tc") == [("00:00:00:00",)]
