"""Opens the session that the start page asks for, in the background."""

import threading
from collections.abc import Sequence
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import Protocol, Self

from savl.api import Logger
from savl.errors import SavlError, explanation
from savl.pipeline.archive.finding import AnySource, as_live
from savl.pipeline.sessions.recognition import Task
from savl.pipeline.sessions.session import Session
from savl.pipeline.sheets.category_list import Listed, listing
from savl.progress import Progress
from savl.project.sources import Clip


class OpenLogger(Protocol):
    def __call__(self, *, recogniser: str | None, progress: Progress) -> Logger: ...


class Launcher:
    """It owns the session that it opens. After a failure it can be asked again.

    Attributes:
        recogniser: The one that the command named, which leaves the page no choice.
        resume: Whether feeds go on in their recent recordings, as was last chosen.
    """

    def __init__(
        self, project: Path, recogniser: str | None, open_logger: OpenLogger, *, resume: bool = True
    ) -> None:
        self.resume = resume
        self.project = project
        self.recogniser = recogniser
        self.session: Session | None = None
        self.task: Task | None = None
        self.problem: str | None = None
        self._open_logger = open_logger
        self._opened = ExitStack()
        self._working = threading.Lock()
        self._closing = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._closing = True
        with self._working:
            self._opened.close()

    @property
    def busy(self) -> bool:
        return self._working.locked()

    def launch(
        self,
        sources: Sequence[AnySource],
        categories: list[Listed],
        recogniser: str | None,
        *,
        resume: bool = True,
    ) -> None:
        """Return at once. When no longer `busy`, it has a `session` or a `problem`."""
        if self.session or not self._working.acquire(blocking=False):
            raise SavlError("The console is being opened already.")
        self.problem, self.resume = None, resume
        arguments = sources, categories, self.recogniser or recogniser
        threading.Thread(target=self._attempt, args=arguments, name="Opening").start()

    def _attempt(
        self, sources: Sequence[AnySource], categories: list[Listed], recogniser: str | None
    ) -> None:
        try:
            self.session = self._open(sources, categories, recogniser)
        except Exception as error:
            self.problem = explanation(error, "Opening")
        finally:
            self.task = None
            self._working.release()

    def _open(
        self, sources: Sequence[AnySource], categories: list[Listed], recogniser: str | None
    ) -> Session:
        probed = list(map(_probed, sources))
        with ExitStack() as opened:
            logger = self._open_logger(recogniser=recogniser, progress=self._report)
            opened.enter_context(logger)
            with logger.provisional.attempt():
                # Checked first and saved last, so that a failure changes nothing in the project.
                listing(logger.logbook.history(), categories)
                session = opened.enter_context(logger.session(*probed, resume=self.resume))
                session.ensure_categories(categories)
            self._opened = opened.pop_all()
        return session

    def _report(self, name: str, done: float, total: float) -> None:
        if self._closing and self.session is None:
            raise SavlError("SAVL is stopping.")
        self.task = Task(name, done, total) if done < total else None


def _probed(source: AnySource) -> AnySource:
    """The page chooses its sources one by one, so a folder stands for nothing under it."""
    if isinstance(source, str | PathLike):
        return as_live(source) or Clip.probe(Path(source))
    return source
