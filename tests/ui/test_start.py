"""From `savl log` with no source to the console."""

import shutil
import threading
from functools import partial
from http import HTTPStatus

import httpx
import pytest
from playwright.sync_api import expect

from savl.api import Logger
from savl.errors import SavlError
from savl.ui.launcher import Launcher
from savl.ui.library import Library
from savl.ui.start_routes import start_application
from tests.pipeline.programmes import write_stills
from tests.senders import LOOPBACK, free_port, transport_stream
from tests.ui.desk import PATIENCE_SECONDS, Desk

NO_CHOICE = {"files": [], "camera": "", "url": "", "categories": [], "recogniser": "sift"}


@pytest.fixture
def shoot(tmp_path, videos):
    shoot = tmp_path / "shoot"
    for folder in ("day 1", ".private"):
        (shoot / folder).mkdir(parents=True)
        shutil.copy(videos[1], shoot / folder)
    (shoot / "notes.txt").write_text("cat\n\n<b>dog=d\n")
    (shoot / "link.mov").symlink_to(videos[1])
    (shoot / "loop.mov").symlink_to("loop.mov")
    (shoot / "outside").symlink_to(videos[1].parent)
    return shoot


@pytest.fixture
def launcher(shoot):
    with Launcher(shoot / "project", None, partial(Logger, shoot / "project")) as launcher:
        yield launcher


@pytest.fixture
def served(launcher, shoot):
    return start_application(launcher, Library([shoot]))


def tick_rushes(page):
    page.get_by_role("button", name="day 1").click()
    page.get_by_label("rushes.mov").check()


def start(page):
    page.get_by_role("button", name="Start logging").click()


def test_a_failure_leaves_nothing_and_a_file_with_a_saved_list_opens(page, url, shoot, launcher):
    page.goto(url)
    expect(page.locator("#files li")).to_have_text(["day 1 /"])
    expect(page.get_by_label("Recogniser")).to_have_value("neural")
    page.get_by_label("Recogniser").select_option("sift")
    page.get_by_label("URL").fill(f"tcp://{LOOPBACK}:{free_port()}")
    start(page)
    expect(page.get_by_role("alert")).to_contain_text(LOOPBACK)
    assert not launcher.project.exists()

    page.get_by_label("URL").clear()
    tick_rushes(page)
    page.locator("#list").set_input_files(shoot / "notes.txt")
    expect(page.get_by_label("Categories")).not_to_be_empty()
    start(page)
    expect(page.locator("#timecode")).to_have_text("10:00:00:00")
    expect(page.locator(".card .tag b")).to_have_text(["cat", "<b>dog"])
    desk = Desk(page, launcher.session)
    desk.press("d")
    assert desk.until(desk.logged)[0][0] == "<b>dog"


def test_a_list_from_a_spreadsheet_keeps_what_its_lines_do_not_show(page, url, shoot, launcher):
    (shoot / "list.csv").write_text("name;parent;manual\nE=mc2;physics;\ncat;pet;yes\nfox;wild;\n")
    page.goto(url)
    page.get_by_label("Recogniser").select_option("sift")
    tick_rushes(page)

    page.locator("#list").set_input_files(shoot / "list.csv")
    expect(page.get_by_label("Categories")).to_have_value("E=mc2\ncat\nfox")
    page.get_by_label("Categories").fill("E=mc2\ncat=k")
    start(page)

    expect(page.locator("#timecode")).to_have_text("10:00:00:00")
    history = launcher.session.logbook.history()
    paths = ["/".join(history.tree.path(id_)) for id_ in history.tree.in_order()]
    cat = history.categories[history.require("cat")]
    assert (paths, cat.key, cat.manual) == (
        ["physics", "physics/E=mc2", "pet", "pet/cat"],
        "k",
        True,
    )


