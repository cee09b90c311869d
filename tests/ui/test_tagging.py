"""Each row of the table of keys, in a real browser."""

import sqlite3
from contextlib import closing

from playwright.sync_api import CDPSession, expect

from savl.media.pictures import from_jpeg
from savl.project.entries import Origin
from savl.project.events import Denied, Held, Tagged, Watched
from tests.ui.desk import SHOT_FRAMES, SHOTS, Desk, start_of
from tests.videos import read_number

PAST_A_TAP = 12
"""Frames of playback after which a key that is still down is a hold."""
ALT, SHIFT = 1, 8
"""The DevTools protocol's modifier bits."""


def number_in_example(desk: Desk, tag: Tagged) -> int:
    """By its time too, since a busy machine may turn a tap into a hold, which teaches more."""
    query = "SELECT picture FROM examples WHERE event = ? AND time = ?"
    with closing(sqlite3.connect(desk.session.logbook.project.files[0])) as database:
        [(jpeg,)] = database.execute(query, [tag.id, str(tag.time)])
    return read_number(from_jpeg(jpeg))


def test_a_press_tags_the_very_frame_on_the_canvas(desk: Desk) -> None:
    seen = []

    def tag() -> None:
        desk.press("1")
        seen.append(desk.shown_at("keydown"))

    desk.press("Space")
    for _ in range(3):
        desk.play_on(4)
        tag()
    desk.press("Shift+ArrowRight")
    tag()  # The seek may or may not have landed.
    desk.until(lambda: desk.shown() > 2 * SHOT_FRAMES)
    tag()
    desk.press("Space")
    desk.go_to(17)
    tag()
    desk.learnt()

    tags = desk.events(Tagged)
    assert seen[-1] == 17
    assert [tag.time for tag in tags] == [start_of(frame) for frame in seen]
    assert [number_in_example(desk, tag) for tag in tags] == seen


def test_a_tap_logs_its_shot_and_can_be_undone_and_redone(desk: Desk) -> None:
    desk.go_to(60)
    desk.press("d")
    expect(desk.page.locator("#feedback")).to_have_text("dog00:00:02:10")
    expect(desk.rows(Origin.OPERATOR)).to_contain_text("00:00:02:00")
    assert desk.logged() == [("dog", 50, 100)]

    desk.press("Control+z")
    expect(desk.rows(Origin.OPERATOR)).to_have_count(0)
    desk.press("Control+Shift+z")
    assert desk.logged() == [("dog", 50, 100)]


def test_a_hold_logs_to_its_release_and_ignores_auto_repeat(desk: Desk) -> None:
    desk.page.keyboard.down("1")
    desk.press("Space")
    desk.until(lambda: desk.events(Held))
    desk.page.keyboard.down("1")
    desk.play_on(2)
    desk.page.keyboard.up("1")

    assert desk.logged() == [("cat", 0, desk.shown_at("keyup") + 1)]
    assert len(desk.events(Tagged)) == 1
    first, *_, last = desk.events(Held)
    assert (first.released, last.released) == (False, True)


def test_losing_focus_releases_a_hold_but_not_a_latch(desk: Desk) -> None:
    desk.press("Alt+d")
    desk.page.keyboard.down("1")
    desk.press("Space")
    desk.play_on(PAST_A_TAP)
    desk.page.evaluate("dispatchEvent(new Event('blur'))")
    desk.until(lambda: any(each.released for each in desk.events(Held)))

    _, held = desk.events(Tagged)
    assert [each.tag for each in desk.events(Held) if each.released] == [held.id]
    expect(desk.button("Latch dog")).to_have_attribute("aria-pressed", "true")


def test_a_latch_lasts_until_its_key_a_seek_or_the_end(desk: Desk) -> None:
    desk.press("Alt+1", "Alt+d", "Space")
    desk.play_on(PAST_A_TAP)
    desk.press("1")
    closed = desk.shown_at("keydown")
    desk.play_on(2)
    desk.press("Space")
    left, last_shot = desk.shown(), (SHOTS - 1) * SHOT_FRAMES
    desk.go_to(last_shot + 35)
    desk.press("Alt+1", "Space")
    expect(desk.button("Latch cat")).to_have_attribute("aria-pressed", "false")

    assert desk.logged() == [
        ("cat", 0, closed + 1),
        ("dog", 0, left + 1),
        ("cat", last_shot, SHOTS * SHOT_FRAMES),
    ]


