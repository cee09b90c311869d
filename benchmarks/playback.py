"""720p25 in the console during a burst of tags, beside the same playback with none.

The times are how long the same stretch of footage took to play. A frame counts as dropped if it was
due by the wall clock and was not drawn, whether it was skipped or the picture stalled.
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from playwright.sync_api import Browser, Page, ViewportSize, expect

from benchmarks.harness import Result
from savl.demo.footage import CATEGORIES, RATE, programme
from savl.media.writer import write_video
from savl.progress import unwatched
from tests.ui.chromium import chromium

SIZE = (1280, 720)
WINDOW: ViewportSize = {"width": 1920, "height": 1080}
ROUNDS = 2
PLAY_SECONDS = 20
TAGS = 20
_MS = 1000
_MS_BEFORE_TAGS = 4000
_MS_BETWEEN_TAGS = 100
_PATIENCE_MS = 300_000

_NOTE_DRAWS = """
    window.draws = [];
    const { drawImage } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.drawImage = function (...values) {
        draws.push(performance.now());
        drawImage.apply(this, values);
    };
"""
_AWAIT_TIMECODE = """timecode => new Promise((resolve) => {
    const shown = document.getElementById("timecode");
    const check = () => shown.textContent >= timecode && resolve([...draws]);
    new MutationObserver(check).observe(shown, { childList: true });
    check();
})"""


class Playback(NamedTuple):
    seconds: float
    dropped_percent: float
    longest_gap_ms: float


def run(data: Path | None, *, recogniser: str = "sift") -> list[Result]:
    """It makes its own footage, so `data` is not used."""
    with TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        video = folder / "programme.mp4"
        write_video(video, programme(unwatched, SIZE, ROUNDS), RATE)
        with _console(video, folder / "tagged", recogniser) as url:
            tagged = _play(browser, url, TAGS)
        with _console(video, folder / "untagged", recogniser) as url:
            untagged = _play(browser, url, 0)
    details = {
        "dropped_percent": tagged.dropped_percent,
        "peer_dropped_percent": untagged.dropped_percent,
        "longest_gap_ms": tagged.longest_gap_ms,
        "peer_longest_gap_ms": untagged.longest_gap_ms,
    }
    return [
        Result("playback", "the same playback, no tags", tagged.seconds, untagged.seconds, details)
    ]


@contextmanager
def _console(video: Path, project: Path, recogniser: str) -> Iterator[str]:
    """Run `savl log` on a new project, so that analysis competes with playback too."""
    command = [sys.executable, "-m", "savl", "log", str(video), "-p", str(project), "--no-browser"]
    command += ["--recogniser", recogniser, *(f"--category={name}" for name in CATEGORIES)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def _play(browser: Browser, url: str, tags: int) -> Playback:
    with browser.new_page(viewport=WINDOW) as page:
        page.add_init_script(_NOTE_DRAWS)
        page.goto(url)
        expect(page.locator("#timecode")).to_have_text("00:00:00:00", timeout=_PATIENCE_MS)
        expect(page.locator(".card")).to_have_count(len(CATEGORIES), timeout=_PATIENCE_MS)
        page.keyboard.press("Space")
        page.evaluate("draws.length = 0")
        page.wait_for_timeout(_MS_BEFORE_TAGS)
        _tag(page, tags)
        draws: list[float] = page.evaluate(_AWAIT_TIMECODE, f"00:00:{PLAY_SECONDS:02}:00")
        if tags:  # A burst that never arrived would flatter the result.
            expect(page.locator(".card").last).to_contain_text(f"{tags // len(CATEGORIES)} tags")
    seconds = (draws[-1] - draws[0]) / _MS
    due = round(seconds * RATE) + 1
    gaps = (later - earlier for earlier, later in pairwise(draws))
    return Playback(seconds, 100 * max(due - len(draws), 0) / due, max(gaps))


def _tag(page: Page, count: int) -> None:
    for index in range(count):
        page.keyboard.press(str(index % len(CATEGORIES) + 1))
        page.wait_for_timeout(_MS_BETWEEN_TAGS)
