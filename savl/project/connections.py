"""The ways in which SQLite is opened. docs/durability.md gives the reasons for them."""

import os
import sqlite3
from pathlib import Path
from urllib.parse import quote

_BUSY_SECONDS = 30
_PRIMARY_CODE = 0xFF
_WITHOUT_LOCKS = "win32-none" if os.name == "nt" else "unix-none"
_COPIED = ("sources", "playheads", "examples", "stills", "unread", "found", "exported")
"""The tables that bringing a log up to date writes to, but for `chunks`, which may be vast."""
_CHUNKS_OVERLAID = """
CREATE TEMP TABLE changed_chunks AS SELECT * FROM main.chunks WHERE false;
CREATE UNIQUE INDEX temp.changed_chunks_by_key ON changed_chunks (source, number);
CREATE TEMP TABLE hidden_chunks (source, number, PRIMARY KEY (source, number));
CREATE TEMP VIEW chunks AS
    SELECT * FROM changed_chunks UNION ALL
    SELECT * FROM main.chunks WHERE (source, number) NOT IN hidden_chunks;
CREATE TEMP TRIGGER chunk_inserted INSTEAD OF INSERT ON chunks BEGIN
    INSERT OR IGNORE INTO hidden_chunks VALUES (new.source, new.number);
    INSERT OR REPLACE INTO changed_chunks VALUES (
        new.source, new.number, new.fingerprint, new.every,
        new.read_until, new.cuts, new.times, new.vectors
    );
END;
CREATE TEMP TRIGGER chunk_updated INSTEAD OF UPDATE ON chunks BEGIN
    INSERT INTO chunks VALUES (
        new.source, new.number, new.fingerprint, new.every,
        new.read_until, new.cuts, new.times, new.vectors
    );
END;
CREATE TEMP TRIGGER chunk_deleted INSTEAD OF DELETE ON chunks BEGIN
    INSERT OR IGNORE INTO hidden_chunks VALUES (old.source, old.number);
    DELETE FROM changed_chunks WHERE (source, number) = (old.source, old.number);
END;
"""


def beside(file: Path, suffix: str) -> Path:
    return file.with_name(file.name + suffix)


def for_writing(file: Path) -> sqlite3.Connection:
    """A commit returns only once it would outlast a power cut."""
    return _connect(file, "mode=rwc", "synchronous = FULL", "fullfsync = ON", "foreign_keys = ON")


def for_reading(file: Path) -> sqlite3.Connection:
    """It needs no room on the disk, and changes neither the database nor its log."""
    if not beside(file, "-wal").exists():
        return _connect(file, "immutable=1")
    try:
        return _connect(file, "mode=ro")
    except sqlite3.OperationalError as error:
        if code_of(error) == sqlite3.SQLITE_BUSY:
            raise
        # The log's index cannot be made, so nobody else is using the log. It is indexed in memory.
        return _connect(file, f"mode=ro&vfs={_WITHOUT_LOCKS}", "locking_mode = EXCLUSIVE")


def keep_a_log(connection: sqlite3.Connection) -> None:
    """Turn to write-ahead mode. That does not wait for its turn, as a transaction does."""
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            if code_of(error) != sqlite3.SQLITE_BUSY:
                raise
            connection.executescript("BEGIN EXCLUSIVE; ROLLBACK;")
        else:
            return


def shadow_derived_tables(connection: sqlite3.Connection) -> None:
    """Let a reader learn and score, in temporary copies that take the names of the tables."""
    query = "SELECT sql FROM sqlite_schema WHERE tbl_name = ? AND sql NOT NULL ORDER BY type DESC"
    connection.execute("BEGIN")
    for table in _COPIED:
        for (statement,) in connection.execute(query, [table]).fetchall():
            connection.execute(statement.replace("CREATE TABLE", "CREATE TEMP TABLE", 1))
        connection.execute(f"INSERT INTO temp.{table} SELECT * FROM main.{table} ORDER BY rowid")
    connection.execute("COMMIT")
    connection.executescript(_CHUNKS_OVERLAID)


def code_of(error: sqlite3.Error) -> int | None:
    """None if it is Python's own complaint, that what SQLite gave it as text is not."""
    code: int | None = getattr(error, "sqlite_errorcode", None)
    return code and code & _PRIMARY_CODE


def _connect(file: Path, options: str, *pragmas: str) -> sqlite3.Connection:
    uri = f"file:{quote(os.fsencode(file), safe='')}?{options}"
    connection = sqlite3.connect(
        uri, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )
    try:
        # The last is there to read the file, which SQLite would otherwise put off.
        for pragma in ("trusted_schema = OFF", *pragmas, "user_version"):
            connection.execute(f"PRAGMA {pragma}")
    except sqlite3.Error:
        connection.close()
        raise
    return connection
