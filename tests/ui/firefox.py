"""Starts the Firefox that is installed, which Playwright drives over WebDriver BiDi."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright


@contextmanager
def firefox() -> Iterator[Browser]:
    path = os.environ.get("FIREFOX") or shutil.which("firefox")
    if path is None:
        raise FileNotFoundError("Install Firefox, or set FIREFOX to the path of its program.")
    with (
        sync_playwright() as playwright,
        playwright.firefox.launch(channel="moz-firefox", executable_path=path) as browser,
    ):
        yield browser
