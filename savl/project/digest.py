"""The running result of reading a journal from its start, one event at a time."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Self

from savl.project import events
from savl.project.events import Act, CategoryEdit, Event, Statement, Undoable
from savl.project.lessons import Lessons
from savl.project.marks import Mark, Yes, marks_of
from savl.project.notes import Note
from savl.project.shelves import Shelves
from savl.project.start_timecodes import timecode_change
from savl.project.taxonomy import Taxonomy

type Order = tuple[int, int]
"""The position of an event in the journal, and of one of its marks among the others."""
_Aside = events.Noted | events.NoteChanged | events.Shifted | events.Reviewed | events.Undone
"""What never bears on the model. An undo does so only through the event that it strikes out."""


@dataclass(frozen=True, slots=True)
class Viewing:
    watched: events.Watched
    known: frozenset[str]
    """The categories that the operator was looking for."""


@dataclass(frozen=True, slots=True)
class Heirloom:
    frame: events.Inherited
    known: frozenset[str]


class Digest:
    """A copy costs little, and reading on in it leaves the original as it was."""

    def __init__(self) -> None:
        self.length = 0
        self.teaching = 0
        self.tree = Taxonomy()
        self.stills: Path | None = None
        self.notes: dict[str, Note] = {}
        self.shifts: dict[str, Fraction] = {}
        self.reviewed: set[str] = set()
        self.void: frozenset[str] = frozenset()
        self.lessons = Lessons()
        # These are by source.
        self.marks: Shelves[str, Order, Mark] = Shelves()
        self.viewings: Shelves[str, int, Viewing] = Shelves()
        self.weights: Shelves[str, Fraction, events.ExampleWeighed] = Shelves()
        self.inherited: Shelves[str, int, Heirloom] = Shelves()
        # These are by operator, and then by step.
        self.done: Shelves[str, str, str | None] = Shelves()
        """With the category that it says yes or no to, if it does."""
        self.undone: Shelves[str, str, str] = Shelves()
        """With the event that undid it. Doing anything new empties it."""

    def copy(self) -> Self:
        twin = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, dict | set | Shelves | Lessons):
                setattr(twin, name, value.copy())
        return twin

    def read(self, journal: tuple[Event, ...], positions: Mapping[str, int], stands: bool) -> None:
        """Take in the journal's next event, which `stands` unless it has been undone."""
        event = journal[self.length]
        if isinstance(event, Undoable) and event.step != events.SETTING_UP:
            self._note_step(event, stands)
        if stands and not isinstance(event, _Aside):
            self.teaching = hash((self.teaching, self.length))
        if not stands:
            if isinstance(event, events.CategoryAdded) and event.split_from:
                self.tree = self.tree.standing_in(event.id, event.split_from)
        elif isinstance(event, events.Undone):
            if event.event in positions and isinstance(journal[positions[event.event]], Undoable):
                self.undone.edit(event.operator)[event.event] = event.id
        elif isinstance(event, events.Held):
            if event.tag in positions:
                self._hold(event, journal[positions[event.tag]], positions[event.tag])
        else:
            self._apply(event)
        self.length += 1

    def _note_step(self, event: Undoable, stands: bool) -> None:
        if self.undone[event.operator]:
            self.undone.edit(event.operator).clear()
        if stands:
            subject = event.category if isinstance(event, Statement) else None
            self.done.edit(event.operator).setdefault(event.step_id, subject)

    def _hold(self, hold: events.Held, tag: Event, position: int) -> None:
        if isinstance(tag, events.Tagged):
            self.lessons.hold(tag.source, hold)
            if isinstance(mark := self.marks[tag.source].get((position, 0)), Yes):
                self.marks.edit(tag.source)[position, 0] = replace(mark, hold=hold)

    def _apply(self, event: Event) -> None:
        match event:
            case _ if isinstance(event, Act):
                self.lessons.take_in(event, self.length, self.tree)
                for number, mark in enumerate(marks_of(event, self.tree)):
                    self.marks.edit(event.source)[self.length, number] = mark
            case events.Watched():
                known = self.tree.ids if event.about is None else frozenset(event.about)
                self.viewings.edit(event.source)[self.length] = Viewing(event, known)
            case _ if isinstance(event, CategoryEdit):
                if tree := self.tree.after(event):
                    self.tree = tree
                else:
                    self.void |= {event.id}
            case events.ExampleWeighed():
                self.weights.edit(event.source)[event.time] = event
            case events.Inherited():
                self.lessons.inherit(event, self.length, self.tree)
                known = self.tree.ids - {*event.unheard_of} if event.unheard_of else self.tree.ids
                self.inherited.edit(event.source)[self.length] = Heirloom(event, known)
            case events.StillsChosen():
                self.stills = event.folder
            case events.Noted():
                note = Note(event.id, event.source, event.time, event.text, event.operator)
                self.notes[note.id] = note
            case events.NoteChanged() if event.note in self.notes:
                if event.text:
                    self.notes[event.note] = replace(self.notes[event.note], text=event.text)
                else:
                    del self.notes[event.note]
            case events.Shifted() if not timecode_change(event):
                self.shifts[event.source] = event.offset
            case events.Reviewed(reviewed=True):
                self.reviewed.add(event.source)
            case events.Reviewed():
                self.reviewed.discard(event.source)
