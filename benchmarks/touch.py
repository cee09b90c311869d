"""Everything that a user waits for, on a small input and a large, each beside a floor.

A floor does only the unavoidable part of the job, so ratios are below 1: the lowest are where to
look next. It uses `sift`, on a project that has learnt the demo. `vast` has the largest project.
"""

import os
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from fractions import Fraction
from functools import partial
from itertools import count, cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import av
import cv2
import numpy as np

from benchmarks import floors
from benchmarks.footage import minute, repeated, taught_project
from benchmarks.harness import Result, race, run_module, seconds
from benchmarks.remote import PICTURE_SIDE, Remote, remote
from savl.api import Logger
from savl.demo.footage import CATEGORIES, prepare
from savl.export.formats import FORMATS
from savl.media.pictures import read_picture
from savl.progress import unwatched
from savl.project.database import FILE_NAME
from savl.project.features import CHUNK_SECONDS, Chunk
from savl.project.sources import Clip
from savl.ui.fields import exact

_ROUNDS, _FEW_ROUNDS = 15, 3
_COPIES = 150
"""Of the demo's footage, which make the large source about five hours long."""
_LIBRARIES = "import av, cv2, fastapi, numba, numpy, typer, uvicorn"


def run(data: Path | None) -> list[Result]:
    """It makes its own footage, so `data` is not used."""
    with TemporaryDirectory() as name:
        folder, (short, stills) = Path(name), prepare(unwatched)
        small = taught_project(folder / "small", "sift")
        large = Path(shutil.copytree(small, folder / "large"))
        long = _lengthen(large, short, folder / "long.mp4")
        return [
            *_seeking(minute(1080), folder / "empty"),
            _indexing(stills, folder),
            *_in_project("small", small, short, folder),
            *_in_project("large", large, long, folder),
        ]


def _timed(
    name: str, ours: Callable[[], object], floor: str, least: Callable[[], object], rounds: int
) -> Result:
    return Result(f"touch ({name})", floor, *race(ours, least, rounds))


def _lengthen(project: Path, short: Path, long: Path) -> Path:
    """Add the same footage many times over, with copies of its chunks in place of a scan."""
    with Logger(project) as logger:
        logbook = logger.logbook
        original = logbook.add(Clip.probe(short))
        whole = [(c, original.vectors(c)) for c in original.survey.sampled if c.is_whole]
        clip = logbook.project.sources.add(Clip.probe(repeated(short, _COPIES, long)))
        starts = range(0, int(clip.info.duration) + 1, CHUNK_SECONDS)
        for start, (chunk, vectors) in zip(starts, cycle(whole)):
            until = min(Fraction(start + CHUNK_SECONDS), clip.info.duration)
            shift = start - chunk.start
            cuts, times = (
                [time + shift for time in each if time + shift < until]
                for each in (chunk.cuts, chunk.times)
            )
            moved = Chunk(start // CHUNK_SECONDS, chunk.every, until, cuts, times)
            logbook.project.features.save_chunk(clip.id, moved, vectors[: len(times)])
        logger.entries()
    return long


def _seeking(video: Path, project: Path) -> Iterator[Result]:
    with Logger(project, recogniser="sift") as logger:
        logger.scan(video)  # So that analysis does not compete with one side alone.
    with remote(video, "-p", project) as console, av.open(str(video)) as container:
        stream = container.streams.video[0]
        stream.thread_type = "AUTO"

        def plainly(moment: Fraction) -> None:
            container.seek(int(moment / (stream.time_base or 1)), stream=stream)
            frame = next(each for each in container.decode(stream) if (each.time or 0) >= moment)
            size = PICTURE_SIDE, PICTURE_SIDE * frame.height // frame.width
            cv2.imencode(".jpg", frame.reformat(*size, "bgr24").to_ndarray())

        moments = list(map(Fraction, np.random.default_rng(0).permutation(60).tolist()))
        ours, theirs = iter(moments), iter(moments)
        yield _timed(
            "console, seeking in 1080p",
            lambda: console.seek(next(ours)),
            "PyAV's seek, decode and a JPEG",
            lambda: plainly(next(theirs)),
            _ROUNDS,
        )


def _indexing(stills: Path, folder: Path) -> Result:
    names = (folder / f"indexing-{number}" for number in count())

    def ours() -> None:
        with (
            patch.dict(os.environ, SAVL_CACHE=str(new := next(names))),
            Logger(new / "new", recogniser="sift", categories=CATEGORIES, stills=stills) as logger,
        ):
            logger.categories()

    with Logger(next(names), recogniser="sift") as logger:
        extractor = logger.logbook.project.recogniser.extractor

    def describe() -> None:
        for path in stills.glob("*/*"):
            extractor.describe(read_picture(path, extractor.longest_side))

    floor = "describing them, with no model learnt"
    return _timed("API, indexing stills", ours, floor, describe, _FEW_ROUNDS)


def _in_project(size: str, project: Path, video: Path, folder: Path) -> Iterator[Result]:
    importing = partial(subprocess.run, [sys.executable, "-c", _LIBRARIES], check=True)
    for command in ("category", "list"), ("export", "--format", "csv", "--suggestions"):
        ours = partial(run_module, "savl", *command, "-p", project)
        yield _timed(f"{size}, savl {command[0]}", ours, "importing libraries", importing, 1)
    with Logger(project) as logger:
        yield from _through_the_api(size, logger, video, folder)
    with remote(video, "-p", project) as console:
        opening = console.seconds_to_open, seconds(importing)
        yield Result(f"touch ({size}, console, first frame)", "importing libraries", *opening)
        console.until_learnt()
        yield from _in_the_console(size, console, folder)


def _through_the_api(size: str, logger: Logger, video: Path, folder: Path) -> Iterator[Result]:
    project, moments = logger.logbook.project, count(1)
    source = project.sources.recognise(Clip.probe(video)).id

    def back_fill() -> None:
        logger.tag(video, CATEGORIES[0], next(moments))
        logger.entries(video)

    with closing(sqlite3.connect(project.folder / FILE_NAME)) as database:
        reading = "one pass over the features", partial(floors.features, database)
        search = partial(logger.search_like, video, 1)
        yield _timed(f"{size}, API, search by example", search, *reading, 1)
        yield _timed(f"{size}, API, a tag and its back-fill", back_fill, *reading, 1)
        dumping = "dumping the stored entries"
        for name, format in FORMATS.items():
            destination = folder / f"{source}-{name}{'' if format.several else format.extension}"
            export = partial(logger.export, destination, name, source=video, suggestions=True)
            # Once, as a user does it, since a long report spends all its time on thumbnails.
            times = seconds(export), seconds(partial(floors.entries, database))
            yield Result(f"touch ({size}, API, export {name})", dumping, *times)


def _in_the_console(size: str, console: Remote, folder: Path) -> Iterator[Result]:
    tags, moments = [], count(10)
    category = console.parts["categories"][0]["id"]

    def tag() -> None:
        time = exact(Fraction(next(moments)))
        tags.append(console.act(kind="tag", source=console.source, category=category, time=time))

    def undo() -> None:
        console.act(kind="undo", target=tags.pop())

    with closing(sqlite3.connect(folder / f"{size}.sqlite", isolation_level=None)) as database:
        database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE rows (text)")
        commit = "one durable SQLite row", lambda: database.execute("INSERT INTO rows VALUES ('')")
        yield _timed(f"{size}, console, a tag", tag, *commit, _ROUNDS)
        yield _timed(f"{size}, console, undo", undo, *commit, _ROUNDS)
