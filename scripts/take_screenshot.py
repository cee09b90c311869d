"""Photograph the real console, part of the way through the demo, for the README."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from playwright.sync_api import Page, expect

sys.path.insert(0, str(Path(__file__).parents[1]))

from savl.api import Logger
from savl.demo.footage import CATEGORIES, RATE, prepare, shots
from savl.progress import unwatched
from tests.ui.chromium import chromium

_TAGGED_UNTIL_SECONDS = 60
_PATIENCE_MS = 120_000
_THUMBNAILS_LOADED = "[...document.images].every((image) => image.src && image.complete)"


def main(
    destination: Annotated[Path, typer.Argument()] = Path("docs/console.png"),
    width: int = 1440,
    height: int = 860,
    touch: Annotated[bool, typer.Option(help="As a tablet shows it.")] = False,
) -> None:
    with TemporaryDirectory() as project, chromium() as browser:
        video, moment = _log_the_opening(Path(project))
        command = [sys.executable, "-m", "savl", "log", str(video), "-p", project, "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as savl:
            assert savl.stdout
            try:
                page = browser.new_page(
                    viewport={"width": width, "height": height}, has_touch=touch
                )
                page.goto(savl.stdout.readline().strip())
                _pose(page, moment)
                page.screenshot(path=destination)
            finally:
                savl.terminate()


def _log_the_opening(project: Path) -> tuple[Path, float]:
    """Tap the right key in each early shot. Returns the video, and a moment in a later shot."""
    video, stills = prepare(unwatched)
    middles, start = [], 0
    for subject, frames in shots():
        middles.append((subject, (start + len(frames) // 2) / RATE))
        start += len(frames)
    with Logger(project, recogniser="sift", categories=CATEGORIES, stills=stills) as logger:
        for subject, middle in middles:
            if subject in CATEGORIES and middle < _TAGGED_UNTIL_SECONDS:
                logger.tag(video, subject, middle)
        logger.watched(video)
        logger.scan(video)
    later = (at for name, at in middles if at > _TAGGED_UNTIL_SECONDS and name == CATEGORIES[0])
    return video, float(next(later))


def _pose(page: Page, moment: float) -> None:
    expect.set_options(timeout=_PATIENCE_MS)
    expect(page.locator("#learning")).to_have_text("Learnt")
    page.keyboard.press("g")
    page.keyboard.insert_text(f"{moment:.2f}")
    page.keyboard.press("Enter")
    expect(page.locator("#rows [aria-current=true]").first).to_be_visible()
    # The page forbids the evaluation that Playwright's own waiting needs.
    while not page.evaluate(_THUMBNAILS_LOADED):
        page.wait_for_timeout(100)
    page.wait_for_timeout(1000)


if __name__ == "__main__":
    typer.run(main)
