"""The connection to a project's database."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from savl.errors import SavlError

FILE_NAME = "project.sqlite"
FORMAT_VERSION = 1
_BUSY_SECONDS = 30


class Database:
    """One connection that threads take turns on. A transaction is on the disk when it ends."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._turn = threading.RLock()
        with self._explained():
            folder.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(
                folder / FILE_NAME, _BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
        try:
            self._prepare()
        except SavlError:
            self.close()
            raise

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
        """Explain a stored event or setting that this release cannot parse."""
        try:
            yield
        except ValidationError as error:
            raise SavlError(
                f"The project {self.folder} was changed by a newer SAVL, or is damaged."
            ) from error

    def close(self) -> None:
        with self._turn:
            self._connection.close()

    def _prepare(self) -> None:
        [(version,)] = self.rows("PRAGMA user_version")
        if version > FORMAT_VERSION:
            raise SavlError(
                f"The project {self.folder} was made by a newer SAVL. Upgrade to open it."
            )
        self.rows("PRAGMA synchronous = FULL")
        self.rows("PRAGMA foreign_keys = ON")
        if version == 0:
            self.rows("PRAGMA journal_mode = WAL")
            schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
            with self._explained():
                self._connection.executescript(
                    f"BEGIN IMMEDIATE; {schema} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;"
                )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
            raise  # These are faults in this program, not circumstances.
        except (sqlite3.DatabaseError, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise SavlError(f"The project {self.folder} cannot be used: {cause}.") from error
