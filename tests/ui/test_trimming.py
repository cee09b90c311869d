"""Trimming, splitting and joining entries, in a real browser."""

from fractions import Fraction

import pytest
from playwright.sync_api import expect

from savl.errors import SavlError
from savl.pipeline.edits.entry_edits import Change
from savl.pipeline.sessions.session import Session
from savl.project.entries import Entry, Origin
from savl.project.events import Revised
from tests.ui.desk import SHOT_FRAMES, SHOTS, Desk, start_of


def own(session: Session) -> list[Entry]:
    entries = session.logbook.operator_log(next(iter(session.clips))).entries
    return sorted(entries, key=lambda entry: entry.start)


def tag(desk: Desk, name: str, frame: int) -> None:
    desk.session.tag(f"{name}-{frame}", desk.source, desk.category(name), start_of(frame))
    expect(desk.rows(Origin.OPERATOR)).to_have_count(len(own(desk.session)))


def on_first_lane(desk: Desk, frame: int) -> tuple[float, float]:
    box = desk.page.locator("#lanes").bounding_box()
    return box["x"] + box["width"] * frame / (SHOTS * SHOT_FRAMES), box["y"] + 10


def drag(desk: Desk, start: int, end: int) -> None:
    desk.page.mouse.move(*on_first_lane(desk, start))
    desk.page.mouse.down()
    desk.page.mouse.move(*on_first_lane(desk, end), steps=3)


def test_the_playhead_moves_while_the_editor_is_open_and_no_key_logs(desk: Desk) -> None:
    tag(desk, "cat", 0)
    desk.press("e", "d", "0")
    for frame in (1, 2):
        desk.press("ArrowRight")
        desk.until(lambda frame=frame: desk.shown() == frame)
    desk.button("In at playhead").click()
    desk.page.mouse.click(*on_first_lane(desk, 80))
    out = desk.until(lambda: (shown := desk.shown()) > 70 and shown)
    desk.button("Out at playhead").click()
    desk.press("Enter")
    expect(desk.page.locator("#entry-editor")).to_be_hidden()
    assert desk.logged() == [("cat", 2, out)]


def test_typed_times_go_to_frames_and_an_entry_of_none_is_refused(desk: Desk) -> None:
    editor = desk.page.locator("#entry-editor")
    tag(desk, "cat", 0)
    desk.press("e")
    editor.get_by_label("In", exact=True).fill("11.001")
    editor.get_by_label("Out", exact=True).fill("11.01")
    desk.press("Enter")
    expect(editor.get_by_role("alert")).to_contain_text("end after it starts")
    editor.get_by_label("Out", exact=True).fill("11.05")
    desk.press("Enter")
    expect(editor).to_be_hidden()
    assert desk.logged() == [("cat", 275, 276)]
    with pytest.raises(SavlError, match="at least one frame"):
        desk.session.revise("a", desk.source, *own(desk.session), Change(end=Fraction("11.01")))


def test_relabelling_an_entry_as_its_twin_leaves_one(desk: Desk) -> None:
    tag(desk, "cat", 0)
    desk.session.revise("rate", desk.source, *own(desk.session), Change(rating=3))
    tag(desk, "dog", 0)
    desk.page.get_by_role("button", name="Edit dog at").click()
    desk.page.locator("#entry-editor").get_by_label("Category").select_option(label="cat")
    desk.button("Save").click()
    expect(desk.rows(Origin.OPERATOR)).to_contain_text(["★3"])
    expect(desk.page.locator("#entry-editor")).to_be_hidden()
    assert desk.logged() == [("cat", 0, 50)]
    desk.press("Control+z")
    assert desk.logged() == [("cat", 0, 50), ("dog", 0, 50)]


def test_entries_are_split_and_joined_by_keys_and_buttons_and_each_is_one_undo(desk: Desk) -> None:
    tag(desk, "cat", 0)
    desk.session.revise("rate", desk.source, *own(desk.session), Change(rating=3))
    tag(desk, "cat", 150)
    desk.press("F8")
    expect(desk.page.locator("#notices")).to_contain_text("any frame of it but the first")
    desk.go_to(20)
    desk.press("F8")
    expect(desk.rows(Origin.OPERATOR)).to_have_count(3)
    parts = [("cat", 0, 20), ("cat", 20, 50), ("cat", 150, 200)]
    assert desk.logged() == parts
    assert [entry.rating for entry in own(desk.session)] == [3, 3, 0]

    desk.page.mouse.dblclick(*on_first_lane(desk, 35))
    desk.button("Join with next").click()
    expect(desk.page.locator("#entry-editor")).to_be_hidden()
    assert desk.logged() == [("cat", 0, 20), ("cat", 20, 200)]
    taught = [(said.time, said.end) for said in desk.session.logbook.history().statements]
    assert taught == [(0, start_of(20)), (start_of(20), start_of(200))]

    desk.press("Control+z")
    assert desk.logged() == parts
    desk.press("Control+z")
    assert desk.logged() == [("cat", 0, 50), ("cat", 150, 200)]


def test_joining_with_an_automatic_entry_does_not_teach_that_it_was_wrong(session: Session) -> None:
    source, (cat, _) = next(iter(session.clips)), session.logbook.history().categories
    found = Entry(cat, Fraction(3), Fraction(4), Origin.AUTO, 0.9)
    session.tag("tag", source, cat, Fraction(0))
    session.join("join", source, *own(session), found)
    assert [(each.start, each.end) for each in session.logbook.log(source, [found])] == [(0, 4)]
    assert [said.kind for said in session.logbook.history().statements] == ["tagged"]


def test_an_edge_is_dragged_and_anything_else_only_seeks(desk: Desk) -> None:
    tag(desk, "cat", 150)
    drag(desk, 175, 300)
    desk.page.mouse.up()
    drag(desk, 200, 260)
    desk.press("Escape")
    desk.page.mouse.up()
    desk.page.mouse.click(*on_first_lane(desk, 200))
    assert desk.logged() == [("cat", 150, 200)]

    drag(desk, 200, 240)
    desk.until(lambda: desk.shown() == 239)
    desk.page.mouse.up()
    expect(desk.rows(Origin.OPERATOR)).to_contain_text(["3.6 s"])
    drag(desk, 150, 400)
    desk.page.mouse.up()
    desk.until(lambda: desk.logged() == [("cat", 239, 240)])


def test_a_finger_drags_only_the_entry_that_is_being_edited(desk: Desk) -> None:
    def swipe() -> None:
        lanes = desk.page.locator("#lanes")
        # Pointer capture needs a pointer that is really down, so the mouse stands in for one.
        lanes.evaluate(
            """lanes => addEventListener("pointerdown", (event) => {
                Object.defineProperty(event, "pointerType", { value: "touch" });
            }, { capture: true, once: true })"""
        )
        drag(desk, 200, 240)
        desk.page.mouse.up()

    tag(desk, "cat", 150)
    swipe()
    desk.until(lambda: desk.shown() > 230)
    assert desk.logged() == [("cat", 150, 200)]

    desk.page.mouse.dblclick(*on_first_lane(desk, 175))
    swipe()
    out = desk.page.locator("#entry-editor").get_by_label("Out", exact=True)
    expect(out).to_have_value("00:00:09:15")
    assert desk.logged() == [("cat", 150, 240)]
    assert len(desk.events(Revised)) == 1
