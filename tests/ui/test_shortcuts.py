"""Categories' keys and the shortcuts keep out of each other's way."""

from playwright.sync_api import expect

from savl.project.categories import SHORTCUT_KEYS, Category
from savl.project.events import Denied, Held, Tagged
from tests.ui.desk import Desk

EVERY_ACTION = """async () => Object.entries((await import("./js/actions.js")).ACTIONS)
    .map(([name, { keys }]) => [name, keys])"""


def add(desk: Desk, count: int) -> None:
    for number in range(3, count + 1):
        desk.session.edit(f"kind-{number}").add_category(Category(f"kind {number}", manual=True))
    expect(desk.page.locator("#cards .tag")).to_have_count(count)


def names(desk: Desk, kind: type[Tagged | Denied]) -> list[str]:
    desk.saved()
    categories = desk.session.logbook.history().categories
    return [categories[each.category].name for each in desk.events(kind)]


def test_the_server_knows_the_shortcuts_and_each_has_a_chord_of_its_own(desk: Desk) -> None:
    actions = dict(desk.page.evaluate(EVERY_ACTION))
    del actions["nothingHere"]  # No category may have its key.
    chords = {chord for keys in actions.values() for chord in keys}
    assert {chord for chord in chords if len(chord) == 1 and chord.isalnum()} == SHORTCUT_KEYS
    assert "." not in chords
    assert [name for name, keys in actions.items() if keys and max(map(len, keys)) == 1] == []


def test_many_categories_leave_the_shortcuts_alone_and_all_have_keys(desk: Desk) -> None:
    add(desk, 60)
    expect(desk.button("Tag kind 23").locator("kbd")).to_have_text(".1")
    desk.press(".")
    expect(desk.page.locator("#key-page")).to_have_text("Keys: page 2")
    desk.press("1", "1", ".", "e", ".", ".", "2", ".", "Escape", "2", ".", "Shift+Digit3")
    desk.press(".", ".", "g")  # No category has it.
    assert names(desk, Tagged) == ["kind 23", "cat", "kind 34", "kind 59", "kind 3"]
    assert names(desk, Denied) == ["kind 25"]
    expect(desk.page.locator("dialog[open], #key-page:visible")).to_have_count(0)

    desk.press("e")
    expect(desk.page.locator("#entry-editor")).to_be_visible()


def test_the_last_key_of_a_sequence_can_be_held(desk: Desk) -> None:
    add(desk, 34)
    desk.press("Space", ".")
    for _ in range(3):  # The keyboard repeats it.
        desk.page.keyboard.down("e")
    desk.until(lambda: desk.events(Held))
    desk.page.keyboard.up("e")
    desk.until(lambda: any(each.released for each in desk.events(Held)))
    assert names(desk, Tagged) == ["kind 34"]
    expect(desk.page.locator("dialog[open]")).to_have_count(0)


def test_taking_a_shortcut_is_said_once_and_its_other_chord_is_shown(desk: Desk) -> None:
    page, sources = desk.page, desk.page.locator("[data-action=bin]")
    expect(sources).to_have_attribute("title", "The project’s sources (B)")
    desk.press("n")
    page.locator("#editor").get_by_label("Name", exact=True).fill("bicycle")
    page.locator("#editor").get_by_label("Key").fill("b")
    expect(page.locator("#key-advice")).to_contain_text("Use Ctrl+B for “The project’s sources”")
    desk.press("Enter")
    expect(page.locator("#notices")).to_contain_text("B tags “bicycle”, so use Ctrl+B")

    page.reload()
    desk.ready()
    expect(sources).to_have_attribute("title", "The project’s sources (Ctrl+B)")
    expect(page.locator("#notices")).to_be_empty()
    desk.press("F1")
    row = page.locator("#help-groups dl div", has_text="The project’s sources")
    expect(row.locator("kbd")).to_have_text(["Ctrl", "B"])
    desk.press("Escape", "Control+b")
    expect(page.locator("#bin")).to_be_visible()
    assert names(desk, Tagged) == []
