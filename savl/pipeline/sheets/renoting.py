"""The changes to a source's notes that an edited cell of notes comes to."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from operator import attrgetter

from savl.pipeline.sheets.correction import Correction, Verdict, times_of
from savl.pipeline.sheets.receipt import BETWEEN_NOTES, digest, notes_in
from savl.project.entries import Entry, Origin
from savl.project.events import Event, NoteChanged, Noted
from savl.project.history import History
from savl.project.notes import Note, owners, tied_id

_TIME = attrgetter("time")


class Notebook:
    """What is typed on a row is tied to that row's entry, and shows on no other.

    It follows its own changes, since a note about a moment shows on every entry that covers it.
    """

    def __init__(self, history: History, source: str, log: list[Entry]) -> None:
        self._source = source
        notes = history.notes_on(source)
        self._notes = {note.id: note for note in notes}
        self._moments = [note for note in notes if not note.is_tied]
        self._entries = {entry.id: entry for entry in log if entry.origin != Origin.SUGGESTION}
        self._tied: dict[str, list[str]] = defaultdict(list)
        for note, entry in owners(notes, log).items():
            self._tied[entry.id].append(note)
        changes = (event for event in history.journal if isinstance(event, NoteChanged))
        self._last_changes = {change.note: change.id for change in changes}

    def follow(self, was: Entry, now: Entry | None) -> None:
        """Take in an entry's edit or deletion."""
        self._entries.pop(was.id, None)
        self._entries |= {now.id: now} if now else {}

    def rewrite(
        self, row: Correction, entry: Entry | None, author: str, ids: Iterator[str]
    ) -> Iterator[Event]:
        """Take out what the cell has lost, and put in what it has gained.

        Notes that were made since the export stay, unless an earlier version of the row made them.

        Args:
            entry: The row's, unless it is a note by itself or a gap.
            author: How the ids of the events of every version of this row begin.
        """
        parts, exported = row.edits.notes or (), row.receipt.notes if row.receipt else ()
        standing = {id_: notes_in(self._notes[id_].text) for id_ in self._on_row(row, entry)}
        present = {part for each in standing.values() for part in each}
        gained = [part for part in parts if part not in present and digest(part) not in exported]
        for id_, had in standing.items():
            is_own = row.id and self._last_changes.get(id_, id_).startswith(author)
            kept = [p for p in had if p in parts or not (is_own or digest(p) in exported)]
            if kept != had or (gained and id_ == row.id):
                yield from self._reword(id_, BETWEEN_NOTES.join([*kept, *gained]), entry, ids)
                gained = []
        for part in gained:
            yield self._make(times_of(row)[0], part, entry, ids)

    def is_moved(self, row: Correction) -> bool:
        """Whether this is the row of a note outside every entry, now elsewhere or deleted."""
        gone = row.edits.start is not None or row.edits.verdict == Verdict.DELETED
        return gone and row.id in self._notes

    def move(self, row: Correction, ids: Iterator[str]) -> Iterator[Event]:
        parts = notes_in(self._notes[row.id].text) if row.edits.notes is None else row.edits.notes
        yield self._change(row.id, "", ids)
        if parts and row.edits.verdict != Verdict.DELETED:
            yield self._make(times_of(row)[0], BETWEEN_NOTES.join(parts), None, ids)

    def _on_row(self, row: Correction, entry: Entry | None) -> list[str]:
        if row.id in self._notes:
            return [row.id]
        span = (row.receipt.start, row.receipt.end) if row.receipt else times_of(row)
        moments = [note.id for note in [*self._during(*span), *self._during(*times_of(row))]]
        return moments + (self._tied[entry.id] if entry else [])

    def _during(self, start: Fraction, end: Fraction) -> list[Note]:
        first, last = (bisect_left(self._moments, time, key=_TIME) for time in (start, end))
        return self._moments[first:last]

    def _reword(
        self, id_: str, text: str, entry: Entry | None, ids: Iterator[str]
    ) -> Iterator[Event]:
        """Other entries that show the note each keep a copy of it as it was."""
        note, others = self._notes[id_], []
        if entry and not note.is_tied:
            others = [e for e in self._entries.values() if e.id != entry.id and e.holds(note.time)]
        yield self._change(id_, "" if others else text, ids)
        for other in others:
            yield self._make(note.time, note.text, other, ids)
        if others and text:
            yield self._make(note.time, text, entry, ids)

    def _change(self, note: str, text: str, ids: Iterator[str]) -> NoteChanged:
        self._notes[note] = replace(self._notes[note], text=text)
        return NoteChanged(id=next(ids), note=note, text=text)

    def _make(self, time: Fraction, text: str, entry: Entry | None, ids: Iterator[str]) -> Noted:
        id_ = tied_id(next(ids), entry.id, entry.category) if entry else next(ids)
        self._notes[id_] = note = Note(id_, self._source, time, text)
        if entry:
            self._tied[entry.id].append(id_)
        else:
            insort(self._moments, note, key=_TIME)
        return Noted(id=id_, source=self._source, time=time, text=text)
