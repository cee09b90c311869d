"""The keypad: every category in sight, a finger's room for each, and swipes that log nothing."""

import pytest
from playwright.sync_api import expect

from savl.project.categories import Category
from savl.project.events import Denied, Held, Tagged
from tests.ui.desk import SHOT_FRAMES, Desk, start_of

FINGER = 44
FAMILIES = {
    "vehicle": ["car", "bus", "motorbike", "bicycle", "lorry"],
    "people": ["presenter", "pedestrian", "crowd"],
    "map": [],
    "traffic lights": [],
    "studio": ["desk", "wide shot", "close-up"],
    "caption": [],
    "shop door": [],
    "sport": ["goal", "corner kick", "penalty", "replay"],
    "interview": [],
    "weather": ["rain", "snow", "sunshine"],
}
NESTED = [
    pair
    for parent, parts in FAMILIES.items()
    for pair in [(parent, None), *((part, parent) for part in parts)]
]
PAIRS = [(f"kind {n}", f"kind {n - 1}" if n % 2 else None) for n in range(28)]

FAULTS = """([selector, least]) => [...document.querySelectorAll(selector)]
    .filter((button) => button.checkVisibility({ visibilityProperty: true }))
    .flatMap((button) => {
        const { left, top, right, bottom, width, height } = button.getBoundingClientRect();
        const [x, y] = [(left + right) / 2, (top + bottom) / 2];
        const edges = [[left + 5, y], [right - 5, y], [x, top + 5], [x, bottom - 5]];
        const faults = {
            small: Math.min(width, height) < least,
            covered: !edges.every((at) => button.contains(document.elementFromPoint(...at))),
            cut: [button, ...button.children].some((part) =>
                part.clientWidth && part.scrollWidth > part.clientWidth + 1),
        };
        const name = button.ariaLabel ?? button.textContent;
        return Object.keys(faults).filter((key) => faults[key]).map((key) => `${name}: ${key}`);
    })"""
CONTROLS = ":is(.bar, .transport, .keypad, .panel > header) :is(button, select)"


def add(desk: Desk, categories: list[tuple[str, str | None]]) -> None:
    """Beside the cat and the dog, and unless they are there already."""
    for name, parent in categories:
        if not desk.session.logbook.history().find(name):
            under = parent and desk.category(parent)
            desk.session.edit(name.replace(" ", "-")).add_category(
                Category(name, manual=True), under
            )
    expect(desk.page.locator("#cards .tag")).to_have_count(len(categories) + 2)


def resize(desk: Desk, width: int, height: int) -> None:
    desk.page.set_viewport_size({"width": width, "height": height})
    desk.page.evaluate(
        "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
    )


class Finger:
    def __init__(self, desk: Desk, name: str) -> None:
        self._devtools = desk.page.context.new_cdp_session(desk.page)
        box = desk.button(name).bounding_box()
        self._x, self._y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def land(self) -> None:
        self._send("touchStart", [{"x": self._x, "y": self._y}])

    def move(self, right: float, down: float) -> None:
        self._send("touchMove", [{"x": self._x + right, "y": self._y + down}])

    def lift(self) -> None:
        self._send("touchEnd", [])

    def _send(self, kind: str, points: list[dict[str, float]]) -> None:
        self._devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def never_rest(desk: Desk) -> None:
    """However slow the machine is, no touch lasts long enough to become a hold."""
    desk.page.evaluate("""() => {
        const real = setTimeout;
        addEventListener("pointerdown", () => { window.setTimeout = () => 0; }, true);
        addEventListener("pointerdown", () => { window.setTimeout = real; });
    }""")


@pytest.mark.parametrize("categories", [NESTED, PAIRS], ids=["nested", "pairs"])
def test_every_button_is_in_sight_whole_and_big_enough(desk: Desk, categories) -> None:
    for count, sizes in [(20, [(1024, 768), (768, 1024), (390, 844)]), (30, [(1366, 768)])]:
        add(desk, categories[: count - 2])
        expect(desk.page.locator("#cards .tag:visible")).to_have_count(count)
        for size in sizes:
            resize(desk, *size)
            controls = CONTROLS if size[0] > 390 else ":is(.bar, .transport, .keypad) button"
            assert desk.page.evaluate(FAULTS, [controls, FINGER]) == [], size


def test_parts_are_grouped_under_their_parent(desk: Desk) -> None:
    add(desk, NESTED[:10])
    people = desk.page.get_by_role("list", name="people").locator(".tag b")
    expect(people).to_have_text(["people", "presenter", "pedestrian", "crowd"])


def test_names_are_whole_in_the_log_and_beside_their_lanes(desk: Desk) -> None:
    name = "motorbike with a sidecar"
    add(desk, [(name, None)])
    desk.button(f"Tag {name}").click()
    expect(desk.page.locator("#rows b")).to_have_text(name)
    for size in [(1366, 768), (1024, 768)]:
        resize(desk, *size)
        names = desk.page.locator("#rows b, #rows .origin, #lane-names li")
        assert names.evaluate_all("all => all.every((one) => one.scrollWidth <= one.clientWidth)")


