"""An operator's desk: the console's page, beside the session that it drives."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from playwright.sync_api import Locator, Page, expect

from savl.pipeline.sessions.session import Session
from savl.project.entries import Origin
from tests.videos import BAND_DIVISOR, BITS, MID_GREY, RATE

PATIENCE_SECONDS = 60
SHOT_FRAMES = 50
SHOTS = 12
"""They show a cat, a dog and neither, by turns."""

_POLL_MS = 20

WATCH_INPUT = f"""
    window.numberShown = () => {{
        const canvas = document.getElementById("picture");
        if (!canvas) return null;
        const y = canvas.height / {BAND_DIVISOR} / 2;
        const row = canvas.getContext("2d").getImageData(0, y, canvas.width, 1).data;
        const red = (bit) => row[4 * Math.floor((bit + 0.5) * canvas.width / {BITS})];
        const bits = Array.from({{ length: {BITS} }}, (_, bit) => +(red(bit) > {MID_GREY}));
        return parseInt(bits.join(""), 2);
    }};
    window.numberAt = {{}};
    for (const type of ["keydown", "keyup", "pointerdown", "pointerup", "click"]) {{
        addEventListener(type, () => {{ numberAt[type] = numberShown(); }}, true);
    }}
"""
"""Reads the frame's number from the canvas as each input arrives, before the page has seen it."""


def start_of(frame: int) -> Fraction:
    return frame / RATE


@dataclass
class Desk:
    page: Page
    session: Session

    @property
    def source(self) -> str:
        return next(iter(self.session.clips))

    def category(self, name: str) -> str:
        return self.session.logbook.history().require(name)

    def events[T](self, kind: type[T]) -> list[T]:
        return [each for each in self.session.logbook.history().journal if isinstance(each, kind)]

    def logged(self) -> list[tuple[str, Fraction, Fraction]]:
        """The operator's entries, as each category's name and its first and past frames."""
        self.saved()
        categories = self.session.logbook.history().categories
        return [
            (categories[entry.category].name, entry.start * RATE, entry.end * RATE)
            for entry in self.session.view(self.source).log
            if entry.origin == Origin.OPERATOR
        ]

    def rows(self, origin: Origin) -> Locator:
        return self.page.locator(f".row[data-origin={origin}]")

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    def shown(self) -> int:
        return int(self.page.evaluate("numberShown()"))

    def shown_at(self, event: str) -> int:
        return int(self.page.evaluate("type => numberAt[type]", event))

    def press(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key)

    def tap(self, target: Locator) -> None:
        """A finger's click comes some time after the finger has lifted."""
        self.page.evaluate("delete numberAt.click")
        if self.page.context.browser.browser_type.name == "firefox":
            target.click()  # Playwright sends no touches over BiDi.
        else:
            target.tap()
        self.until(lambda: self.page.evaluate("'click' in numberAt"))

    def go_to(self, frame: int) -> None:
        self.press("g")
        self.page.keyboard.insert_text(str(float(start_of(frame))))
        self.press("Enter")
        expect(self.page.locator("#go-to")).to_be_hidden()
        self.until(lambda: self.shown() == frame)

    def play_on(self, frames: int) -> None:
        """Wait for playback, which is already under way, to move on."""
        target = self.shown() + frames
        self.until(lambda: self.shown() >= target)

    def open(self, url: str) -> Self:
        self.page.goto(url)
        self.ready()
        return self

    def ready(self) -> None:
        """Wait for a picture, and for the categories and cuts that keys go by."""
        # Every test waits here, and `expect` soon looks only twice a second.
        self.until(lambda: "--" not in self.page.locator("#timecode").inner_text())
        self.until(lambda: self.page.locator("#analysed").inner_text() == "100% analysed")

    def saved(self) -> None:
        expect(self.page.locator("#saving")).to_have_text("Saved")

    def learnt(self) -> None:
        self.saved()
        assert self.session.settle()

    def until[T](self, condition: Callable[[], T]) -> T:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (result := condition()):
            assert time.monotonic() < deadline, "The condition was never met."
            self.page.wait_for_timeout(_POLL_MS)
        return result
