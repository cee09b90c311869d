"""Moving about, categories and a long log, in a real browser."""

from pathlib import Path

import pytest
from playwright.sync_api import Page, expect

from savl.errors import SavlError
from savl.media.pictures import to_jpeg
from savl.pipeline.sessions.session import Session
from savl.pipeline.sessions.shown_logs import ShownLogs
from savl.project.entries import Entry, Origin
from savl.project.events import CategoryRemoved, Tagged
from tests.ui.desk import SHOT_FRAMES, SHOTS, Desk, start_of
from tests.videos import scenery


def test_stepping_and_seeking_land_on_exact_frames_and_reopening_resumes(desk: Desk) -> None:
    for keys, frame in [
        (["End"], SHOTS * SHOT_FRAMES - 1),
        (["Home", "ArrowDown", "ArrowDown"], 100),
        (["ArrowLeft"] * 3, 97),
        (["ArrowUp"], 50),
        (["ArrowRight"] * 2, 52),
    ]:
        desk.press(*keys)
        desk.until(lambda frame=frame: desk.shown() == frame)
    desk.until(lambda: desk.session.playhead(desk.source) == start_of(52))
    desk.page.reload()
    expect(desk.page.locator("#timecode")).to_have_text("00:00:02:02")
    assert desk.shown() == 52


def test_each_source_has_its_own_timecode_and_log(desk: Desk) -> None:
    desk.press("1")
    expect(desk.rows(Origin.OPERATOR)).to_have_count(1)
    desk.page.get_by_label("Source", exact=True).select_option(label="rushes.mov")
    expect(desk.page.locator("#timecode")).to_have_text("10:00:00:00")
    expect(desk.rows(Origin.OPERATOR)).to_have_count(0)

    desk.press("g")
    desk.page.keyboard.insert_text("10:00:01:05")
    desk.press("Enter")
    desk.until(lambda: desk.shown() == 30)
    desk.press("d")
    expect(desk.rows(Origin.OPERATOR)).to_contain_text("10:00:00:00")
    assert [tag.source for tag in desk.events(Tagged)] == list(desk.session.clips)


def test_a_name_stays_text_and_a_category_key_outranks_a_shortcut(desk: Desk) -> None:
    name = "<script>alert(1)</script><img src=x onerror=alert(1)>"
    editor = desk.page.locator("#editor")
    desk.press("n")
    editor.get_by_label("Name", exact=True).fill(name)
    editor.get_by_label("Key").fill("d")
    desk.press("Enter")
    expect(editor.get_by_role("alert")).to_contain_text("is given to both 'dog' and '<script>")
    editor.get_by_label("Key").fill("g")
    desk.press("Enter")
    expect(desk.button(f"Tag {name}")).to_contain_text(name)
    expect(editor).to_be_hidden()

    desk.press("g")
    expect(desk.rows(Origin.OPERATOR)).to_contain_text(name)
    expect(desk.page.locator("#go-to")).to_be_hidden()
    expect(desk.page.locator("body script, img[onerror]")).to_have_count(0)
    desk.press("?")
    expect(desk.page.locator("#help")).to_contain_text("Previous cut")


def test_a_category_can_be_renamed_and_made_manual(desk: Desk) -> None:
    cat = desk.category("cat")
    desk.button("Edit cat").click()
    desk.page.locator("#editor").get_by_label("Name", exact=True).fill("good bite")
    desk.page.get_by_label("Manual only").check()
    desk.button("Save").click()

    expect(desk.page.locator(".card").first).to_contain_text("Manual")
    changed = desk.session.logbook.history().categories[cat]
    assert (changed.name, changed.key, changed.manual) == ("good bite", "1", True)


def test_another_sense_of_a_name_can_be_pinned(desk: Desk, tmp_path: Path) -> None:
    domestic_dog, hot_dog = "n02084071", "n07676602"
    for seed, synset in enumerate((domestic_dog, hot_dog)):
        (tmp_path / "stills" / synset).mkdir(parents=True)
        (tmp_path / "stills" / synset / "1.jpg").write_bytes(to_jpeg(scenery(seed)))
    desk.session.logbook.set_up([], tmp_path / "stills")
    desk.button("Edit dog").click()
    desk.page.get_by_label("Stills to start from").select_option(hot_dog)
    desk.button("Save").click()

    expect(desk.page.locator(".card").last).to_contain_text("sausage")


def test_a_project_with_no_categories_says_how_to_begin(
    page: Page, url: str, session: Session
) -> None:
    removals = [CategoryRemoved(category=id_) for id_ in session.logbook.history().categories]
    session.logbook.project.journal.append(*removals)
    page.goto(url)
    page.get_by_role("button", name="Add your first category").click()
    expect(page.get_by_role("dialog", name="Add a category")).to_be_visible()


def test_a_press_that_cannot_be_saved_says_so(desk: Desk, monkeypatch: pytest.MonkeyPatch) -> None:
    def fail(*events: object) -> None:
        raise SavlError("The disk is full.")

    monkeypatch.setattr(desk.session.logbook.project.journal, "append", fail)
    desk.press("1")
    expect(desk.page.locator("#notices")).to_contain_text("Not saved. The disk is full.")


def test_a_long_log_has_few_rows_follows_the_playhead_and_seeks(
    page: Page, url: str, session: Session, monkeypatch: pytest.MonkeyPatch
) -> None:
    desk, count = Desk(page, session), 20_000
    step = start_of(SHOTS * SHOT_FRAMES) / count
    cat = desk.category("cat")
    log = [Entry(cat, index * step, (index + 1) * step, Origin.AUTO) for index in range(count)]
    monkeypatch.setattr(ShownLogs, "log", lambda *_: log)
    desk.open(url)
    expect(page.locator("#log-count")).to_have_text("20,000 entries")

    desk.go_to(300)
    current = page.locator(".row[aria-current=true]")
    expect(current).to_contain_text("00:00:12:00")
    expect(current).to_be_in_viewport()
    assert page.locator(".row").count() < 50

    page.locator("#log").evaluate("log => { log.scrollTop = 0 }")
    page.locator(".row[aria-posinset='1']").click()
    desk.until(lambda: desk.shown() == 0)


def test_one_key_goes_round_the_sources_and_passes_over_those_reviewed(desk: Desk) -> None:
    for name in ("rushes.mov", "programme.mp4"):
        desk.press("PageDown")
        expect(desk.page).to_have_title(f"{name} – SAVL")

    desk.press("Control+Enter")
    expect(desk.page.locator("#reviewed")).to_be_visible()
    desk.press("PageDown", "PageDown")
    expect(desk.page.locator("#notices")).to_contain_text("No other source")
    desk.saved()
    assert desk.session.logbook.history().reviewed == {desk.source}
    expect(desk.page).to_have_title("rushes.mov – SAVL")

    desk.press("b")
    programme = desk.page.locator("#bin li", has_text="programme.mp4")
    expect(programme.get_by_label("Reviewed")).to_be_checked()
    programme.get_by_label("Reviewed").click()
    desk.until(lambda: not desk.session.logbook.history().reviewed)
    programme.get_by_role("button").click()
    expect(desk.page).to_have_title("programme.mp4 – SAVL")
