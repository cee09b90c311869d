"""The append-only journal of events."""

import sqlite3
import threading
from collections.abc import Callable, Sequence

from savl.errors import SavlError
from savl.project.database import Database
from savl.project.events import EVENT, SETTING_UP, Event, Undone, Watched
from savl.project.history import History
from savl.project.start_timecodes import TimecodeChange, timecode_changes


class Journal:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._reading = threading.Lock()
        self._history = History()

    def append(self, *events: Event) -> int:
        """Save all the events or none, and return how many were not there already."""
        with self._database.transaction() as connection:
            return _insert(connection, _rows(events))

    def amend(self, decide: Callable[[History], Sequence[Event]]) -> Sequence[Event]:
        """Save and return the events that `decide` makes of the journal as it stands.

        It is asked again if what others have written meanwhile could bear on its answer. Logging
        by itself does not, or a large import would never finish beside a console.
        """
        while events := decide(history := self.history()):
            rows = _rows(events)
            with self._database.transaction() as connection:
                if not _conflicts(events, history, self._events_after(len(history.journal))):
                    _insert(connection, rows)
                    for change in timecode_changes(events, history.journal, history.positions):
                        _set_timecode(connection, change)
                    break
        return events

    def history(self) -> History:
        """The journal as it stands, including what other processes have added."""
        with self._reading:
            if arrivals := self._events_after(len(self._history.journal)):
                self._history = self._history.extended(arrivals)
            return self._history

    def _events_after(self, position: int) -> list[Event]:
        query = "SELECT position, body FROM events WHERE position > ? ORDER BY position"
        rows = self._database.rows(query, position)
        if rows and rows[-1][0] != position + len(rows):
            raise self._database.damaged("events are missing from its journal")
        with self._database.understanding():
            return [EVENT.validate_json(body) for _, body in rows]


def _conflicts(events: Sequence[Event], history: History, arrivals: Sequence[Event]) -> bool:
    """Whether events that were made of a history could be wrong now that others have followed."""
    if all(isinstance(arrival, Watched) for arrival in arrivals):
        return False
    if any(isinstance(event, Undone) for event in events):
        return True
    taken = {id_ for arrival in arrivals for id_ in (arrival.id, arrival.step_id)} - {SETTING_UP}
    if any(event.id in taken or event.step_id in taken for event in events):
        return True
    return history.extended(arrivals).tree != history.tree


def _set_timecode(connection: sqlite3.Connection, change: TimecodeChange) -> None:
    statement = "UPDATE sources SET timecode = ? WHERE id = ? AND timecode IS ?"
    if not connection.execute(statement, (change.now, change.source, change.was)).rowcount:
        raise SavlError("That source’s start timecode has been changed since.")


def _rows(events: Sequence[Event]) -> list[tuple[str, str]]:
    return [(event.id, event.model_dump_json()) for event in events]


def _insert(connection: sqlite3.Connection, rows: Sequence[tuple[str, str]]) -> int:
    statement = "INSERT INTO events (id, body) VALUES (?, ?) ON CONFLICT (id) DO NOTHING"
    return max(connection.executemany(statement, rows).rowcount, 0)
