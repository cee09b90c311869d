"""A session's view as JSON, reduced to what one page has not been sent yet."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count
from typing import Any

from savl.errors import legible
from savl.media.timecode import Clock
from savl.pipeline.edits.shifting import write_offset
from savl.pipeline.sessions.monitor import View
from savl.pipeline.sessions.session import Session
from savl.project.entries import Entry
from savl.project.notes import Note, owners
from savl.ui.fields import exact

type _Identity = tuple[object, ...]


def _spans(spans: list[tuple[Fraction, Fraction]]) -> list[list[str]]:
    return [[exact(start), exact(end)] for start, end in spans]


_PARTS: dict[str, Callable[[Any], object]] = {
    "categories": list,
    "cuts": lambda cuts: [exact(cut) for cut in cuts],
    "analysed": _spans,
    "duration": exact,
    "feed": lambda feed: feed,
    "learning": bool,
    "task": lambda task: task and replace(task, name=legible(task.name)),
    "problems": list,
    "reviewed": list,
    "feeds": list,
}
"""The parts of a view that are sent whole when they change, and how each is written."""


class ViewChanges:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._subject: tuple[str, Clock] | None = None
        self._sent: View | None = None
        self._log = LogChanges()
        self.seconds_worked = 0.0
        """The processor time that the last changes took to find."""

    def of(self, source: str) -> dict[str, object]:
        """What has changed since the last call. With `fresh`, the page drops its log first."""
        started = time.thread_time()
        view, clip = self._session.view(source), self._session.clips[source]
        clock = clip.clock
        if (source, clock) != self._subject:
            self._subject, self._sent, self._log = (source, clock), None, LogChanges()
        writers = _PARTS | {"gaps": lambda gaps: [_times(gap[0], gap[1], clock) for gap in gaps]}
        changes = {
            "source": source,
            "fresh": self._sent is None,
            "log": self._log.of(view.log, clock, view.notes),
            "timecode": clip.timecode,
            "shift": write_offset(view.shift, clock) if view.shift else None,
            "parts": {
                name: write(getattr(view, name))
                for name, write in writers.items()
                if self._sent is None or getattr(view, name) != getattr(self._sent, name)
            },
        }
        self._sent, self.seconds_worked = view, time.thread_time() - started
        return changes


class LogChanges:
    """Numbers each entry, so that it is written out once however often the log is re-scored."""

    def __init__(self) -> None:
        self._numbers = count()
        self._sent: dict[_Identity, tuple[int, int]] = {}
        """Each entry's number, and its confidence as a percentage."""
        self._last: tuple[list[Entry], Sequence[Note]] = [], ()

    def of(
        self, log: list[Entry], clock: Clock, notes: Sequence[Note] = ()
    ) -> dict[str, list[Any]]:
        last, self._last = self._last, (log, notes)
        if log is last[0] and notes == last[1]:
            return {"added": [], "rescored": [], "removed": []}
        before, self._sent = self._sent, {}
        added, rescored = [], []
        about = {note: entry.category for note, entry in owners(notes, log).items()}
        lines = [(entry, "", "") for entry in log]
        lines += [(n.as_entry(clock.rate), n.text, about.get(n.id, "")) for n in notes]
        for entry, note, subject in lines:
            identity, percent = (*_identity(entry, note), subject), entry.percent
            if identity in before:
                number, previous = before.pop(identity)
                if percent != previous:
                    rescored.append((number, percent))
            else:
                number = next(self._numbers)
                added.append(_row(number, entry, note, clock) | {"about": subject})
            self._sent[identity] = number, percent
        removed = [number for number, _ in before.values()]
        return {"added": added, "rescored": rescored, "removed": removed}


def _identity(entry: Entry, note: str) -> _Identity:
    # Integers hash far faster than fractions do.
    span = entry.start.as_integer_ratio(), entry.end.as_integer_ratio()
    return entry.category, entry.origin, span, entry.given_id, entry.rating, entry.operator, note


def _times(start: Fraction, end: Fraction, clock: Clock) -> dict[str, str]:
    return {
        "start": exact(start),
        "end": exact(end),
        "timecode": clock.timecode(start),
        "endTimecode": clock.timecode(end),
    }


def _row(number: int, entry: Entry, note: str, clock: Clock) -> dict[str, object]:
    return {
        "number": number,
        "id": entry.id,
        "category": entry.category,
        "origin": "note" if note else entry.origin,
        "percent": entry.percent,
        **_times(entry.start, entry.end, clock),
        "rating": entry.rating,
        "operator": entry.operator,
        "note": note,
    }