def test_a_swipe_scrolls_and_logs_nothing(desk: Desk) -> None:
    add(desk, [(f"kind {number}", None) for number in range(70)])
    never_rest(desk)
    for right, down in [(60, 0), (0, 40), (0, -120)]:
        finger = Finger(desk, "Tag kind 17")
        finger.land()
        for step in range(1, 5):
            finger.move(right * step / 4, down * step / 4)
        finger.lift()
    desk.until(lambda: desk.page.locator("#cards").evaluate("cards => cards.scrollTop"))
    desk.press("1")

    assert [name for name, *_ in desk.logged()] == ["cat"]
    assert len(desk.events(Tagged)) == 1


def test_a_touch_belongs_to_the_frame_on_which_it_landed(desk: Desk) -> None:
    never_rest(desk)
    finger = Finger(desk, "Tag dog")
    finger.land()
    finger.move(3, 3)
    desk.press("Space")
    desk.play_on(3)
    finger.lift()

    [tag] = desk.until(lambda: desk.events(Tagged))
    assert tag.time == start_of(0)


def test_a_seek_under_a_finger_does_not_stretch_its_entry(desk: Desk) -> None:
    never_rest(desk)
    finger = Finger(desk, "Tag dog")
    finger.land()
    desk.go_to(300)
    finger.lift()

    desk.until(lambda: desk.events(Tagged))
    assert desk.logged() == [("dog", 0, SHOT_FRAMES)]


def test_a_resting_finger_holds_even_if_it_then_wanders(desk: Desk) -> None:
    desk.press("Space")
    finger = Finger(desk, "Tag dog")
    finger.land()
    desk.until(lambda: desk.events(Held))
    finger.move(0, 60)
    desk.play_on(3)
    finger.lift()

    [held] = desk.until(lambda: [each for each in desk.events(Held) if each.released])
    assert held.until == start_of(desk.shown_at("pointerup") + 1)
    assert desk.events(Tagged)[0].time == start_of(desk.shown_at("pointerdown"))


def test_a_finger_has_not_latch_and_details_for_one_press_each(desk: Desk) -> None:
    add(desk, NESTED[:10])
    for name in ["Not", "Tag cat", "Latch", "Tag dog", "Details", "Tag bus"]:
        desk.tap(desk.button(name))
    expect(desk.page.locator("#detail")).to_contain_text("Never learnt")
    expect(desk.page.locator("#cards [data-presence=open] .tag b")).to_have_text("dog")
    desk.tap(desk.button("Close the details"))
    desk.button("Tag car").click(button="right")
    expect(desk.page.locator("#detail .tag b")).to_have_text("car")
    desk.tap(desk.button("Tag cat"))
    desk.saved()

    cat, dog = desk.category("cat"), desk.category("dog")
    assert [each.category for each in desk.events(Denied)] == [cat]
    assert [each.category for each in desk.events(Tagged)] == [dog, cat]


def test_panels_are_resized_and_folded_and_stay_so(desk: Desk) -> None:
    page, keypad = desk.page, desk.page.locator(".keypad")
    page.get_by_role("separator", name="Size of the keypad").hover()
    page.mouse.down()
    page.mouse.move(480, 300)
    page.mouse.up()
    desk.button("Fold the log").click()
    before = page.locator(".timeline").bounding_box()["height"]
    page.get_by_role("separator", name="Size of the timeline").press("ArrowUp")
    page.reload()
    desk.ready()

    assert keypad.bounding_box()["width"] == pytest.approx(480, abs=1)
    assert page.locator(".timeline").bounding_box()["height"] > before
    assert page.locator(".log").bounding_box()["width"] == FINGER
    desk.press("r")
    expect(page.locator("#review-panel")).to_be_visible()
    page.get_by_role("separator", name="Size of the keypad").dblclick()
    assert keypad.bounding_box()["width"] < 400


def test_twenty_colours_differ_agree_and_outlast_a_merge_and_a_reload(desk: Desk) -> None:
    def colours(selector: str) -> dict[str, str]:
        read = """(nodes) => nodes.map((node) =>
            [node.textContent, getComputedStyle(node).getPropertyValue("--colour")])"""
        return dict(desk.page.locator(selector).evaluate_all(read))

    add(desk, NESTED[:18])
    before = colours(".tag b")
    assert len(set(before.values())) == 20
    desk.session.edit("merge").merge([desk.category("cat"), desk.category("dog")], "cat")
    desk.session.edit("move").move_category(desk.category("map"), desk.category("vehicle"))
    desk.page.reload()
    desk.ready()
    desk.button("Tag studio").click()
    expect(desk.page.locator("#rows b")).to_have_text("studio")

    del before["dog"]
    assert colours(".tag b") == colours("#lane-names li") == before
    assert colours("#rows b") == {"studio": before["studio"]}
