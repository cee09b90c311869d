"""Search and export reach the sources that the console has not opened."""

import shutil
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import pytest
from playwright.sync_api import expect

from savl.api import Logger
from savl.pipeline.sessions.session import Session
from savl.pipeline.teaching.tutor import Tutor
from savl.project.events import Noted
from savl.project.sources import Clip
from tests.ui.desk import Desk
from tests.videos import numbered_video


@pytest.fixture
def session(scanned: Path, videos: list[Path], tmp_path: Path) -> Iterator[Session]:
    with (
        Logger(shutil.copytree(scanned, tmp_path / "project")) as logger,
        logger.session(videos[0]) as session,
    ):
        yield session


@pytest.fixture
def unopened(session: Session, videos: list[Path]) -> str:
    return session.logbook.project.sources.at(videos[1]).id


def test_search_finds_what_is_in_a_source_that_is_not_open(desk: Desk, unopened: str) -> None:
    desk.session.logbook.project.journal.append(Noted(source=unopened, time=1, text="Boom"))
    desk.press("/")
    desk.page.keyboard.type("boom\n")
    hit = desk.page.locator("#hits button")
    expect(hit).to_contain_text("rushes.mov")
    expect(hit.locator("img")).not_to_have_js_property("naturalWidth", 0)
    hit.click()
    expect(desk.page.locator("#timecode")).to_have_text("10:00:01:00")


def test_search_names_the_sources_that_are_not_analysed(desk: Desk, tmp_path: Path) -> None:
    desk.session.logbook.project.sources.add(Clip.probe(numbered_video(tmp_path / "new.mp4", 10)))
    desk.press("f")
    expect(desk.page.locator("#search-status")).to_contain_text("not searched, in new.mp4.")
    expect(desk.button("Make a category")).to_be_visible()


def test_an_export_scores_a_stale_source_with_the_model_in_use(
    desk: Desk, unopened: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    desk.learnt()
    learners, catch_up = set(), Tutor.catch_up
    monkeypatch.setattr(Tutor, "catch_up", lambda tutor: learners.add(tutor) or catch_up(tutor))
    desk.session.tag("cat", desk.source, desk.category("cat"), Fraction(0))
    desk.session.tag("dog", desk.source, desk.category("dog"), Fraction(2))
    assert desk.session.logbook.is_stale(unopened)

    desk.press("Control+e")
    desk.page.get_by_label("Every source in the project").check()
    with desk.page.expect_download():
        desk.button("Download").click()
    assert not desk.session.logbook.is_stale(unopened)
    assert len(learners) == 1
