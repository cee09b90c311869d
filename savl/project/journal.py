"""The append-only journal of events."""

import threading

from savl.project.database import Database
from savl.project.events import EVENT, Event
from savl.project.history import History


class Journal:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._reading = threading.Lock()
        self._history = History()
        self._last_position = 0

    def append(self, *events: Event) -> int:
        """Save all the events or none, and return how many were not there already."""
        rows = [(event.id, event.model_dump_json()) for event in events]
        with self._database.transaction() as connection:
            statement = "INSERT OR IGNORE INTO events (id, body) VALUES (?, ?)"
            return max(connection.executemany(statement, rows).rowcount, 0)

    def history(self) -> History:
        """The journal as it stands, including what other processes have added."""
        with self._reading:
            query = "SELECT position, body FROM events WHERE position > ? ORDER BY position"
            if rows := self._database.rows(query, self._last_position):
                with self._database.understanding():
                    arrivals = [EVENT.validate_json(body) for _, body in rows]
                self._history = History([*self._history.journal, *arrivals])
                self._last_position = rows[-1][0]
            return self._history
