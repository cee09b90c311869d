"""The organiser in a real browser: by mouse, by finger and by keyboard."""

import shutil
import threading
from collections.abc import Iterator
from fractions import Fraction
from http import HTTPStatus
from pathlib import Path

import pytest
from playwright.sync_api import Locator, Route, expect

from savl.api import Logger
from savl.pipeline.sessions.session import Session
from savl.pipeline.teaching.tutor import Tutor
from savl.project.categories import Category
from tests.pipeline.programmes import write_stills
from tests.ui.desk import SHOT_FRAMES, Desk, start_of

CATS, DOGS, FIELDS = (0, 3, 6), (1, 4, 7), (2, 5, 8)
RECORD_FRAMES = """() => {
    window.framesSeen = [];
    (function look() {
        if (framesSeen.at(-1) !== numberShown()) framesSeen.push(numberShown());
        requestAnimationFrame(look);
    })();
}"""


def entries(**shots: tuple[int, ...]) -> list[tuple[str, int, int]]:
    every = sorted((shot, name) for name in shots for shot in shots[name])
    return [(name, shot * SHOT_FRAMES, (shot + 1) * SHOT_FRAMES) for shot, name in every]


def middle(shot: int) -> Fraction:
    return start_of(shot * SHOT_FRAMES + SHOT_FRAMES // 2)


def organise(desk: Desk, **shots: tuple[int, ...]) -> None:
    """Tag some shots, and open the organiser on the first category."""
    for name in shots:
        for shot in shots[name]:
            desk.session.tag(f"{name}-{shot}", desk.source, desk.category(name), middle(shot))
    assert desk.session.settle()
    desk.press("o")
    expect(tiles(desk, "examples")).to_have_count(len(next(iter(shots.values()))))
    at_rest(desk)


def at_rest(desk: Desk) -> None:
    """Wait until the shelves show every edit, after which nothing on them moves."""
    desk.learnt()
    expect(desk.page.locator("#shelves[aria-busy=true]")).to_be_hidden()


def tiles(desk: Desk, shelf: str) -> Locator:
    return desk.page.locator(f"[data-shelf='{shelf}'] .tile:not(.leaving)")


def tile(desk: Desk, shelf: str, shot: int) -> Locator:
    return tiles(desk, shelf).filter(has_text=f"00:00:{int(middle(shot)):02}:")


def branch(desk: Desk, name: str) -> Locator:
    return desk.page.get_by_role("treeitem", name=name, exact=True)


def tree(desk: Desk) -> list[str]:
    desk.saved()
    taxonomy = desk.session.logbook.history().tree
    return ["/".join(taxonomy.path(id_)) for id_ in taxonomy.in_order()]


def found_in(desk: Desk, shot: int) -> set[str]:
    """The categories that are logged or suggested there."""
    categories, log = desk.session.logbook.history().categories, desk.session.view(desk.source).log
    return {categories[entry.category].name for entry in log if entry.holds(middle(shot))}


def centre(target: Locator) -> dict[str, float]:
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def drag(desk: Desk, thing: Locator, target: Locator) -> None:
    at_rest(desk)
    mouse, start = desk.page.mouse, centre(thing)
    mouse.move(**start)
    mouse.down()
    mouse.move(start["x"] - 20, start["y"])
    mouse.move(**centre(target))
    mouse.up()


def drag_by_finger(desk: Desk, thing: Locator, target: Locator) -> None:
    """It rests until the thing lifts, so that moving up or down does not scroll."""
    at_rest(desk)
    screen = desk.page.context.new_cdp_session(desk.page)
    screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [centre(thing)]})
    expect(desk.page.locator("#ghost")).to_be_visible()
    screen.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [centre(target)]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def answer(desk: Desk, *keys: str, name: str | None = None) -> None:
    dialog = desk.page.locator("#question")
    expect(dialog).to_be_visible()
    desk.press(*keys)
    if name:
        dialog.get_by_label("Called").fill(name)
    dialog.locator("[type=submit]").press("Enter")
    expect(dialog).to_be_hidden()


@pytest.fixture
def may_learn(monkeypatch: pytest.MonkeyPatch) -> Iterator[threading.Event]:
    """While it is clear, learning takes for ever."""
    gate, catch_up = threading.Event(), Tutor.catch_up
    gate.set()

    def gated(tutor: Tutor) -> object:
        gate.wait()
        return catch_up(tutor)

    monkeypatch.setattr(Tutor, "catch_up", gated)
    yield gate
    gate.set()


