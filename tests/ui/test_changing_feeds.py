"""Feeds are named, added and stopped in the console, and offered again by the start page."""

from contextlib import closing
from functools import partial

import pytest
from playwright.sync_api import expect

from savl.api import Logger
from savl.ui.launcher import Launcher
from savl.ui.library import Library
from savl.ui.start_routes import start_application
from tests.senders import LOOPBACK, Sender, free_port, transport_stream
from tests.ui.desk import Desk

SECONDS = 120


@pytest.fixture(scope="module")
def stream(tmp_path_factory):
    return transport_stream(tmp_path_factory.mktemp("stream"), SECONDS * 25)


def from_the_bin(desk, button):
    desk.press("b")
    desk.button(button).click()


def connect(desk, url, name=""):
    from_the_bin(desk, "Add a feed")
    dialog = desk.page.locator("#add-feed")
    dialog.get_by_label("Name").fill(name)
    dialog.get_by_label("URL").fill(url)
    desk.button("Connect").click()


def test_a_feed_is_added_renamed_stopped_and_added_again(desk, url, window, stream, faults):
    page, port = desk.page, free_port()
    feed, chosen = f"tcp://{LOOPBACK}:{port}", page.locator("#source option:checked")
    connect(desk, feed)
    expect(page.locator("#add-feed [role=alert]")).to_contain_text("Connection refused")
    assert "400" in faults.pop()
    desk.press("Escape")

    with window.new_page() as colleague, closing(Sender(port)) as sender:
        Desk(colleague, desk.session).open(url)
        sender.send(stream, SECONDS)
        connect(desk, feed, "<b>Goal")
        expect(page.locator("#live")).to_have_text("LIVE")
        expect(chosen).to_have_text("<b>Goal")

        from_the_bin(desk, "Rename <b>Goal")
        page.locator("#rename-feed").get_by_label("Name").fill("Goal camera")
        desk.press("Enter")
        expect(chosen).to_have_text("Goal camera")
        expect(colleague.locator("#source option").last).to_have_text("Goal camera")

        from_the_bin(desk, "Stop Goal camera")
        desk.button("Stop").click()
        expect(page.locator("#live")).to_have_text("Ended")
    [source] = desk.session.feeds

    with closing(Sender(port)) as sender:
        sender.send(stream, SECONDS)
        connect(desk, feed)
        expect(page.locator("#live")).to_have_text("LIVE")
        assert list(desk.session.feeds) == [source]
        [(_, regained)] = desk.session.view(source).gaps
        desk.until(lambda: desk.session.view(source).scored_until >= regained)


class TestStartPage:
    @pytest.fixture
    def launcher(self, tmp_path):
        project = tmp_path / "project"
        with Launcher(project, "sift", partial(Logger, project)) as launcher:
            yield launcher

    @pytest.fixture
    def served(self, launcher, tmp_path):
        return start_application(launcher, Library([tmp_path]))

    def test_it_offers_the_feeds_that_were_open_and_asks_only_for_a_password(
        self, page, url, launcher, stream, faults
    ):
        port = free_port()
        feeds = (
            f"Goal=tcp://admin:p%40ss!@{LOOPBACK}:{port}",
            f"Wide=tcp://{LOOPBACK}:{free_port()}",
        )
        with closing(Sender(port)) as sender, Logger(launcher.project, recogniser="sift") as logger:
            sender.send(stream, SECONDS)
            with logger.session(*feeds) as session:
                [source] = session.clips

        page.goto(url)
        expect(page.locator("#kept :checked")).to_have_count(2)
        password = page.locator("#kept [type=password]:visible")
        password.fill("wrong")
        password.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("not the password that Goal was opened")
        assert "400" in faults.pop()

        with closing(Sender(port)) as sender:
            sender.send(stream, SECONDS)
            password.fill("p@ss!")
            password.press("Enter")
            expect(page.locator("#live")).to_have_text("LIVE")
            assert list(launcher.session.clips) == [source]
            expect(page.locator("#problems")).to_contain_text("no signal yet from Wide")
            desk = Desk(page, launcher.session)
            from_the_bin(desk, "Stop Wide")
            desk.button("Stop").click()
            expect(page.locator("#problems")).to_be_empty()
