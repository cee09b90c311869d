"""Reverse play, and the thumbnails that show where to go."""

from playwright.sync_api import expect

from savl.media.pictures import from_jpeg
from savl.project.events import Tagged, Watched
from tests.ui.desk import SHOT_FRAMES, SHOTS, Desk, start_of
from tests.videos import read_number


def test_j_plays_in_reverse_and_faster_and_l_turns_round(desk: Desk) -> None:
    desk.go_to(400)
    desk.press("j")
    desk.until(lambda: desk.shown() < 370)
    desk.press("1")
    tagged = desk.shown_at("keydown")
    desk.press("j")
    expect(desk.page.locator("#speed")).to_have_value("1.5")
    desk.saved()
    assert [tag.time for tag in desk.events(Tagged)] == [start_of(tagged)]
    assert desk.events(Watched) == []

    desk.press("l")
    expect(desk.page.locator("#speed")).to_have_value("1")
    desk.play_on(5)


def test_reverse_stops_at_the_first_frame_and_steps_on_from_it(desk: Desk) -> None:
    desk.go_to(60)
    desk.press(*"jjjjj")
    desk.until(lambda: desk.shown() == 0)
    expect(desk.button("Play")).to_be_visible()
    desk.press("ArrowRight")
    desk.until(lambda: desk.shown() == 1)


def test_a_thumbnail_shows_the_frame_that_a_click_on_it_finds(desk: Desk) -> None:
    tile = desk.page.locator("#filmstrip img").nth(3)
    expect(tile).to_be_visible()
    jpeg = desk.page.request.get(tile.evaluate("image => image.src")).body()
    pictured = read_number(from_jpeg(jpeg))
    assert 0 < pictured < SHOTS * SHOT_FRAMES
    tile.click(force=True)
    desk.until(lambda: abs(desk.shown() - pictured) <= 1)
