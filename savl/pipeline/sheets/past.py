"""All that a source's log may have said, at whatever time it was exported."""

from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import product

from savl.errors import SavlError
from savl.media.timecode import Clock
from savl.pipeline.logbook import Logbook
from savl.pipeline.sheets.receipt import notes_in
from savl.project.categories import identity
from savl.project.entries import Entry, Origin
from savl.project.events import (
    CategoriesMerged,
    CategoryAdded,
    CategoryChanged,
    Event,
    ExamplesMoved,
    NoteChanged,
    Noted,
    Revised,
    Shifted,
    Tagged,
)
from savl.project.notes import Note, owners
from savl.project.sources import Clip


class Past:
    """The journal has all of it but the recogniser's entries that nobody touched."""

    def __init__(self, logbook: Logbook, clip: Clip) -> None:
        self.clip, self._history = clip, logbook.history()
        self._notes = self._history.notes_on(clip.id)
        alone = (note.as_entry(clip.info.rate) for note in self._notes)
        entries = logbook.log(clip.id)
        self._owners = owners(self._notes, entries)
        log = [*entries, *clip.gap_entries, *alone]
        self.now = {entry.id: entry for entry in log}
        self._versions: dict[str, list[Entry]] = defaultdict(list)
        self._names: dict[str, set[str]] = defaultdict(set)
        self._wordings: dict[str, tuple[Note, set[str]]] = {}
        self._shifts = [self._history.shifts.get(clip.id, Fraction(0)), Fraction(0)]
        for event in self._history.journal:
            self._read(event)

    @cached_property
    def clocks(self) -> list[Clock]:
        """Today's comes first. Older exports had a label for each frame, or no start timecode."""
        rate, clocks = self.clip.info.rate, list[Clock]()
        info, probed = self.clip.info, self.clip.probed
        starts = info.start_timecode, probed.start_timecode, probed.former_timecode, None
        for labelled_at, start in product((None, rate), starts):
            with suppress(SavlError):
                clocks += (Clock(rate, start, labelled_at).shifted(shift) for shift in self._shifts)
        return list(dict.fromkeys(clocks))

    def versions(self, id_: str) -> list[Entry]:
        """Those that an operator made or changed, the oldest first."""
        now = self.now.get(id_)
        return [*self._versions[id_], *([now] if now and not is_found(now) else [])]

    def has_had(self, id_: str) -> bool:
        """An entry's id is that of a tag, a note or a category, and perhaps a time."""
        return id_ in self.now or id_.partition("@")[0] in self._history.positions

    def name_of(self, category: str) -> str:
        current = self._history.tree.resolve(category)
        return self._history.categories[current].name if current else ""

    def was_called(self, category: str, name: str) -> bool:
        aliases = self._history.tree.aliases(self._history.tree.resolve(category) or "")
        return any(identity(name) in self._names[each] for each in (category, *aliases))

    def notes_now(self, id_: str, start: Fraction, end: Fraction) -> list[str]:
        notes = (note for note in self._notes if self._is_on_row(note, id_, start, end))
        return [part for note in notes for part in notes_in(note.text)]

    def notes_ever(self, id_: str, start: Fraction, end: Fraction) -> set[str]:
        wordings = self._wordings.values()
        own = (parts for note, parts in wordings if self._is_on_row(note, id_, start, end))
        return set().union(*own)

    def _is_on_row(self, note: Note, id_: str, start: Fraction, end: Fraction) -> bool:
        if not note.is_tied:
            return start <= note.time < end
        owner = self._owners.get(note.id)
        return owner.id == id_ if owner else note.id == id_ or note.is_tied_to(id_)

    def _read(self, event: Event) -> None:
        match event:
            case CategoryAdded():
                self._names[event.id].add(identity(event.details.name))
            case CategoryChanged() | CategoriesMerged():
                self._names[event.category].add(identity(event.details.name))
            case NoteChanged() if event.note in self._wordings:
                self._wordings[event.note][1].update(notes_in(event.text))
            case Noted(source=self.clip.id):
                note = Note(event.id, event.source, event.time, event.text)
                self._wordings[event.id] = note, set(notes_in(event.text))
                self._keep(note.as_entry(self.clip.info.rate))
            case Shifted(source=self.clip.id):
                self._shifts.append(event.offset)
            case Tagged(source=self.clip.id, end=Fraction() as end):
                self._keep(Entry(event.category, event.time, end, Origin.OPERATOR, 1, event.id))
            case Revised(source=self.clip.id):
                self._keep(event.was, *filter(None, [event.now]))
            case ExamplesMoved(source=self.clip.id):
                self._keep(*(moved.was for moved in event.entries))

    def _keep(self, *entries: Entry) -> None:
        for entry in entries:
            self._versions[entry.id].append(entry)


def is_found(entry: Entry) -> bool:
    return entry.origin in (Origin.AUTO, Origin.SUGGESTION)