def test_shift_closes_one_category_and_nothing_here_closes_all(desk: Desk) -> None:
    desk.press("Alt+1", "Alt+d", "Space")
    desk.play_on(PAST_A_TAP)
    desk.press("Shift+Digit1")
    not_cat = desk.shown_at("keydown")
    desk.play_on(2)
    desk.press("0")
    nothing = desk.shown_at("keydown")

    assert desk.logged() == [("cat", 0, not_cat), ("dog", 0, nothing)]
    assert [(each.category, each.time) for each in desk.events(Denied)] == [
        (desk.category("cat"), start_of(not_cat)),
        (None, start_of(nothing)),
    ]
    assert sum(each.released for each in desk.events(Held)) == 2


def test_keys_work_on_other_layouts_but_not_with_ctrl_or_while_typing(
    devtools: CDPSession, desk: Desk
) -> None:
    for key, code, virtual, modifiers in [
        ("&", "Digit1", "1", 0),  # French
        ("\N{CYRILLIC SMALL LETTER VE}", "KeyD", "D", 0),
        ("d", "KeyH", "D", 0),  # Dvorak
        ("s", "KeyD", "S", 0),  # Colemak, where the key in D's place is not D
        ("\N{PARTIAL DIFFERENTIAL}", "KeyD", "D", ALT),  # A Mac's Option
        ("1", "Digit1", "1", SHIFT),  # French
    ]:
        press = {"key": key, "code": code, "windowsVirtualKeyCode": ord(virtual)}
        for type_ in ("rawKeyDown", "keyUp"):
            devtools.send("Input.dispatchKeyEvent", {"type": type_, "modifiers": modifiers} | press)
    desk.press("Control+1", "Meta+1", "n", "1", "0", "Escape")
    desk.saved()

    cat, dog = desk.category("cat"), desk.category("dog")
    assert [each.category for each in desk.events(Tagged)] == [cat, dog, dog, dog]
    assert [each.category for each in desk.events(Denied)] == [cat]


def test_mouse_and_touch_do_what_keys_do(desk: Desk) -> None:
    desk.tap(desk.button("Tag dog"))
    desk.tap(desk.button("Play"))
    desk.button("Tag cat").hover()
    desk.page.mouse.down()
    desk.play_on(PAST_A_TAP)
    desk.page.mouse.up()
    released = desk.shown_at("pointerup")
    desk.tap(desk.button("Latch dog"))
    desk.tap(desk.button("Not dog"))
    desk.saved()

    cat, dog = desk.category("cat"), desk.category("dog")
    tags = desk.events(Tagged)
    assert [each.category for each in tags] == [dog, cat, dog]
    lessons = desk.session.logbook.history().lessons[desk.source]
    assert lessons[tags[1].id].hold.until == start_of(released + 1)
    assert [each.category for each in desk.events(Denied)] == [dog]


def test_only_playback_up_to_double_speed_counts_as_watched(desk: Desk) -> None:
    end = SHOTS * SHOT_FRAMES
    for speed, frames in [("2", 50), ("4", 100)]:
        desk.go_to(end - frames)
        desk.page.get_by_label("Speed").select_option(speed)
        desk.press("Space")
        expect(desk.button("Play")).to_be_visible()
    desk.saved()

    [watched] = desk.events(Watched)
    assert start_of(end - 50) <= watched.time < watched.end == start_of(end)


def test_the_program_takes_over_and_yields_to_a_correction(desk: Desk) -> None:
    for shot, key in enumerate("1d0" * 3):
        desk.press(key, "ArrowDown")
        desk.until(lambda shot=shot: desk.shown() == (shot + 1) * SHOT_FRAMES)
    desk.learnt()

    automatic_cat = desk.rows(Origin.AUTO).filter(has_text="cat")
    expect(automatic_cat).to_contain_text(["00:00:18:00"])
    card = desk.page.locator(".card").first
    expect(card).to_contain_text("Logging")
    desk.until(lambda: int(card.locator(".score").inner_text().rstrip("%") or 0) > 50)

    desk.press("Shift+Digit1")
    expect(automatic_cat).to_have_count(0)
