"""Progress and remarks, which go to standard error so that standard output can be piped."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from savl.cli.options import DEFAULT_PROJECT
from savl.progress import Progress

if TYPE_CHECKING:
    from savl.api import Logger

_SECONDS_AVERAGED = 600
"""For the time left. A cluster hands back minutes of footage at a time."""


def remark(*lines: str) -> None:
    for line in lines:
        print(line, file=sys.stderr)


def counted(count: int, one: str, many: str = "") -> str:
    """
    >>> counted(1, "tag"), counted(1200, "entry", "entries")
    ('1 tag', '1,200 entries')
    """
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def command(project: Path, *words: str) -> str:
    """A command on a project, to quote in a remark.

    >>> command(DEFAULT_PROJECT, "log"), command(Path("day 2"), "log")
    ('`savl log`', "`savl log -p 'day 2'`")
    """
    where = [] if project == DEFAULT_PROJECT else ["-p", str(project)]
    return f"`savl {shlex.join([*words, *where])}`"


def _announce_downloads(task: str, done: float, total: float) -> None:
    """Without a terminal there are no bars, but a large download must not be a surprise."""
    if task.startswith("Downloading") and not done:
        remark(f"{task}...")


@contextmanager
def progress_bars() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _announce_downloads
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(
        *columns,
        console=Console(stderr=True, soft_wrap=True),
        # Rich prints what it redirects above the bars, which would take it out of a pipe.
        redirect_stdout=sys.stdout.isatty(),
        transient=True,
        speed_estimate_period=_SECONDS_AVERAGED,
    ) as bars:
        tasks: dict[str, progress.TaskID] = {}

        def report(task: str, done: float, total: float) -> None:
            if task not in tasks:
                tasks[task] = bars.add_task(task, total=None)
            if done:  # Until then its bar pulses, rather than seeming stuck at 0%.
                bars.update(tasks[task], completed=done, total=total)
            if done >= total:
                bars.remove_task(tasks.pop(task))

        yield report


@contextmanager
def opened(project: Path) -> Iterator[Logger]:
    """A project that exists already, with its slow work shown."""
    from savl.api import Logger

    with progress_bars() as progress, Logger.existing(project, progress) as logger:
        yield logger
