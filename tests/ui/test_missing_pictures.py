"""The player in a recording with a gap and a lost ending, and between two sources."""

from dataclasses import replace
from fractions import Fraction

import pytest
from playwright.sync_api import expect

from savl.api import Logger
from savl.media.live.manifest import Take
from savl.project.events import Tagged
from tests.media.live.tapes import receive_bytes
from tests.senders import transport_stream
from tests.ui.cable import Cable
from tests.ui.desk import SHOT_FRAMES, Desk
from tests.videos import RATE

FRAMES = 50
LAST = FRAMES - 1
LENGTH = FRAMES / RATE
REGAINED = Fraction(3600)


def shows(desk, number):
    desk.until(lambda: desk.shown() == number)


class TestARecording:
    @pytest.fixture
    def session(self, tmp_path):
        """One take, an hour's gap, the same take again, and an ending that was never written."""
        tape = receive_bytes(tmp_path, transport_stream(tmp_path, FRAMES))
        [take], end = tape.manifest.takes, REGAINED + LENGTH
        takes = take, replace(take, start=REGAINED, end=end), Take(end, end + 7 / RATE, None)
        replace(tape.manifest, takes=takes).write(tape.folder)
        with (
            Logger(tmp_path / "project", recogniser="sift", categories=["cat=1"]) as logger,
            logger.session(tape.folder) as session,
        ):
            yield session

    @pytest.fixture
    def desk(self, page, url, session):
        page.goto(url)
        expect(page.locator("#timecode")).not_to_contain_text("--")
        expect(page.get_by_text("cat", exact=True).first).to_be_visible()
        return Desk(page, session)

    def tagged_time(self, desk):
        desk.press("1")
        desk.saved()
        return desk.events(Tagged)[-1].time

    def test_end_finds_the_last_frame_that_was_kept(self, desk):
        desk.press("End")
        shows(desk, LAST)
        assert self.tagged_time(desk) == REGAINED + LAST / RATE
        desk.press("ArrowRight", "ArrowRight", "Home")
        shows(desk, 0)
        assert self.tagged_time(desk) == 0

    def test_steps_and_skips_cross_a_gap_either_way(self, desk):
        desk.go_to(LAST)
        for key, number, time in [
            ("ArrowRight", 0, REGAINED),
            ("ArrowLeft", LAST, LAST / RATE),
            ("Shift+ArrowRight", 0, REGAINED),
            ("Shift+ArrowLeft", LAST, LAST / RATE),
        ]:
            desk.press(key)
            shows(desk, number)
            assert self.tagged_time(desk) == time

    def test_fast_play_does_not_wait_through_a_gap_and_stops_at_the_end(self, desk):
        desk.page.locator("#speed").select_option("4")
        desk.press("Space")
        desk.until(lambda: desk.shown() == LAST and desk.button("Play").is_visible())
        assert self.tagged_time(desk) == REGAINED + LAST / RATE
        desk.press("Home")
        shows(desk, 0)


class TestChangingSource:
    @pytest.fixture
    def pictures(self, page):
        return Cable(page, "pictures")

    @pytest.fixture
    def control(self, page):
        return Cable(page)

    def test_no_press_lands_on_the_source_that_was_left(self, pictures, desk):
        _, rushes = desk.session.clips
        desk.go_to(7)
        pictures.holds_answers = True
        desk.page.locator("#source").select_option(rushes)
        desk.press("1")
        expect(desk.page.locator("#notices")).to_contain_text("not logged")
        assert desk.shown() == 0

        pictures.release()
        expect(desk.page.locator("#timecode")).to_have_text("10:00:00:00")
        desk.press("1")
        desk.saved()
        assert [tag.source for tag in desk.events(Tagged)] == [rushes]

    def test_a_key_waits_for_the_new_sources_cuts(self, control, desk):
        programme, rushes = desk.session.clips
        desk.page.locator("#source").select_option(rushes)
        desk.ready()
        control.holds_answers = True
        desk.page.locator("#source").select_option(programme)
        desk.press("ArrowDown")
        control.release()
        shows(desk, SHOT_FRAMES)
