"""The organiser does no more than was asked, and loses no work to a slip."""

from pathlib import Path

import pytest
from playwright.sync_api import Locator, expect

from savl.project.categories import Category
from tests.pipeline.programmes import write_stills
from tests.ui.desk import Desk
from tests.ui.test_organiser import (
    CATS,
    DOGS,
    answer,
    at_rest,
    branch,
    drag,
    middle,
    organise,
    tile,
    tiles,
    tree,
)


def question(desk: Desk) -> Locator:
    return desk.page.locator("#question")


def add(desk: Desk, category: Category, under: str | None = None) -> None:
    desk.session.edit(category.name).add_category(category, under and desk.category(under))


def with_stills(desk: Desk, folder: Path) -> None:
    desk.session.logbook.set_up([], write_stills(folder, {"cat": "cat", "dog": "dog"}))
    organise(desk, cat=(0,))
    expect(tiles(desk, "stills")).to_have_count(8)


def test_a_renamed_category_keeps_its_stills(desk: Desk, tmp_path: Path) -> None:
    with_stills(desk, tmp_path / "stills")
    desk.press("F2")
    desk.page.locator("#editor").get_by_label("Name", exact=True).fill("kitten")
    desk.press("Enter")
    expect(branch(desk, "kitten")).to_be_visible()
    at_rest(desk)

    expect(tiles(desk, "stills")).to_have_count(8)


def test_a_parent_keeps_its_name_in_a_merge_unless_another_is_typed(desk: Desk) -> None:
    add(desk, Category("collie"), under="dog")
    organise(desk, cat=(0,))
    name, other = question(desk).get_by_label("Called"), question(desk).get_by_label("With")

    drag(desk, branch(desk, "dog"), branch(desk, "collie").get_by_text("Merge"))
    expect(name).to_have_value("dog")
    name.fill("hound")
    other.select_option(desk.category("cat"))
    expect(name).to_have_value("hound")
    desk.press("Escape")

    branch(desk, "collie").focus()
    desk.button("Merge…").click()
    other.select_option(desk.category("dog"))
    answer(desk)
    assert tree(desk) == ["cat", "dog"]


def test_a_merge_into_a_new_name_stays_chosen_and_described(desk: Desk) -> None:
    add(desk, Category("bus", description="a red bus"))
    add(desk, Category("van", description="a white van"))
    organise(desk, cat=(0,))
    branch(desk, "van").focus()
    desk.press("Control+j")
    question(desk).get_by_label("With").select_option(desk.category("bus"))
    answer(desk, name="vehicle")

    expect(branch(desk, "vehicle")).to_have_attribute("aria-selected", "true")
    expect(branch(desk, "vehicle")).to_be_focused()
    desk.press("F2")
    expect(desk.page.locator("#editor [name=description]")).to_have_value(
        "a red bus or a white van"
    )


def sort_by_hand(desk: Desk) -> None:
    organise(desk, cat=(*CATS, 9, *DOGS))
    desk.press("Control+k")
    drag(desk, tile(desk, "Part 1", 9), desk.page.locator("[data-shelf='Part 2']"))
    expect(tile(desk, "Part 2", 9)).to_be_visible()


def test_another_number_of_parts_asks_about_the_sorting(desk: Desk) -> None:
    sort_by_hand(desk)
    count = desk.page.get_by_label("How many parts")
    count.select_option("3")
    question(desk).get_by_role("button", name="Cancel").click()
    expect(count).to_have_value("2")

    count.select_option("3")
    answer(desk)
    expect(tiles(desk, "Part 2")).to_have_count(4)
    tile(desk, "Part 2", 9).click()
    desk.press("Control+x")
    answer(desk, "ArrowDown", "ArrowDown")
    expect(tile(desk, "Part 3", 9)).to_have_count(1)
    count.select_option("2")
    answer(desk)
    expect(tile(desk, "Sort later", 9)).to_have_count(1)

    count.select_option("3")
    answer(desk, "ArrowDown")
    expect(tiles(desk, "Part 3")).not_to_have_count(0)
    expect(tiles(desk, "Sort later")).to_have_count(0)


def test_leaving_a_split_asks_before_it_discards_the_sorting(desk: Desk) -> None:
    sort_by_hand(desk)
    branch(desk, "cat").focus()
    for slip in (
        lambda: desk.press("ArrowDown"),
        lambda: desk.press("Escape"),
        lambda: branch(desk, "dog").get_by_text("dog").click(),
    ):
        slip()
        expect(question(desk)).to_contain_text("Discard this split?")
        question(desk).get_by_role("button", name="Cancel").click()
        expect(branch(desk, "cat")).to_be_focused()
        expect(tile(desk, "Part 2", 9)).to_be_visible()

    desk.press("ArrowDown")
    answer(desk)
    expect(desk.page.locator("#split")).to_be_hidden()
    expect(branch(desk, "dog")).to_have_attribute("aria-selected", "true")
    expect(branch(desk, "dog")).to_be_focused()


def test_remove_counts_only_the_tags_that_will_go(desk: Desk) -> None:
    desk.session.edit("nest").move_category(desk.category("dog"), desk.category("cat"))
    for shot in DOGS:
        desk.session.tag(f"dog-{shot}", desk.source, desk.category("dog"), middle(shot))
    desk.press("o", "Delete")
    expect(question(desk)).to_contain_text("It has no tags of its own.")
    desk.press("Escape")

    desk.session.tag("cat", desk.source, desk.category("cat"), middle(0))
    expect(branch(desk, "cat")).to_contain_text("4")
    desk.button("Remove…").click()
    expect(question(desk)).to_contain_text("with its 1 tag.")
    expect(question(desk)).to_contain_text("3 tags")
    answer(desk)
    assert [name for name, *_ in desk.logged()] == ["dog"] * 3


@pytest.mark.parametrize(("shelf", "button"), [("examples", "Take out"), ("stills", None)])
def test_a_shelf_that_empties_keeps_the_keys(
    desk: Desk, tmp_path: Path, shelf: str, button: str | None
) -> None:
    with_stills(desk, tmp_path / "stills")
    tiles(desk, shelf).first.click()
    desk.press("Control+a")
    if button:
        desk.button(button).click()
    else:
        desk.press("Delete")
    expect(desk.page.locator(f"[data-shelf={shelf}] .tile")).to_have_count(0)

    expect(desk.page.locator(f"[data-shelf={shelf}]")).to_be_focused()
    desk.press("Delete")
    expect(question(desk)).to_be_hidden()
    desk.press("ArrowLeft", "Delete")
    expect(question(desk)).to_contain_text("Remove “cat”?")
