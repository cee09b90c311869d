import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import BrowserContext, CDPSession, Page, expect
from starlette.types import ASGIApp

from savl.api import Logger
from savl.pipeline.sessions.session import Session
from tests.ui.chromium import chromium
from tests.ui.client import serving
from tests.ui.desk import PATIENCE_SECONDS, SHOT_FRAMES, SHOTS, WATCH_INPUT, Desk
from tests.ui.firefox import firefox
from tests.videos import numbered_video, scenery

SUBJECTS = 3
BROWSER = {"chromium": chromium, "firefox": firefox}[os.environ.get("TEST_BROWSER", "chromium")]
FORGET_EARLIER_TABS = """
    if (location.protocol === "http:" && !sessionStorage.isSwept) {
        localStorage.clear();
        sessionStorage.isSwept = true;
    }
"""
"""An earlier test may have had the same port, and left its preferences there."""


@pytest.fixture(scope="session")
def videos(tmp_path_factory: pytest.TempPathFactory) -> list[Path]:
    folder = tmp_path_factory.mktemp("footage")
    subjects = [scenery(seed) for seed in range(SUBJECTS)]
    programme = numbered_video(
        folder / "programme.mp4",
        SHOTS * SHOT_FRAMES,
        background=lambda frame: subjects[frame // SHOT_FRAMES % SUBJECTS],
    )
    return [programme, numbered_video(folder / "rushes.mov", tags={"timecode": "10:00:00:00"})]


@pytest.fixture(scope="session")
def scanned(tmp_path_factory: pytest.TempPathFactory, videos: list[Path]) -> Path:
    """A project to copy, so that the footage is analysed once and its cuts are known."""
    folder = tmp_path_factory.mktemp("scanned")
    with Logger(folder, recogniser="sift", categories=["cat=1", "dog=d"]) as logger:
        logger.scan(*videos)
    return folder


@pytest.fixture
def session(scanned: Path, videos: list[Path], tmp_path: Path) -> Iterator[Session]:
    with (
        Logger(shutil.copytree(scanned, tmp_path / "project")) as logger,
        logger.session(*videos) as session,
    ):
        yield session


@pytest.fixture
def served(session: Session) -> Session:
    return session


@pytest.fixture
def url(served: Session | ASGIApp) -> Iterator[str]:
    with serving(served) as url:
        yield url


# Playwright runs an event loop on the main thread, which other tests must not inherit.
@pytest.fixture(scope="package")
def window() -> Iterator[BrowserContext]:
    """Tests share it, as a new window costs eight times what a new tab does."""
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with BROWSER() as browser:
        window = browser.new_context(has_touch=True)
        window.set_default_timeout(PATIENCE_SECONDS * 1000)
        window.new_page()  # It would close with its last tab.
        yield window


@pytest.fixture
def faults() -> list[str]:
    """What the page has reported. A test that provokes one takes it out."""
    return []


@pytest.fixture
def page(window: BrowserContext, url: str, faults: list[str]) -> Iterator[Page]:
    """A blank page. The test fails if it reports an error, or asks anything of another host."""
    own = (url, "blob:")
    with window.new_page() as page:
        page.add_init_script(FORGET_EARLIER_TABS)
        page.add_init_script(WATCH_INPUT)
        page.on("pageerror", lambda error: faults.append(error.stack or error.message))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        yield page
    assert faults == []


@pytest.fixture
def devtools(page: Page) -> CDPSession:
    """For input that Playwright cannot send, such as another keyboard layout's."""
    if BROWSER is not chromium:
        pytest.skip("Only Chromium has the DevTools protocol.")
    return page.context.new_cdp_session(page)


@pytest.fixture
def desk(page: Page, url: str, session: Session) -> Desk:
    return Desk(page, session).open(url)
