"""The connection to a project's database."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from savl.errors import SavlError, StorageError
from savl.progress import Progress
from savl.project.connections import (
    beside,
    code_of,
    for_reading,
    for_writing,
    keep_a_log,
    shadow_derived_tables,
)
from savl.project.presence import sole_computer

FILE_NAME = "project.sqlite"
FORMAT_VERSION = 1
GARBLED = ValueError, TypeError, ZeroDivisionError
"""What parsing a damaged value may raise."""

_PASSING_TROUBLES: dict[int | None, str] = {
    sqlite3.SQLITE_FULL: "its disk is full",
    sqlite3.SQLITE_IOERR: "its disk is full, failing or unplugged",
    sqlite3.SQLITE_BUSY: "another program is keeping it locked",
}
_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
_PAGES_AT_ONCE = 4096


class Database:
    """One connection that threads take turns on. A transaction is on the disk when it ends.

    One that cannot be written is opened all the same, and what is derived from it is not kept.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._file = folder.absolute() / FILE_NAME
        self._turn = threading.RLock()
        self._unwritable: str | None = None
        with ExitStack() as opened, self._explained():
            folder.mkdir(parents=True, exist_ok=True)
            opened.enter_context(sole_computer(folder))
            self._check_before_writing()
            self._connection = opened.enter_context(closing(self._connect()))
            self._prepare()
            self._opened = opened.pop_all()

    def rows(self, query: str, *values: object) -> list[tuple[Any, ...]]:
        with self._turn, self._explained():
            return self._connection.execute(query, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._turn, self._explained(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection

    @contextmanager
    def understanding(self) -> Iterator[None]:
        """Explain a stored value that this release cannot parse."""
        try:
            yield
        except GARBLED as error:
            raise SavlError(
                f"The project {self.folder} was changed by a newer SAVL, or is damaged."
            ) from error

    def check_writable(self) -> None:
        if self._unwritable:
            raise self._read_only()

    def damaged(self, sign: object) -> SavlError:
        return SavlError(f"The project {self.folder} is damaged ({sign}). Use a backup of it.")

    def copy_into(self, folder: Path, progress: Progress) -> None:
        """Copy it as it is at this moment, and check the copy. Nobody who writes has to wait."""

        def report(_status: int, left: int, pages: int) -> None:
            progress("Copying the project", pages - left, pages)

        with self._explained(), closing(for_reading(self._file)) as original:
            # Outside a transaction, the copy would start again whenever anyone wrote.
            original.executescript("BEGIN; SELECT 1 FROM sqlite_schema;")
            try:
                with closing(for_writing(folder / FILE_NAME)) as copy:
                    original.backup(copy, pages=_PAGES_AT_ONCE, progress=report)
                    [(verdict,)] = copy.execute("PRAGMA integrity_check(1)")
            except sqlite3.OperationalError as error:
                raise SavlError(f"The backup cannot be written: {error}.") from error
        if verdict != "ok":
            raise self.damaged(verdict.splitlines()[-1])

    def close(self) -> None:
        with self._turn:
            self._opened.close()

    def _check_before_writing(self) -> None:
        """A writer folds the log that a crash has left into the database, whatever that is."""
        if _size(beside(self._file, "-wal")):
            if not _size(self._file):
                raise self.damaged(f"{FILE_NAME} is empty or missing")
            with closing(for_reading(self._file)) as connection:
                self._is_made(connection)

    def _connect(self) -> sqlite3.Connection:
        if not self._file.exists():
            return for_writing(self._file)
        if not all(os.access(path, os.W_OK) for path in (self.folder, self._file)):
            self._unwritable = "it is read-only"
            return for_reading(self._file)
        try:
            return for_writing(self._file)
        except sqlite3.OperationalError as error:
            if code_of(error) == sqlite3.SQLITE_BUSY:
                raise
            self._unwritable = _PASSING_TROUBLES.get(code_of(error), str(error))
            return for_reading(self._file)

    def _prepare(self) -> None:
        is_made = self._is_made(self._connection)
        if not self._unwritable:
            keep_a_log(self._connection)  # One that was restored from SQL has none yet.
        if not is_made:
            schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
            self._connection.executescript(
                f"BEGIN IMMEDIATE; {schema} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;"
            )
        if self._unwritable:
            shadow_derived_tables(self._connection)

    def _is_made(self, connection: sqlite3.Connection) -> bool:
        """Whether it has its tables yet. Anything but a project of this format is refused."""
        [(version, parts, active_parts)] = connection.execute(
            "SELECT (SELECT * FROM pragma_user_version), count(*), "
            "total(type NOT IN ('table', 'index') OR NOT rootpage) FROM sqlite_schema"
        )
        if version > FORMAT_VERSION:
            raise SavlError(
                f"The project {self.folder} was made by a newer SAVL. Upgrade to open it."
            )
        if active_parts:  # A trigger could drop tags unseen, and a view could never end.
            raise SavlError(
                f"The project {self.folder} holds a trigger or a view, which SAVL never makes."
            )
        if parts and version < 1:
            raise self.damaged(f"{FILE_NAME} is not SAVL's")
        return bool(parts)

    def _read_only(self) -> SavlError:
        return SavlError(
            f"Nothing can be saved in the project {self.folder}: {self._unwritable}. "
            "It can still be exported, searched and backed up."
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        unusable = f"The project {self.folder} cannot be used"
        try:
            yield
        except sqlite3.ProgrammingError, sqlite3.IntegrityError, SavlError:
            raise  # The first two are faults in this program, not circumstances.
        except sqlite3.DatabaseError as error:
            code = code_of(error)
            if code == sqlite3.SQLITE_READONLY and self._unwritable:
                raise self._read_only() from error
            if code in _PASSING_TROUBLES:
                raise StorageError(f"{unusable}: {_PASSING_TROUBLES[code]}.") from error
            if code is None or code in _DAMAGE:
                raise self.damaged(error if code else "some of its text is garbled") from error
            raise SavlError(f"{unusable}: {error}.") from error
        except OSError as error:
            raise SavlError(f"{unusable}: {error.strerror}.") from error


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except FileNotFoundError:
        return 0
