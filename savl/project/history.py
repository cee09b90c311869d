"""What a journal amounts to, once undone events are left out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from savl.errors import SavlError
from savl.project import events
from savl.project.categories import Category, identity
from savl.project.events import Act, Event, Statement, Undoable
from savl.project.lessons import lessons
from savl.project.notes import Note


class History:
    """An unchanging view of a journal, which threads may share."""

    def __init__(self, journal: Sequence[Event] = ()) -> None:
        self.journal = tuple(journal)
        self.positions = {event.id: position for position, event in enumerate(journal)}
        self.categories: dict[str, Category] = {}
        self.stills: Path | None = None
        self.holds: dict[str, events.Held] = {}
        """The last word on each tag that was held, by the tag's id."""
        self.watched: dict[str, list[events.Watched]] = defaultdict(list)
        self.notes: dict[str, Note] = {}
        self.shifts: dict[str, Fraction] = {}
        self.reviewed: set[str] = set()
        self._acts: list[Act] = []
        self._undone_by: dict[str, str] = {}
        for event in reversed(journal):
            if isinstance(event, events.Undone) and event.id not in self._undone_by:
                self._undone_by[event.event] = event.id
        for event in journal:
            if event.id not in self._undone_by:
                self._apply(event)
        self.statements: list[Statement] = list(filter(self._has_subject, lessons(self._acts)))
        """Every surviving yes and no, in order."""

    @property
    def learnt(self) -> dict[str, Category]:
        return {id_: category for id_, category in self.categories.items() if not category.manual}

    def said_of(self, source: str) -> list[Statement]:
        return [said for said in self.statements if said.source == source]

    def acts_on(self, source: str) -> list[Act]:
        return [act for act in self._acts if act.source == source]

    def notes_on(self, source: str) -> list[Note]:
        notes = (note for note in self.notes.values() if note.source == source)
        return sorted(notes, key=lambda note: note.time)

    def came_before(self, earlier: str, later: str) -> bool:
        return self.positions[earlier] < self.positions[later]

    def find(self, name: str) -> str | None:
        """The id of the category with this name, however it is spaced or capitalised."""
        wanted = identity(name)
        return next((id_ for id_, c in self.categories.items() if identity(c.name) == wanted), None)

    def require(self, name: str) -> str:
        if found := self.find(name):
            return found
        known = ", ".join(category.name for category in self.categories.values()) or "none"
        raise SavlError(f"There is no category {name!r}. The project has: {known}.")

    def to_undo(self, operator: str) -> list[str]:
        """The ids of what the operator can undo, the latest last."""
        return [id_ for id_ in self._done_by(operator) if id_ not in self._undone_by]

    def to_redo(self, operator: str) -> dict[str, str]:
        """What the operator has undone since they last did anything new, the latest last.

        Each id leads to that of the event that undid it.
        """
        done = self._done_by(operator)
        undone = ((id_, self._undone_by[id_]) for id_ in done if id_ in self._undone_by)
        since = (pair for pair in undone if self.came_before(done[-1], pair[1]))
        return dict(sorted(since, key=lambda pair: self.positions[pair[1]]))

    def _done_by(self, operator: str) -> list[str]:
        return [
            event.id
            for event in self.journal
            if event.operator == operator
            and isinstance(event, Undoable)
            and self._has_subject(event)
        ]

    def _has_subject(self, event: Event) -> bool:
        """False of a yes or a no about a category that has since been removed."""
        category = event.category if isinstance(event, Statement) else None
        return category is None or category in self.categories

    def _apply(self, event: Event) -> None:
        match event:
            case events.CategoryAdded():
                self.categories[event.id] = event.details
            case events.CategoryChanged() if event.category in self.categories:
                self.categories[event.category] = event.details
            case events.CategoryRemoved():
                self.categories.pop(event.category, None)
            case events.StillsChosen():
                self.stills = event.folder
            case events.Held():
                self.holds[event.tag] = event
            case events.Watched():
                self.watched[event.source].append(event)
            case events.Noted():
                note = Note(event.id, event.source, event.time, event.text, event.operator)
                self.notes[note.id] = note
            case events.NoteChanged() if event.note in self.notes:
                if event.text:
                    self.notes[event.note] = replace(self.notes[event.note], text=event.text)
                else:
                    del self.notes[event.note]
            case events.Shifted():
                self.shifts[event.source] = event.offset
            case events.Reviewed(reviewed=True):
                self.reviewed.add(event.source)
            case events.Reviewed():
                self.reviewed.discard(event.source)
            case _ if isinstance(event, Act):
                self._acts.append(event)
