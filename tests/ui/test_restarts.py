"""One event, one log: `savl log` itself is killed and started again under two open pages."""

import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect

from savl.api import Logger
from savl.export.formats import FORMATS
from savl.media.file import FileSource
from savl.project.entries import Origin
from savl.project.events import Tagged
from tests.senders import LOOPBACK, PATIENCE_SECONDS, free_port
from tests.tones import toned_video
from tests.ui.desk import WATCH_INPUT, Desk
from tests.videos import RATE, read_number

SECONDS = 24
KILLS = 3
KEYS = "123456789tuw"
"""Each press has a category of its own, so that no two make one entry."""


@pytest.fixture
def feed(tmp_path):
    """It has sound, and goes on in real time whether or not anyone is listening."""
    url = f"udp://{LOOPBACK}:{free_port(socket.SOCK_DGRAM)}"
    video = toned_video(tmp_path / "toned.mp4", SECONDS, "aac")
    command = ["ffmpeg", "-v", "error", "-re", "-stream_loop", "-1", "-i", video, "-c", "copy"]
    with subprocess.Popen([*command, "-f", "mpegts", url], stdin=subprocess.DEVNULL) as sender:
        yield url
        sender.kill()


@contextmanager
def running(project, *arguments):
    """The program and its address. It is killed at the end of the block."""
    command = [sys.executable, "-m", "savl", "log", "-p", project, "--no-browser", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as program:
        try:
            yield program, program.stdout.readline().strip()
        finally:
            program.kill()


def go_live(desk):
    expect(desk.page.locator("#live")).to_have_text("LIVE")
    for _ in range(10):
        shown = desk.shown()
        desk.until(lambda shown=shown: desk.shown() != shown)
    desk.saved()


def test_three_kills_leave_one_source_three_gaps_and_every_press_once(window, feed, tmp_path):
    project, keys, pressed = tmp_path / "project", iter(KEYS), {}
    Logger(project, recogniser="sift", categories=[f"c{key}={key}" for key in KEYS]).close()

    def press_on(desks):
        for desk in desks:
            desk.press(key := next(keys))
            pressed[f"c{key}"] = desk.shown_at("keydown")

    with ExitStack() as pages:
        desks = [Desk(pages.enter_context(window.new_page()), None) for _ in range(2)]
        for start in range(KILLS + 1):
            with running(project, f"Goal camera={feed}") as (program, url):
                for desk in desks:
                    if start == 0:
                        desk.page.add_init_script(WATCH_INPUT)
                        desk.page.goto(url)
                    go_live(desk)
                if start == KILLS:
                    program.send_signal(signal.SIGINT)
                    assert program.wait(PATIENCE_SECONDS) == 0
                    break
                press_on(desks)
            for desk in desks:
                expect(desk.page.locator("#saving")).to_contain_text("Offline")
            press_on(desks)

    with Logger.existing(project) as logger:
        [clip] = logger.logbook.project.sources.all()
        history, entries = logger.logbook.history(), logger.entries()
        tags = [event for event in history.journal if isinstance(event, Tagged)]
        assert sorted(history.categories[tag.category].name for tag in tags) == sorted(pressed)
        own = [entry.category for entry in entries if entry.origin is Origin.OPERATOR]
        assert sorted(own) == sorted(pressed)
        assert {entry.source for entry in entries} == {"Goal camera"}
        assert sum(entry.origin is Origin.GAP for entry in entries) == KILLS

        with clip.open() as recording:
            for tag in (tag for tag in tags if clip.holds(tag.time)):
                # A kill may lose B-frames, and the picture before them then stands in for them.
                frame = recording.frame_at(tag.time)
                lost = round((tag.time - frame.time) * RATE)
                assert not lost or clip.tape.manifest.take_at(tag.time).end - tag.time < 0.5
                number = (read_number(frame.picture()) + lost) % (SECONDS * RATE)
                assert number == pressed[history.categories[tag.category].name]
        for take in clip.tape.manifest.takes:
            with FileSource(clip.path / take.file) as file:
                assert next(file.sound(0), None)

        assert len(FORMATS) == 14
        for name, each in FORMATS.items():
            (folder := tmp_path / name).mkdir()
            logger.export(folder if each.several else folder / f"log{each.extension}", name)
            assert min(file.stat().st_size for file in folder.iterdir())
        assert "offline" not in (tmp_path / "fcpxml" / "log.fcpxml").read_text()
        assert logger.clips(tmp_path / "clips")

    secret = url.split("/")[-2].encode()
    assert not any(secret in file.read_bytes() for file in project.rglob("*") if file.is_file())
