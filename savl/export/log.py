"""The log as every format receives it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from operator import attrgetter
from typing import Self

from savl.export.naming import file_stem
from savl.export.table import COLUMNS, Cell, table
from savl.pipeline.logbook import Logbook
from savl.pipeline.sheets.receipt import BETWEEN_NOTES
from savl.project.entries import Entry, Origin
from savl.project.history import History
from savl.project.notes import Note, owners
from savl.project.sources import Clip

NO_SIGNAL = "(no signal)"

_TIME = attrgetter("time")
_UNSHIFTED = Fraction(0)
_MAKERS = {Origin.OPERATOR: "operator"}
_STATUSES = {Origin.SUGGESTION: "suggested", Origin.GAP: "gap"}


@dataclass(frozen=True, slots=True)
class LogEntry:
    """A category is on screen from `start` up to `end`, in seconds from the first picture."""

    source: str
    clip: Clip
    category: str
    """Empty for a note that lies outside every entry."""
    start: Fraction
    end: Fraction
    origin: Origin
    confidence: float
    note: str = ""
    rating: int = 0
    operator: str = ""
    id: str = ""
    """Unique within its source, and the same from one export to the next."""
    shift: Fraction = Fraction(0)
    """Added to a time before it is written as a timecode."""
    parents: tuple[str, ...] = ()
    """The categories that its own lies inside, the nearest first."""

    @classmethod
    def of(
        cls, entry: Entry, source: str, clip: Clip, history: History, notes: Iterable[Note] = ()
    ) -> Self:
        unnamed = NO_SIGNAL if entry.origin is Origin.GAP else ""
        path = history.tree.path(entry.category) if entry.category else [unnamed]
        return cls(
            source,
            clip,
            path.pop(),
            entry.start,
            entry.end,
            entry.origin,
            entry.confidence,
            BETWEEN_NOTES.join(note.text for note in notes),
            entry.rating,
            entry.operator,
            entry.id,
            history.shifts.get(clip.id, _UNSHIFTED),
            tuple(reversed(path)),
        )

    @property
    def keywords(self) -> tuple[str, ...]:
        """Every category that it counts for."""
        return (self.category, *self.parents) if self.category else ()

    @property
    def made_by(self) -> str:
        return _MAKERS.get(self.origin, "auto")

    @property
    def status(self) -> str:
        return _STATUSES.get(self.origin, "logged")

    def columns(self) -> dict[str, Cell]:
        """The entry as a row of a table."""
        return {name: cell for name, [cell] in zip(COLUMNS, table([self]), strict=True)}


@dataclass(frozen=True)
class SourceLog:
    name: str
    clip: Clip
    entries: list[LogEntry]
    """In order of their starts."""
    shift: Fraction = Fraction(0)
    stem: str = "log"
    """A short name that is safe in a path, and that no other source in the project has."""
    replaced: bool = False
    """Whether other footage has since taken its path."""
    revisions: Mapping[str, int] = field(default_factory=dict)
    """How often each entry has been edited, by its id. An edit that was undone counts too."""


@dataclass(frozen=True)
class Log:
    """What a format is handed. Iterating over it gives every entry, source by source."""

    title: str
    sources: list[SourceLog]
    """Every one that was selected, even if it has no entries."""
    categories: list[str]
    """All the project's, in its own order."""
    filters: list[str] = field(default_factory=list)
    """In words."""
    omitted: int = 0
    """How many suggestions were left out only because they were not asked for."""
    warnings: list[str] = field(default_factory=list)
    """For the user. A format adds whatever it had no room for."""

    def __iter__(self) -> Iterator[LogEntry]:
        return (entry for source in self.sources for entry in source.entries)

    def __len__(self) -> int:
        return sum(len(source.entries) for source in self.sources)

    @property
    def stem(self) -> str:
        """What to call a file that holds all of it."""
        return self.sources[0].stem if len(self.sources) == 1 else file_stem(self.title)


def log_entries(logbook: Logbook, clip: Clip, name: str) -> list[LogEntry]:
    """A clip's entries, suggestions and gaps as last scored, in order of time."""
    history = logbook.history()
    log, notes = [*logbook.log(clip.id), *clip.gap_entries], history.notes_on(clip.id)
    annotated = _annotated(log, notes, clip)
    return [LogEntry.of(entry, name, clip, history, within) for entry, within in annotated]


def _annotated(log: list[Entry], notes: list[Note], clip: Clip) -> list[tuple[Entry, list[Note]]]:
    """Each entry with its own notes and those made during it, and a row for each other note.

    Suggestions carry none, so that leaving them out loses no note.
    """
    if not notes and not clip.gaps:
        return [(entry, []) for entry in log]
    tied, owner_of = defaultdict(list), owners(notes, log)
    for note in (note for note in notes if note.id in owner_of):
        tied[owner_of[note.id].id].append(note)
    moments = [note for note in notes if not note.is_tied]
    # Floats keep the order of times, and compare many times quicker.
    times = [float(note.time) for note in moments]

    def during(entry: Entry) -> list[Note]:
        first, last = bisect_left(times, float(entry.start)), bisect_left(times, float(entry.end))
        own = tied.get(entry.id) if tied else None
        return sorted(own + moments[first:last], key=_TIME) if own else moments[first:last]

    rows = [(entry, [] if entry.origin is Origin.SUGGESTION else during(entry)) for entry in log]
    carried = {note for _, within in rows for note in within}
    rows += [(note.as_entry(clip.info.rate), [note]) for note in notes if note not in carried]
    return sorted(rows, key=lambda row: float(row[0].start))
