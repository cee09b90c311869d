"""The connection to a project's database."""

import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from savl.errors import SavlError, StorageError
from savl.files import made_once
from savl.media.content import Stamp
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
GARBLED = ValueError, TypeError, LookupError, ArithmeticError, AttributeError
"""What parsing a damaged value may raise."""

_PASSING_TROUBLES: dict[int | None, str] = {
    sqlite3.SQLITE_FULL: "its disk is full",
    sqlite3.SQLITE_IOERR: "its disk is full, failing or unplugged",
    sqlite3.SQLITE_BUSY: "another program is keeping it locked",
}
_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
_PAGES_AT_ONCE = 4096
_EMPTIED = f"{FILE_NAME} is empty or missing"
_TRUTH = {"events", "recogniser", "sources"}
_DERIVED = {"chunks", "examples", "exported", "found", "playheads", "stills", "unread"}


class DamagedError(SavlError):
    """Part of a database cannot be read."""


def make_database(folder: Path, recogniser: tuple[object, ...], traces: Sequence[str]) -> None:
    """Make a project's database, whole or not at all, unless another program gets there first.

    Args:
        recogniser: The one row of that table.
        traces: Patterns for files that show that the folder has had a database before.
    """
    with _explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with made_once(folder / FILE_NAME) as draft:
            if draft is None:
                return
            if any(any(folder.glob(trace)) for trace in (f"{FILE_NAME}-*", *traces)):
                raise _damaged(folder, _EMPTIED)
            with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
                _add_tables(connection)
                connection.execute("INSERT INTO recogniser VALUES (1, ?, ?, ?, ?)", recogniser)
                draft.write_bytes(connection.serialize())


class Database:
    """One connection that threads take turns on. A transaction is on the disk when it ends.

    One that cannot be written is opened all the same, and what is derived from it is not kept.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._file = folder.absolute() / FILE_NAME
        self._turn = threading.RLock()
        self._unwritable: str | None = None
        self._unshared: Stamp | None = None
        """Of a database that is read on the understanding that nobody writes to it."""
        self.repairs = 0
        """How often damage to derived rows has been met."""
        self.unreadable: DamagedError | None = None
        """Why some derived rows could not be read at all."""
        with ExitStack() as opened, self._explained():
            opened.enter_context(sole_computer(folder))
            self._check_before_writing()
            self._connection = opened.enter_context(closing(self._connect()))
            self._prepare()
            self._opened = opened.pop_all()

    def rows(self, query: str, *values: object) -> list[tuple[Any, ...]]:
        with self._turn, self._explained():
            try:
                return self._connection.execute(query, values).fetchall()
            finally:
                self._check_unchanged()

    def derived_rows(self, query: str, *values: object) -> list[tuple[Any, ...]]:
        """As `rows`, but none if they cannot be read, since the log can do without them."""
        try:
            return self.rows(query, *values)
        except DamagedError as error:
            self.unreadable = error
            return []

    def transaction(self) -> AbstractContextManager[sqlite3.Connection]:
        """One that is begun inside another is part of that."""
        return self._begun("IMMEDIATE")

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """Whatever is read inside this is of one moment."""
        return self._begun("DEFERRED")

    @contextmanager
    def repairing(self) -> Iterator[None]:
        """A transaction that clears damage away. If it fails, the damage is only met again."""
        self.repairs += 1
        with suppress(StorageError, DamagedError), self.transaction():
            yield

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

    def damaged(self, sign: object = _EMPTIED) -> DamagedError:
        return _damaged(self.folder, sign)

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

    @contextmanager
    def _begun(self, kind: str) -> Iterator[sqlite3.Connection]:
        with self._turn, self._explained():
            if self._connection.in_transaction:
                yield self._connection
                return
            with self._connection:
                # A reader's changes are to temporary tables, and it cannot take the writer's lock.
                self._connection.execute("BEGIN" if self._unwritable else f"BEGIN {kind}")
                yield self._connection

    def _check_before_writing(self) -> None:
        """A writer folds the log that a crash has left into the database, whatever that is."""
        if not _size(self._file):
            raise self.damaged()
        if _size(beside(self._file, "-wal")):
            with closing(for_reading(self._file)) as connection:
                self._tables(connection)

    def _check_unchanged(self) -> None:
        if self._unshared and Stamp.of(self._file) != self._unshared:
            raise StorageError(
                f"The project {self.folder} was changed while it was being read. Try again."
            )

    def _connect(self) -> sqlite3.Connection:
        if all(os.access(path, os.W_OK) for path in (self.folder, self._file)):
            try:
                return for_writing(self._file)
            except sqlite3.OperationalError as error:
                if code_of(error) == sqlite3.SQLITE_BUSY:
                    raise
                self._unwritable = _PASSING_TROUBLES.get(code_of(error), str(error))
        else:
            self._unwritable = "it is read-only"
        if not beside(self._file, "-wal").exists():
            self._unshared = Stamp.of(self._file)
        return for_reading(self._file)

    def _prepare(self) -> None:
        tables = self._tables(self._connection)
        if self._unwritable:
            shadow_derived_tables(self._connection)
            return
        keep_a_log(self._connection)  # A new one has none yet, nor has one restored from SQL.
        if not tables >= _DERIVED:
            _add_tables(self._connection)

    def _tables(self, connection: sqlite3.Connection) -> set[str]:
        """Those that it has. Anything but a project of this format is refused."""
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
        if not parts:
            raise self.damaged()
        if version < 1:
            raise self.damaged(f"{FILE_NAME} is not SAVL's")
        tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_schema")}
        if lost := _TRUTH - tables:
            raise self.damaged(f"its table {min(lost)} is missing")
        return tables

    def _read_only(self) -> SavlError:
        return SavlError(
            f"Nothing can be saved in the project {self.folder}: {self._unwritable}. "
            "It can still be exported, searched and backed up."
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        with _explained(self.folder):
            try:
                yield
            except sqlite3.OperationalError as error:
                if code_of(error) == sqlite3.SQLITE_READONLY and self._unwritable:
                    raise self._read_only() from error
                raise


def _add_tables(connection: sqlite3.Connection) -> None:
    """Those that it lacks."""
    schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
    connection.executescript(
        f"BEGIN IMMEDIATE; {schema} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;"
    )


def _damaged(folder: Path, sign: object) -> DamagedError:
    return DamagedError(f"The project {folder} is damaged ({sign}). Use a backup of it.")


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    unusable = f"The project {folder} cannot be used"
    try:
        yield
    except sqlite3.ProgrammingError, sqlite3.IntegrityError, SavlError:
        raise  # The first two are faults in this program, not circumstances.
    except sqlite3.DatabaseError as error:
        code = code_of(error)
        if code in _PASSING_TROUBLES:
            raise StorageError(f"{unusable}: {_PASSING_TROUBLES[code]}.") from error
        if code is None or code in _DAMAGE:
            raise _damaged(folder, error if code else "some of its text is garbled") from error
        raise SavlError(f"{unusable}: {error}.") from error
    except OSError as error:
        raise SavlError(f"{unusable}: {error.strerror}.") from error


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except FileNotFoundError:
        return 0
