"""The real command and its page, as the benchmarks of the console drive them."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from playwright.sync_api import Page, ViewportSize, expect

from savl.demo.footage import CATEGORIES
from tests.ui.chromium import chromium

RECOGNISERS = ("sift", "neural")
WINDOW: ViewportSize = {"width": 1920, "height": 1080}
MS = 1000
_PATIENCE_MS = 300_000
_KILOBYTES_IN_A_MEGABYTE = 1e6 / 1024


class Console(NamedTuple):
    page: Page
    process: int

    def tag(self, index: int) -> None:
        """Each category in turn."""
        self.page.keyboard.press(str(index % len(CATEGORIES) + 1))

    def check_tagged(self, count: int) -> None:
        """Tags that never arrived would flatter the result."""
        if each := count // len(CATEGORIES):
            card = self.page.locator(".card").last
            expect(card).to_contain_text(f"{each} tag", timeout=_PATIENCE_MS)

    def megabytes(self) -> float:
        """The command's resident memory."""
        resident = subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process)])
        return int(resident) / _KILOBYTES_IN_A_MEGABYTE


@contextmanager
def open_console(source: str | Path, recogniser: str, script: str) -> Iterator[Console]:
    """Run `savl log` on a new project, so that analysis competes with playback too.

    Args:
        script: JavaScript to run before the page's own.
    """
    with TemporaryDirectory() as project, chromium() as browser:
        command = [sys.executable, "-m", "savl", "log", str(source), "-p", project, "--no-browser"]
        command += ["--recogniser", recogniser, *(f"--category={name}" for name in CATEGORIES)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            assert process.stdout
            try:
                if not (url := process.stdout.readline().strip()):
                    raise RuntimeError(f"{' '.join(command)} failed.")
                page = browser.new_page(viewport=WINDOW)
                page.add_init_script(script)
                page.goto(url)
                expect(page.locator("#timecode")).not_to_contain_text("--", timeout=_PATIENCE_MS)
                expect(page.locator(".card")).to_have_count(len(CATEGORIES), timeout=_PATIENCE_MS)
                yield Console(page, process.pid)
            finally:
                process.terminate()
