"""The log as every format receives it."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from savl.pipeline.logbook import Logbook
from savl.project.entries import Entry, Origin
from savl.project.notes import Note
from savl.project.sources import Clip, display_names

_DECIMALS = 6
_BETWEEN_NOTES = " | "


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
    shift: Fraction = Fraction(0)
    """Added to a time before it is written as a timecode."""

    def columns(self) -> dict[str, str | int | float]:
        """The entry as a row of a table."""
        clock = self.clip.clock
        return {
            "source": self.source,
            "category": self.category,
            "start_s": seconds(self.start),
            "end_s": seconds(self.end),
            "start_tc": clock.timecode(self.start + self.shift),
            "end_tc": clock.timecode(self.end + self.shift),
            "start_frame": clock.frame(self.start),
            "end_frame": clock.frame(self.end),
            "origin": "operator" if self.origin == Origin.OPERATOR else "auto",
            "confidence": self.confidence,
            "note": self.note,
            "status": "suggested" if self.origin == Origin.SUGGESTION else "logged",
            "rating": self.rating or "",
            "operator": self.operator,
            "id": self.id,
        }


COLUMNS = (
    *("source", "category", "start_s", "end_s", "start_tc", "end_tc", "start_frame", "end_frame"),
    *("origin", "confidence", "note", "status", "rating", "operator", "id"),
)


def log_entries(logbook: Logbook, clips: Sequence[Clip]) -> Iterator[LogEntry]:
    """The entries and suggestions of some clips, as last scored, clip by clip in order of time."""
    names = display_names(logbook.project.sources.all())
    history = logbook.history()
    for clip in clips:
        for entry, notes in _annotated(logbook.log(clip.id), history.notes_on(clip.id), clip):
            yield LogEntry(
                names[clip.id],
                clip,
                history.categories[entry.category].name if entry.category else "",
                entry.start,
                entry.end,
                entry.origin,
                entry.confidence,
                _BETWEEN_NOTES.join(note.text for note in notes),
                entry.rating,
                entry.operator,
                entry.id,
                history.shifts.get(clip.id, Fraction(0)),
            )


def _annotated(log: list[Entry], notes: list[Note], clip: Clip) -> list[tuple[Entry, list[Note]]]:
    """Each entry with the notes made during it, and a row of its own for each other note.

    Suggestions carry none, so that leaving them out loses no note.
    """
    times = [note.time for note in notes]

    def during(entry: Entry) -> list[Note]:
        return notes[bisect_left(times, entry.start) : bisect_left(times, entry.end)]

    rows = [(entry, [] if entry.origin == Origin.SUGGESTION else during(entry)) for entry in log]
    carried = {note for _, within in rows for note in within}
    rows += [(note.as_entry(clip.info.rate), [note]) for note in notes if note not in carried]
    return sorted(rows, key=lambda row: float(row[0].start))


def seconds(time: Fraction) -> float:
    return round(float(time), _DECIMALS)


def without_suggestions(entries: Iterable[LogEntry]) -> list[LogEntry]:
    return [entry for entry in entries if entry.origin != Origin.SUGGESTION]
