"""A session's view as JSON, reduced to what one page has not been sent yet."""

import time
from collections.abc import Callable
from itertools import count
from typing import Any, TypeAlias

from savl.media.timecode import Clock
from savl.pipeline.session import Session, View
from savl.project.entries import Entry
from savl.ui.fields import exact

_Identity: TypeAlias = tuple[str, str, tuple[int, int], tuple[int, int]]
_PERCENT = 100

_PARTS: dict[str, Callable[[Any], object]] = {
    "categories": list,
    "cuts": lambda cuts: [exact(cut) for cut in cuts],
    "analysed": lambda spans: [[exact(start), exact(end)] for start, end in spans],
    "learning": bool,
    "task": lambda task: task,
    "problems": list,
    "undoable": bool,
    "redoable": bool,
}
"""The parts of a view that are sent whole when they change, and how each is written."""


class ViewChanges:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._source: str | None = None
        self._sent: View | None = None
        self._log = LogChanges()
        self.seconds_worked = 0.0
        """The processor time that the last changes took to find."""

    def of(self, source: str) -> dict[str, object]:
        """What has changed since the last call. With `fresh`, the page drops its log first."""
        started = time.thread_time()
        view = self._session.view(source)
        if source != self._source:
            self._source, self._sent, self._log = source, None, LogChanges()
        changes = {
            "source": source,
            "fresh": self._sent is None,
            "log": self._log.of(view.log, self._session.clips[source].clock),
            "parts": {
                name: write(getattr(view, name))
                for name, write in _PARTS.items()
                if self._sent is None or getattr(view, name) != getattr(self._sent, name)
            },
        }
        self._sent, self.seconds_worked = view, time.thread_time() - started
        return changes


class LogChanges:
    """Numbers each entry, so that it is written out once however often the log is re-scored."""

    def __init__(self) -> None:
        self._ids = count()
        self._sent: dict[_Identity, tuple[int, int]] = {}
        """Each entry's number, and its confidence as a percentage."""

    def of(self, log: list[Entry], clock: Clock) -> dict[str, list[Any]]:
        before, self._sent = self._sent, {}
        added, rescored = [], []
        for entry in log:
            identity, percent = _identity(entry), round(entry.confidence * _PERCENT)
            if identity in before:
                id_, previous = before.pop(identity)
                if percent != previous:
                    rescored.append((id_, percent))
            else:
                id_ = next(self._ids)
                added.append(_row(id_, entry, percent, clock))
            self._sent[identity] = id_, percent
        removed = [id_ for id_, _ in before.values()]
        return {"added": added, "rescored": rescored, "removed": removed}


def _identity(entry: Entry) -> _Identity:
    # Integers hash far faster than fractions do.
    start, end = entry.start.as_integer_ratio(), entry.end.as_integer_ratio()
    return entry.category, entry.origin, start, end


def _row(id_: int, entry: Entry, percent: int, clock: Clock) -> dict[str, object]:
    return {
        "id": id_,
        "category": entry.category,
        "origin": entry.origin,
        "percent": percent,
        "start": exact(entry.start),
        "end": exact(entry.end),
        "timecode": clock.timecode(entry.start),
    }
