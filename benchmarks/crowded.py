"""The console with 20,000 entries, beside the same console with 200.

Two pictures take turns, and ten categories have been taught each of them. The entries are the
recogniser's own, so each tag re-scores them all and all wait in the review queue. The times are
95th percentiles.
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.console import Console, log
from benchmarks.footage import repeated
from benchmarks.harness import Result
from savl.api import Logger
from savl.arrays import Doubles
from savl.demo.footage import RATE
from savl.demo.photographs import photograph
from savl.media.pictures import resize
from savl.media.writer import write_video

MANY, FEW = 20_000, 200
PRESSES = 40
_CATEGORIES = 20
_SUBJECTS = ("cat", "rocket")
_SIZE = (192, 108)
_SHOT_FRAMES = 25
_ROUNDS_TAUGHT = 4
_SECONDS_BETWEEN_PRESSES = 0.3
_PERCENTILE = 95

_TIME_SCROLLING = """async () => {
    const nextFrame = () => new Promise(requestAnimationFrame);
    const log = document.getElementById("log");
    window.scrolls = [];
    for (let count = 0, last = await nextFrame(); count < 300; count += 1) {
        log.dispatchEvent(new WheelEvent("wheel"));
        log.scrollTop = (log.scrollTop + log.clientHeight) % (log.scrollHeight - log.clientHeight);
        const now = await nextFrame();
        scrolls.push((now - last) / 1000);
        last = now;
    }
}"""


def run(data: Path | None) -> list[Result]:
    """It makes its own footage, so `data` is not used."""
    many, few = _measure(MANY), _measure(FEW)
    peer = f"the same page with {FEW} entries"
    return [Result(f"crowded ({name})", peer, many[name], few[name]) for name in many]


def _measure(entries: int) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        video, project = _logged(Path(folder), entries)
        with log("", video, "-p", project) as console:
            page = console.page
            page.until_text("#learning", "Learnt")
            page.until_text("#rows .row", "subject")
            page.call(_TIME_SCROLLING)
            times = {"a frame of scrolling": console.take("scrolls")}
            page.press(" ")
            times["a tag's answer"] = _answers(console, "1")
            # R is a category's key here.
            page.evaluate("document.querySelector('[data-action=review]').click()")
            times["a verdict's answer"] = _answers(console, "Enter")
    return {name: float(np.percentile(each, _PERCENTILE)) for name, each in times.items()}


def _answers(console: Console, key: str) -> Doubles:
    for _ in range(PRESSES):
        console.page.press(key)
        time.sleep(_SECONDS_BETWEEN_PRESSES)
    console.page.until_text("#saving", "^Saved")
    time.sleep(1)
    if len(answers := console.take("answers")) != PRESSES:
        raise RuntimeError(f"{PRESSES} presses of {key} had {len(answers)} answers.")
    return answers


def _logged(folder: Path, entries: int) -> tuple[Path, Path]:
    pictures = [resize(photograph(name), *_SIZE) for name in _SUBJECTS]
    write_video(folder / "round.mp4", (p for p in pictures for _ in range(_SHOT_FRAMES)), RATE)
    video = repeated(folder / "round.mp4", entries // _CATEGORIES, folder / "rounds.mp4")
    with Logger(folder / "project", recogniser="sift", every=_SHOT_FRAMES) as logger:
        for number in range(_CATEGORIES):
            for shot in range(_ROUNDS_TAUGHT * len(_SUBJECTS))[number % 2 :: len(_SUBJECTS)]:
                logger.tag(video, f"subject {number + 1}", (shot + 0.5) * _SHOT_FRAMES / RATE)
        logger.watched(video)
        report = logger.scan(video)
    if (logged := report.entries + report.suggestions) < entries:
        raise RuntimeError(f"Only {logged} of {entries} entries were logged.")
    return video, folder / "project"
