"""What a journal amounts to, once undone events are left out."""

from collections.abc import Mapping, Sequence, Set
from copy import copy
from fractions import Fraction
from pathlib import Path
from typing import Self

from savl.errors import SavlError
from savl.project.categories import Category, identity, likeness
from savl.project.digest import Digest, Heirloom, Order, Viewing
from savl.project.events import Event, ExampleWeighed, Statement, Undone
from savl.project.lessons import Lesson
from savl.project.marks import Mark
from savl.project.notes import Note
from savl.project.shelves import Shelves
from savl.project.taxonomy import Taxonomy

_CHECKPOINTS = 4
_EVENTS_BETWEEN_CHECKPOINTS = 64


class History:
    """An unchanging view of a journal, which threads may share.

    It is extended by reading only what is new, and after an undo only what follows a checkpoint.
    Whatever that leaves alone is the same object in both, so followers can tell what changed.
    """

    tree: Taxonomy
    teaching: int
    """A hash of which events stand, of those that may teach."""
    stills: Path | None
    notes: Mapping[str, Note]
    shifts: Mapping[str, Fraction]
    reviewed: Set[str]
    void: Set[str]
    """Edits of categories that cannot be made, because of what has been undone before them."""
    # These are by source, and each is in the journal's order.
    marks: Shelves[str, Order, Mark]
    lessons: Shelves[str, str, Lesson]
    viewings: Shelves[str, int, Viewing]
    weights: Shelves[str, Fraction, ExampleWeighed]
    inherited: Shelves[str, int, Heirloom]

    def __init__(self, journal: Sequence[Event] = ()) -> None:
        self.journal: tuple[Event, ...] = ()
        self.positions: dict[str, int] = {}
        """Of each event, and of the first event of each step, by id."""
        self._undos: tuple[Undone, ...] = ()
        self._undone: set[str] = set()
        self._digest = Digest()
        self._checkpoints: list[Digest] = []
        self._read(journal)

    def extended(self, events: Sequence[Event]) -> Self:
        """The history that these further events would make."""
        later = copy(self)
        later._read(events)
        return later

    @property
    def categories(self) -> Mapping[str, Category]:
        return self.tree.categories

    @property
    def learnt(self) -> Mapping[str, Category]:
        return self.tree.learnt

    @property
    def statements(self) -> list[Statement]:
        """Every surviving yes and no, in order."""
        lessons = (each for source in self.lessons for each in self.lessons[source].values())
        return [
            lesson.said
            for lesson in sorted(lessons, key=lambda lesson: lesson.position)
            if lesson.category is None or self.tree.resolve(lesson.category)
        ]

    def stands(self, event: Event) -> bool:
        """Whether an event of the journal has not been undone."""
        return event.id not in self._undone and event.step not in self._undone

    def agrees_on(self, source: str, other: Self) -> bool:
        """Whether it is plain at a glance that nothing has been said of a source in between."""
        return (
            self.marks[source] is other.marks[source]
            and self.lessons[source] is other.lessons[source]
            and self.viewings[source] is other.viewings[source]
            and self.weights[source] is other.weights[source]
            and self.inherited[source] is other.inherited[source]
        )

    def tags_of(self, category: str) -> int:
        """How many tags teach a category or any of its descendants."""
        return sum(self._digest.lessons.tags[id_] for id_ in self.tree.counting_for(category))

    def notes_on(self, source: str) -> list[Note]:
        notes = (note for note in self.notes.values() if note.source == source)
        return sorted(notes, key=lambda note: note.time)

    def find(self, name: str) -> str | None:
        """The id of the category with this name, or failing that with one that reads the same."""
        for form in identity, likeness:
            wanted = form(name)
            for id_, category in self.categories.items():
                if form(category.name) == wanted:
                    return id_
        return None

    def require(self, name: str) -> str:
        if found := self.find(name):
            return found
        known = ", ".join(category.name for category in self.categories.values()) or "none"
        raise SavlError(f"There is no category {name!r}. The project has: {known}.")

    def current(self, id_: str) -> str:
        """The category that an id stands for now, which after a merge is the merged one."""
        if found := self.tree.resolve(id_):
            return found
        raise SavlError("That category no longer exists.")

    def to_undo(self, operator: str) -> list[str]:
        """The ids of the steps that the operator can undo, the latest last."""
        done = self._digest.done[operator]
        gone = {id_ for id_ in set(done.values()) if id_ and not self.tree.resolve(id_)}
        return [step for step, id_ in done.items() if id_ not in gone] if gone else list(done)

    def to_redo(self, operator: str) -> Mapping[str, str]:
        """What the operator has undone since they last did anything new, the latest last.

        Each id leads to that of the event that undid it.
        """
        return self._digest.undone[operator]

    def _read(self, events: Sequence[Event]) -> None:
        first_new = len(self.journal)
        self.journal, self.positions = (*self.journal, *events), self.positions.copy()
        for position, event in enumerate(events, first_new):
            self.positions[event.id] = position
            self.positions.setdefault(event.step_id, position)
        digest = self._resume_from(self._take_in_undos(events, first_new))
        for event in self.journal[digest.length :]:
            digest.read(self.journal, self.positions, self.stands(event))
        self._digest, self.tree, self.void = digest, digest.tree, digest.void
        self.stills, self.notes, self.shifts = digest.stills, digest.notes, digest.shifts
        self.reviewed, self.lessons = digest.reviewed, digest.lessons.by_source
        self.marks, self.viewings, self.weights = digest.marks, digest.viewings, digest.weights
        self.inherited, self.teaching = digest.inherited, digest.teaching

    def _take_in_undos(self, events: Sequence[Event], first_new: int) -> int:
        """Returns the position of the first event whose effect may have changed."""
        if not (undos := [event for event in events if isinstance(event, Undone)]):
            return first_new
        before, self._undone, self._undos = self._undone, set(), (*self._undos, *undos)
        for undo in reversed(self._undos):
            if undo.id not in self._undone:
                self._undone.add(undo.event)
        return min([first_new, *(self.positions.get(i, first_new) for i in before ^ self._undone)])

    def _resume_from(self, position: int) -> Digest:
        """A copy of the latest digest that has read no further than `position`."""
        kept = [each for each in self._checkpoints if each.length <= position]
        last = kept[-1] if kept else Digest()
        if self._digest.length <= position:
            if not kept or self._digest.length - last.length >= _EVENTS_BETWEEN_CHECKPOINTS:
                kept.append(self._digest)
            last = self._digest
        self._checkpoints = kept[-_CHECKPOINTS:]
        return last.copy()