def test_a_category_is_split_merged_back_and_restored_while_the_picture_plays(
    desk: Desk, may_learn: threading.Event
) -> None:
    desk.session.edit("remove").remove_category(desk.category("dog"))
    desk.session.edit("rename").change_category(desk.category("cat"), name="animal")
    for shot in FIELDS:
        desk.session.deny(f"field-{shot}", desk.source, None, middle(shot))
    organise(desk, animal=CATS + DOGS)
    whole, parted = entries(animal=CATS + DOGS), entries(cat=CATS, dog=DOGS)
    desk.page.evaluate(RECORD_FRAMES)
    desk.press("[", "[", "Space")

    def check(log: list[tuple[str, int, int]], categories: list[str]) -> None:
        """The log is right and pictures keep coming, both before the edit is learnt and after."""
        expect(desk.rows("operator").locator("b")).to_have_text([name for name, *_ in log])
        assert (desk.logged(), tree(desk)) == (log, categories)
        desk.play_on(1)
        may_learn.set()
        assert desk.session.settle()
        may_learn.clear()
        assert desk.logged() == log
        # The untagged cat and dog go by the same names as the first two, and the field by none.
        for shot, (name, *_) in zip((9, 10), log, strict=False):
            assert found_in(desk, shot) in ({name}, {name, "animal"})
        assert found_in(desk, 11) == set()
        desk.play_on(1)

    desk.button("Split…").click()
    expect(tiles(desk, "Part 2")).to_have_count(3)
    cats = 1 if tile(desk, "Part 1", CATS[0]).count() else 2
    desk.page.get_by_label(f"Name part {cats}").fill("cat")
    desk.page.get_by_label(f"Name part {3 - cats}").fill("dog")
    may_learn.clear()
    desk.button("Split").click()
    split = ["animal", *(f"animal/{name}" for name in ("cat", "dog")[:: 3 - 2 * cats])]
    check(parted, split)

    expect(branch(desk, "dog")).to_be_visible()
    desk.button("Merge…").click()
    answer(desk)
    check(whole, ["animal"])
    desk.press("Control+z")
    check(parted, split)
    desk.press("Control+z")
    check(whole, ["animal"])

    expect(desk.button("Pause")).to_be_visible()
    seen = desk.page.evaluate("framesSeen")
    assert seen == sorted(seen)


@pytest.mark.parametrize("drag", [drag, drag_by_finger])
def test_pictures_and_categories_are_dragged(desk: Desk, drag) -> None:
    organise(desk, cat=CATS, dog=DOGS)
    expect(tiles(desk, "examples").locator("img").first).not_to_have_js_property("naturalWidth", 0)

    drag(desk, tile(desk, "candidates", 10), branch(desk, "dog"))
    drag(desk, tile(desk, "examples", 3), branch(desk, "dog"))
    assert desk.logged() == entries(cat=(0, 6), dog=(*DOGS, 3, 10))
    expect(tile(desk, "candidates", 10)).to_have_count(0)

    drag(desk, tile(desk, "examples", 6), desk.page.locator("#drop-out"))
    expect(tiles(desk, "examples")).to_have_count(1)
    drag(desk, tile(desk, "candidates", 2), desk.page.locator("#drop-new"))
    answer(desk, name="<i>field</i>")
    expect(branch(desk, "<i>field</i>")).to_be_visible()
    drag(desk, branch(desk, "dog"), branch(desk, "cat"))
    expect(branch(desk, "dog")).to_have_attribute("aria-level", "2")
    drag(desk, branch(desk, "cat"), branch(desk, "dog"))
    assert tree(desk) == ["cat", "cat/dog", "<i>field</i>"]

    drag(desk, branch(desk, "<i>field</i>"), branch(desk, "dog").get_by_text("Merge"))
    answer(desk)
    assert desk.logged() == entries(cat=(0, 6), dog=(*DOGS, 2, 3, 10))


def test_everything_that_is_dragged_has_keys(desk: Desk, may_learn: threading.Event) -> None:
    organise(desk, cat=CATS, dog=DOGS)
    expect(tiles(desk, "candidates").first).to_contain_text("00:00:19")
    desk.press("ArrowRight", "Enter")
    expect(tiles(desk, "examples")).to_have_count(4)
    at_rest(desk)

    may_learn.clear()  # So the keys must pass over pictures that are still leaving.
    tile(desk, "examples", 9).click()
    desk.press("ArrowRight", "Shift+ArrowRight", "Control+x")
    answer(desk)
    assert desk.logged() == entries(cat=(0, 9), dog=(*DOGS, 3, 6))
    expect(tiles(desk, "examples")).to_have_count(2)
    expect(desk.page.locator("[data-shelf=examples] .leaving")).to_have_count(2)

    tile(desk, "examples", 9).focus()
    desk.press("ArrowRight", "Control+g")
    answer(desk, name="tabby")
    expect(tiles(desk, "examples")).to_have_count(1)
    may_learn.set()
    desk.press("Control+a", "Delete")
    expect(tiles(desk, "examples")).to_have_count(0)

    expect(branch(desk, "tabby")).to_be_visible()
    branch(desk, "cat").focus()
    desk.press("ArrowDown", "Control+x")
    answer(desk, "ArrowDown")
    assert tree(desk) == ["cat", "tabby", "tabby/dog"]
    expect(branch(desk, "dog")).to_have_attribute("aria-level", "2")
    expect(branch(desk, "dog")).to_be_focused()
    desk.press("Control+j")
    answer(desk, name="pet")
    assert tree(desk) == ["pet", "tabby"]
    expect(branch(desk, "pet")).to_be_visible()
    branch(desk, "pet").focus()

    desk.press("Delete")
    answer(desk)
    assert desk.logged() == entries(tabby=(0,))
    desk.press("Escape", "?")
    expect(desk.page.locator("#organiser")).to_be_hidden()
    expect(desk.page.locator("#help")).to_contain_text("Split the category")