def test_a_project_keeps_its_recogniser_and_opens_beside_a_feed(
    page, url, shoot, launcher, videos, sender, tmp_path
):
    with Logger(launcher.project, recogniser="sift", categories=["cat"]) as logger:
        logger.scan(shoot / "day 1" / "rushes.mov", videos[1])
    sender.send(transport_stream(tmp_path, 50))
    page.goto(url)
    expect(page.get_by_label("Recogniser")).to_be_disabled()
    expect(page.get_by_label("Recogniser")).to_have_value("sift")
    expect(page.locator("#files li")).to_have_count(2)
    page.get_by_label("URL").fill(sender.url)
    start(page)
    expect(page.locator("#live")).to_be_visible()
    page.keyboard.press("b")
    expect(page.locator("#bin li > button:enabled")).to_have_count(3)
    assert videos[1] not in [clip.path for clip in launcher.session.clips.values()]


def test_a_project_offers_its_sources_from_outside_the_allowed_folders(page, url, launcher, videos):
    with Logger(launcher.project, recogniser="sift") as logger:
        logger.scan(videos[1])
    page.goto(url)
    page.get_by_label("rushes.mov").check()
    start(page)
    expect(page.locator("#timecode")).to_have_text("10:00:00:00")


def test_a_folder_of_photographs_opens_unless_one_leads_outside(page, url, shoot, launcher):
    stills = write_stills(shoot, {"cat": "cats", "dog": "dogs"})
    (stills / "dogs/0.JPEG").rename(shoot.parent / "private.jpg")
    (stills / "dogs/0.JPEG").symlink_to(shoot.parent / "private.jpg")
    assert not Library([shoot]).has_video(stills / "dogs")

    page.goto(url)
    page.get_by_label("Recogniser").select_option("sift")
    page.get_by_role("button", name="cats").click()
    page.get_by_label("8 photographs").check()
    page.get_by_label("Categories").fill("cat=c")
    start(page)
    expect(page.locator("#timecode")).to_have_text("00:00:00:00")
    desk = Desk(page, launcher.session)
    desk.ready()
    desk.press("ArrowRight")
    expect(page.locator("#timecode")).to_have_text("00:00:01:00")
    desk.press("c")
    [entry] = desk.until(lambda: launcher.session.logbook.log(desk.source, ()))
    assert (entry.start, entry.end) == (1, 2)


def test_a_download_shows_its_size_and_progress_and_then_its_failure(page, url, monkeypatch):
    seen = threading.Event()

    def download(model, progress):
        progress("Downloading the model (800 MB)", 200, 800)
        seen.wait(PATIENCE_SECONDS)
        raise SavlError("The network went away.")

    monkeypatch.setattr("savl.features.siglip.extractor.fetch_model", download)
    page.goto(url)
    tick_rushes(page)
    start(page)
    expect(page.locator("#task")).to_have_text("Downloading the model (800 MB)")
    page.reload()
    expect(page.locator("#task-progress")).to_have_attribute("value", "0.25")
    seen.set()
    expect(page.get_by_role("alert")).to_have_text("The network went away.")


def test_nothing_else_can_be_reached(url, shoot, videos, launcher):
    files = [videos[1], "link.mov", "loop.mov", "notes.txt", ".private/rushes.mov", "a\0.mov"]
    choices = [{"files": [str(shoot / each)]} for each in files]
    for source in (f"growing:{videos[1]}", f"file://{videos[1]}", "lavfi://testsrc", "-"):
        choices += [{"url": source}, {"camera": source}]
    choices += [{}, {"files": [str(shoot / "day 1/rushes.mov")], "recogniser": "notes.txt"}]
    with httpx.Client(base_url=url, trust_env=False, timeout=PATIENCE_SECONDS) as client:
        answers = [client.post("start", json=NO_CHOICE | choice) for choice in choices]
        for folder in ("..", "outside", ".private"):
            answers.append(client.get("folder", params={"path": str(shoot / folder)}))
    assert {answer.status_code for answer in answers} == {HTTPStatus.BAD_REQUEST}
    assert not launcher.project.exists()
