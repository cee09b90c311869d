"""Footage of a cat, a dog and neither by turns, and `savl` itself as a process that logs it."""

import csv
import io
import json
import os
import signal
import subprocess
import sys
import threading
from functools import cache
from pathlib import Path

import savl
from savl.media.file import FileSource
from tests.senders import PATIENCE_SECONDS, until
from tests.videos import RATE, read_number, scenery

SUBJECTS = ("cat", "dog", None)
SHOT_SECONDS = 2
SHOT_FRAMES = int(SHOT_SECONDS * RATE)

_COMMAND = (sys.executable, "-m", "savl")
_ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(savl.__file__).parents[1])}
_scenery = cache(scenery)


def background(frame):
    return _scenery(frame // SHOT_FRAMES % len(SUBJECTS))


def subject_of(frame):
    return SUBJECTS[frame // SHOT_FRAMES % len(SUBJECTS)]


def run_savl(*arguments, **details):
    return subprocess.run(
        [*_COMMAND, *map(str, arguments)], env=_ENVIRONMENT, capture_output=True, **details
    )


def exported(project):
    """The rows of the project's live sources."""
    export = run_savl("export", "-p", project, "--format", "csv", check=True, text=True)
    return [row for row in csv.DictReader(io.StringIO(export.stdout)) if row["start_utc"]]


def number_recorded(project, row):
    """The number in the frame that an exported row points at, found as an editor would."""
    with FileSource(project / "recordings" / row["source"] / row["recording"]) as recording:
        frame = recording.frame_at(int(row["recording_frame"]) / recording.info.rate)
        return read_number(frame.picture())


class Scan:
    """`savl scan --json-lines`, running."""

    def __init__(self, project, *arguments, stdin=subprocess.DEVNULL):
        self.process = subprocess.Popen(
            [*_COMMAND, "scan", "-p", project, "--json-lines", *arguments],
            env=_ENVIRONMENT,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.news = []
        self._reader = threading.Thread(target=self._read)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self._reader.join()
        self.process.__exit__(*exception)

    def wait_for(self, event, after=-1):
        """The index of the first line with this event after another line."""

        def found():
            lines = list(enumerate(self.news))[after + 1 :]
            indices = [index for index, line in lines if line["event"] == event]
            assert indices or self._reader.is_alive(), self.process.stderr.read()
            return indices

        return until(found)[0]

    def interrupt(self):
        """Press Ctrl-C, and return what was remarked."""
        self.process.send_signal(signal.SIGINT)
        assert self.process.wait(PATIENCE_SECONDS) == 0, self.process.stderr.read()
        self._reader.join()
        return self.process.stderr.read()

    def _read(self):
        for line in self.process.stdout:
            self.news.append(json.loads(line))