def test_the_keys_stay_on_their_picture_when_its_shelf_is_reordered(desk: Desk) -> None:
    def reversing(route: Route) -> None:
        shelf = route.fetch().json()
        route.fulfill(json=shelf | {"pictures": shelf["pictures"][::-1]})

    organise(desk, cat=CATS)
    tile(desk, "examples", 3).click()
    desk.press("ArrowRight")
    desk.page.route("**/shelf?*name=examples*", reversing)
    desk.press("Control+Enter")  # Any action has the shelves fetched again.
    expect(tiles(desk, "examples").first).to_contain_text("00:00:01:")
    at_rest(desk)
    desk.page.unroute_all(behavior="wait")
    desk.press("Control+x")
    answer(desk)

    assert desk.logged() == entries(cat=(3, 6), dog=(0,))


def test_a_proposed_split_is_corrected_and_what_is_left_is_sorted_later(desk: Desk) -> None:
    organise(desk, cat=(*CATS, 9, *DOGS))
    desk.press("Control+k")
    drag(desk, tile(desk, "Part 1", 9), desk.page.locator("[data-shelf='Part 2']"))
    tile(desk, "Part 2", 9).click()
    desk.press("Control+x")
    answer(desk, "End")
    desk.page.get_by_label("Name part 1").fill("tabby")
    desk.page.get_by_label("Name part 2").fill("dog")
    desk.press("Enter")
    expect(desk.page.locator("#split-status")).to_contain_text("already a category called 'dog'")
    assert tree(desk) == ["cat", "dog"]

    desk.page.get_by_label("Name part 2").fill("lynx")
    desk.press("Enter")
    expect(tiles(desk, "unsorted")).to_contain_text("tabby?")
    tiles(desk, "unsorted").click()
    desk.button("Accept").click()
    assert desk.logged() == entries(tabby=(*CATS, 9), lynx=DOGS)

    desk.press("o")
    lanes = desk.page.locator("#lane-names li")
    expect(lanes.nth(1)).to_have_css("padding-left", "24px")
    family = desk.page.locator(".keypad .group", has=desk.button("Tag cat"))
    expect(family).to_contain_text("lynx")
    expect(family).not_to_contain_text("dog")


def test_logging_goes_on_in_the_organiser(desk: Desk) -> None:
    desk.session.edit("add").add_category(Category("bird"))
    organise(desk, cat=(0,))
    desk.go_to(SHOT_FRAMES)
    desk.press("d")
    desk.tap(branch(desk, "bird").get_by_role("button"))

    assert desk.logged() == [*entries(cat=(0,), dog=(1,)), *entries(bird=(1,))]


def test_a_doubted_example_is_kept_or_moved_and_review_keeps_its_own_keys(desk: Desk) -> None:
    organise(desk, cat=(*CATS, 9, 10), dog=DOGS)
    expect(tiles(desk, "doubts")).to_contain_text("dog?")
    tiles(desk, "doubts").click()
    expect(desk.button("Shape…")).to_be_hidden()
    desk.button("Keep").click()
    expect(desk.page.locator("[data-shelf=doubts]")).to_contain_text("None left.")

    desk.press("Control+z")
    tiles(desk, "doubts").click()
    desk.press("Enter")
    assert desk.logged() == entries(cat=(*CATS, 9), dog=(*DOGS, 10))
    desk.press("r", "Delete")
    expect(desk.page.locator("#question")).to_be_hidden()


class TestWithShapeAndStills:
    @pytest.fixture
    def session(self, videos: list[Path], tmp_path: Path) -> Iterator[Session]:
        stills = write_stills(tmp_path / "stills", {"cat": "cat", "dog": "dog"})
        options = {"recogniser": "pyramid", "categories": ["cat"], "stills": stills}
        with (
            Logger(tmp_path / "project", **options) as logger,
            logger.session(videos[1]) as session,
        ):
            yield session

    def test_an_example_is_weighed_and_a_still_is_set_aside(
        self, desk: Desk, url: str, tmp_path: Path
    ) -> None:
        organise(desk, cat=(0,))
        tiles(desk, "examples").click()
        desk.press("Control+b")
        answer(desk, "End")
        expect(tiles(desk, "examples")).to_contain_text("Shape 100%")

        tiles(desk, "stills").first.click()
        expect(tiles(desk, "stills").locator("img").first).not_to_have_js_property(
            "naturalWidth", 0
        )
        desk.button("Set aside").click()
        expect(desk.page.locator("[data-shelf=stills] .tile")).to_have_count(7)

        shutil.copy(tmp_path / "stills/cat/0.JPEG", tmp_path / "private.JPEG")
        for stranger in "still?still=../private.JPEG", "frame?source=nowhere&time=1/1":
            answered = desk.page.request.get(f"{url}organiser/{stranger}")
            assert answered.status == HTTPStatus.NO_CONTENT
