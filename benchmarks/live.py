"""A 720p25 feed, recorded, recognised and shown in the console, with a tag every two seconds.

The times are how long the feed ran and how much of it was drawn. A picture or an answer is on the
screen once the browser has painted it. Delay runs from the sender to the screen.
`SAVL_LIVE_SECONDS` sets the length of each run.
"""

import math
import os
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.console import MS, RECOGNISERS, Console, open_console
from benchmarks.footage import minute, repeated
from benchmarks.harness import Result
from benchmarks.sender import Sender
from savl.demo.footage import RATE

HEIGHT = 720
SECONDS = 30 * 60
SECONDS_BETWEEN_TAGS = 2
_SECONDS_TO_JOIN = 3
"""A page joins at a key frame, and takes a moment to reach the edge."""
_MINUTES_TO_START = 2
_PERCENTILE = 95
_TENTHS = 10

_MEASURE = """
    window.draws = [];
    window.answers = [];
    const epochSeconds = (ms) => (performance.timeOrigin + ms) / 1000;
    // A message that is posted in an animation frame arrives once that frame is painted.
    const afterPaint = (note) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => { port1.close(); note(epochSeconds(performance.now())); };
        port2.postMessage(null);
    };
    const received = new Map();
    const { parse } = JSON;
    JSON.parse = (text) => {
        const value = parse(text);
        if (value?.decoded) received.set(value.timecode, value);
        return value;
    };
    addEventListener("DOMContentLoaded", () => {
        const shown = document.getElementById("timecode");
        new MutationObserver(() => {
            const { time, decoded } = received.get(shown.textContent);
            received.delete(shown.textContent);
            const [numerator, denominator] = time.split("/");
            afterPaint((painted) => draws.push([numerator / denominator, decoded, painted]));
        }).observe(shown, { childList: true });
        const feedback = document.getElementById("feedback");
        let pressed;
        addEventListener("keydown", ({ timeStamp }) => (pressed = epochSeconds(timeStamp)), true);
        new MutationObserver(() => {
            requestAnimationFrame(() => afterPaint((painted) => answers.push(painted - pressed)));
        }).observe(feedback, { attributeFilter: ["data-what"] });
    });
"""


def run(data: Path | None) -> list[Result]:
    """It makes its own footage, so `data` is not used."""
    seconds = float(os.environ.get("SAVL_LIVE_SECONDS", SECONDS))
    with TemporaryDirectory() as folder:
        minutes = math.ceil(seconds / 60) + _MINUTES_TO_START
        video = repeated(minute(HEIGHT), minutes, Path(folder) / "feed.mp4")
        return [_measure(video, recogniser, seconds) for recogniser in RECOGNISERS]


def _measure(video: Path, recogniser: str, seconds: float) -> Result:
    with (
        closing(Sender(video)) as sender,
        open_console(sender.url, recogniser, _MEASURE) as console,
    ):
        console.page.wait_for_timeout(_SECONDS_TO_JOIN * MS)
        began = time.time()
        memory = _tag(console, math.ceil(seconds / SECONDS_BETWEEN_TAGS))
        ended = time.time()
        draws, answers = map(np.array, console.page.evaluate("[draws, answers]"))
        console.check_tagged(len(memory))
    shown, decoded, painted = draws[(began <= draws[:, -1]) & (draws[:, -1] < ended)].T
    rate, delays = float(RATE), (painted - sender.began - shown) * MS
    due = (ended - began) * rate
    details = {
        "dropped_percent": 100 * max(1 - len(shown) / due, 0),
        "decoded_to_screen_frames": np.percentile(painted - decoded, _PERCENTILE) * rate,
        "key_to_answer_frames": np.percentile(answers, _PERCENTILE) * rate,
    }
    for name, series in {"delay_ms": delays, "memory_mb": np.array(memory)}.items():
        tenth = math.ceil(len(series) / _TENTHS)
        details[f"first_{name}"] = np.median(series[:tenth])
        details[f"last_{name}"] = np.median(series[-tenth:])
    measured = {name: float(value) for name, value in details.items()}
    return Result(f"live ({recogniser})", "real time", ended - began, len(shown) / rate, measured)


def _tag(console: Console, count: int) -> list[float]:
    """Returns the command's memory after each tag."""
    began, memory = time.monotonic(), []
    for index in range(count):
        console.tag(index)
        time.sleep(max(began + (index + 1) * SECONDS_BETWEEN_TAGS - time.monotonic(), 0))
        memory.append(console.megabytes())
    return memory
