"""A broken file among several is named, and the others are added."""

import shutil
from functools import partial

import pytest
from playwright.sync_api import expect

from savl.api import Logger
from savl.ui.launcher import Launcher
from savl.ui.library import Library
from savl.ui.start_routes import start_application
from tests.videos import numbered_video

FILES = ["a.mp4", "b.mp4", "c.m2t"]


@pytest.fixture
def card(tmp_path):
    (card := tmp_path / "card").mkdir()
    numbered_video(card / "a.mp4", 10)
    (card / "b.mp4").write_bytes(b"\0broken")
    shutil.move(numbered_video(card / "c.ts", 12), card / "c.m2t")
    return card


@pytest.fixture
def launcher(tmp_path):
    with Launcher(tmp_path / "project", "sift", partial(Logger, tmp_path / "project")) as launcher:
        yield launcher


@pytest.fixture
def served(launcher, card):
    return start_application(launcher, Library([card]))


def start(page, url, files, categories=""):
    page.goto(url)
    for name in files:
        page.get_by_label(name).check()
    page.get_by_label("Categories").fill(categories)
    page.get_by_role("button", name="Start logging").click()
    expect(page.locator("#timecode")).to_have_text("00:00:00:00")


def assert_only_the_broken_one_is_missing(page, launcher):
    expect(page.locator("#notices")).to_contain_text("b.mp4 is not a video file")
    assert [clip.path.name for clip in launcher.session.clips.values()] == ["a.mp4", "c.m2t"]


def test_on_the_start_page_with_a_pasted_list(page, url, launcher):
    start(page, url, FILES, "```\n- cat\n- **dog**\n```")

    assert_only_the_broken_one_is_missing(page, launcher)
    expect(page.locator(".card .tag b")).to_have_text(["cat", "dog"])


def test_in_the_bin(page, url, launcher, faults):
    start(page, url, FILES[:1])
    page.keyboard.press("b")
    page.get_by_role("button", name="Add files").click()
    for name in FILES:
        page.get_by_label(name).check()
    page.get_by_role("button", name="Add", exact=True).click()

    assert_only_the_broken_one_is_missing(page, launcher)
    assert "400" in faults.pop()


def test_in_python(card, tmp_path):
    with Logger(tmp_path / "project", recogniser="sift") as logger:
        report = logger.scan(*(card / name for name in FILES))

    assert (report.sources, [path.name for path in report.failures]) == (2, ["b.mp4"])
