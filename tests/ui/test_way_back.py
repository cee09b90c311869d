"""A page outlasts its server: who is let in again, and what is saved at the last moment."""

import os
import stat
import threading
from contextlib import contextmanager

from fastapi.responses import PlainTextResponse
from playwright.sync_api import expect

from savl.api import Logger
from savl.project.events import Tagged
from savl.project.private import private_folder
from savl.ui.routes import application
from savl.ui.server import Console
from savl.ui.way_back import WayBack
from tests.ui.client import get
from tests.ui.desk import PATIENCE_SECONDS, WATCH_INPUT, Desk

PLAIN = PlainTextResponse("Console")


@contextmanager
def started(project, app=PLAIN, *, forget=False):
    way_back, ready = WayBack(project, 0, None, forget=forget), threading.Event()
    console = Console(app, way_back.listener, way_back.secrets)
    with way_back.listener, way_back.keeping(console.secret):
        thread = threading.Thread(target=console.run, args=[lambda url: ready.set()])
        thread.start()
        try:
            assert ready.wait(PATIENCE_SECONDS)
            yield console.url
        finally:
            console.stop()
            thread.join()


def port_of(url):
    return int(url.split(":")[2].partition("/")[0])


def test_an_earlier_address_lets_in_its_own_user_alone(tmp_path, monkeypatch):
    with started(tmp_path) as first:
        pass
    with started(tmp_path), started(tmp_path) as beside:
        assert port_of(beside) != port_of(first)
        assert get(first).text == "Console"
        monkeypatch.setattr(os, "getuid", lambda: 54321)
        monkeypatch.setattr("savl.ui.peers._ROOT", 54321)
        assert (get(first).status_code, get(beside).status_code) == (403, 200)
    assert stat.S_IMODE(private_folder().stat().st_mode) == 0o700
    assert list(tmp_path.iterdir()) == []


def test_it_lets_nobody_into_another_project_or_once_it_is_forgotten(tmp_path):
    with started(tmp_path / "one") as url:
        port = port_of(url)
    for project, forget in (("other", False), ("one", True), ("one", False)):
        way_back = WayBack(tmp_path / project, port, None, forget=forget)
        way_back.listener.close()
        assert way_back.secrets == ()


def test_a_port_that_has_been_taken_is_given_up_with_its_secrets(tmp_path):
    with started(tmp_path) as url:
        way_back = WayBack(tmp_path, 0, None, forget=False)
    with way_back.listener as listener:
        assert listener.getsockname()[1] != port_of(url)
    assert (way_back.is_blocked, way_back.secrets) == (True, ())


def test_stopping_ends_an_open_latch_on_the_last_frame_shown(window, session, tmp_path):
    with window.new_page() as page:
        page.add_init_script(WATCH_INPUT)
        with started(tmp_path, application(session)) as url:
            desk = Desk(page, session).open(url)
            desk.press("Alt+1", "ArrowRight", "ArrowRight", "ArrowRight")
            desk.until(lambda: desk.shown() == 3)
        [entry] = session.logbook.operator_log(desk.source).entries
    assert (entry.start, entry.end * 25) == (0, 4)


def test_presses_reach_a_source_that_the_next_start_did_not_open(window, videos, tmp_path):
    with (
        Logger(tmp_path / "project", recogniser="sift", categories=["cat=1"]) as logger,
        window.new_page() as page,
    ):
        with logger.session(videos[1]) as first, started(tmp_path, application(first)) as url:
            desk = Desk(page, first).open(url)
        desk.press("1")
        expect(page.locator("#saving")).to_have_text("Offline, 1 to save")
        with logger.session(videos[0]) as second, started(tmp_path, application(second)):
            desk.saved()
            expect(page.locator("#source option")).to_have_count(2)
        assert [tag.source for tag in desk.events(Tagged)] == [desk.source]
