"""Removing a project that was made for an attempt that failed, such as to reach a feed.

An empty project would tie the next attempt to this one's recogniser and categories.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from savl.project.database import FILE_NAME
from savl.project.project import Project


class Provisional:
    """Notes what there is of a project's folder. Make it before the project is opened."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder = folder.absolute()
        # Even a log that has lost its database is somebody's work.
        self._is_new = not self._databases()
        self._new_folders = [each for each in (folder, *folder.parents) if not each.exists()]
        self._first_events = 0
        self._has_failed = False

    def set_up(self, project: Project) -> None:
        """What the journal holds so far came with the request, and is nobody's work."""
        self._first_events = len(project.journal.history().journal)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self._has_failed = True
            raise

    def close(self, project: Project) -> None:
        """Close it, and remove it if it is new, an attempt failed, and it holds nothing."""
        has_failed, self._has_failed = self._has_failed, False
        try:
            is_unwanted = self._is_new and has_failed and self._is_empty(project)
        finally:
            project.close()
        if is_unwanted and self._databases() == [self._folder / FILE_NAME]:
            with suppress(OSError):
                (self._folder / FILE_NAME).unlink()
                for folder in self._new_folders:
                    folder.rmdir()

    def _is_empty(self, project: Project) -> bool:
        return (
            len(project.journal.history().journal) == self._first_events
            and not project.sources.all()
            and not project.recordings.exists()
        )

    def _databases(self) -> list[Path]:
        """The database, and the files that SQLite keeps beside it while anyone has it open."""
        return list(self._folder.glob(f"{FILE_NAME}*"))
