"""The notes and ratings in a list of tags.

Each is saved again only if its cell has changed, so what was done to it in the console stays.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from savl.pipeline.logbook import Logbook
from savl.pipeline.sheets.precedence import KEY_LENGTH, row_key
from savl.pipeline.sheets.receipt import BETWEEN_NOTES, notes_in
from savl.pipeline.sheets.tag_list import TagRow
from savl.project.entries import Entry
from savl.project.events import Event, NoteChanged, Noted, Revised
from savl.project.history import History
from savl.project.notes import tied_id
from savl.project.sources import Clip


def noted_rows(clip: Clip, rows: list[TagRow], ids: dict[str, str]) -> dict[str, TagRow]:
    """By key, the rows that have notes. One that is repeated has the notes of all its copies."""
    noted: dict[str, TagRow] = {}
    for row in (row for row in rows if row.note):
        key = row_key(clip.id, ids.get(row.category), row.time, row.end, row.present)
        notes = [*(notes_in(noted[key].note) if key in noted else ()), row.note]
        noted[key] = replace(row, clip=clip, note=BETWEEN_NOTES.join(dict.fromkeys(notes)))
    return noted


class ListedNotes:
    def __init__(self, history: History, ids: dict[str, str]) -> None:
        self._history = history
        self._ids = ids
        self._latest = _latest(history, Noted)

    def saving(self, key: str, row: TagRow, tag: str | None = None) -> Iterator[Event]:
        """The events that give a row its note. They are undone with its `tag`, if that is new."""
        earlier = self._latest.get(key)
        if earlier and earlier.text == row.note:
            return
        id_ = fresh_id(self._history, key)
        if row.category:
            id_ = tied_id(id_, tag or key, self._ids[row.category] if row.present else "")
        step, operator = tag or id_, row.operator
        if earlier and earlier.id in self._history.notes:
            yield NoteChanged(step=step, operator=operator, note=earlier.id, text="")
        yield Noted(
            id=id_, step=step, operator=operator, source=row.clip.id, time=row.time, text=row.note
        )


def apply_ratings(
    logbook: Logbook, rows: Sequence[TagRow], analyse: Callable[[Iterable[Clip]], object]
) -> None:
    """Rate the entries that rows have made. A rating fixes an entry's times, so cuts come first."""
    recognised = {clip: logbook.add(clip).clip for clip in {r.clip for r in rows if r.rating}}
    rated = [replace(row, clip=recognised[row.clip]) for row in rows if row.rating and row.present]
    if rated:
        analyse(recognised.values())
        logbook.project.journal.amend(lambda history: list(_rating(logbook, history, rated)))


def fresh_id(history: History, key: str) -> str:
    """An id that begins with a row's key, and that no event has had."""
    return f"{key}-{len(history.journal)}"


def _rating(logbook: Logbook, history: History, rows: list[TagRow]) -> Iterator[Event]:
    latest = _latest(history, Revised)
    wanted: dict[tuple[str, Entry], tuple[str, TagRow]] = {}
    for row in rows:
        category, seconds = history.find(row.category), float(row.time)
        near = logbook.operator_log(row.clip.id, history).near((seconds, seconds))
        own = (each for _, _, each in near if each.category == category and each.holds(row.time))
        exact_first = sorted(own, key=lambda each: (each.start, each.end) != (row.time, row.end))
        for entry in exact_first[:1]:
            key = row_key(row.clip.id, category, row.time, row.end, "rating")
            wanted[row.clip.id, entry] = key, row
    for (source, was), (key, row) in wanted.items():
        given = latest[key].now if key in latest else None
        if row.rating not in (was.rating, given and given.rating):
            now, id_ = replace(was, rating=row.rating), fresh_id(history, key)
            yield Revised(
                id=id_, operator=row.operator, source=source, was=was, now=now, remote=True
            )


def _latest[Kind: Noted | Revised](history: History, kind: type[Kind]) -> dict[str, Kind]:
    """Of the events that stand, by the key of the row that made them."""
    events = (e for e in history.journal if isinstance(e, kind) and history.stands(e))
    return {event.id[:KEY_LENGTH]: event for event in events}
