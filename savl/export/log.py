"""The log as every format receives it."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from typing import Self

from savl.pipeline.logbook import Logbook
from savl.project.entries import Entry, Origin
from savl.project.history import History
from savl.project.notes import Note
from savl.project.sources import Clip, display_names

NO_SIGNAL = "(no signal)"

_DECIMALS = 6
_BETWEEN_NOTES = " | "
_STATUSES = {Origin.SUGGESTION: "suggested", Origin.GAP: "gap"}
_LIVE_COLUMNS = ("start_utc", "end_utc", "recording", "recording_frame")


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

    @classmethod
    def of(
        cls, entry: Entry, source: str, clip: Clip, history: History, notes: Iterable[Note] = ()
    ) -> Self:
        unnamed = NO_SIGNAL if entry.origin == Origin.GAP else ""
        return cls(
            source,
            clip,
            history.categories[entry.category].name if entry.category else unnamed,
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
            "status": _STATUSES.get(self.origin, "logged"),
            "rating": self.rating or "",
            "operator": self.operator,
            "id": self.id,
            **dict(zip(_LIVE_COLUMNS, self._live_cells(), strict=True)),
        }

    def _live_cells(self) -> list[str | int]:
        """When it happened, and the file and the frame in it at which it begins."""
        if self.clip.tape is None:
            return [""] * len(_LIVE_COLUMNS)
        manifest = self.clip.tape.manifest
        times = [_utc(manifest.utc(time)) for time in (self.start, self.end)]
        take = manifest.take_at(self.start)
        if take is None or take.file is None:
            return [*times, "", ""]
        return [*times, take.file, self.clip.clock.frame(self.start - take.start)]


COLUMNS = (
    *("source", "category", "start_s", "end_s", "start_tc", "end_tc", "start_frame", "end_frame"),
    *("origin", "confidence", "note", "status", "rating", "operator", "id", *_LIVE_COLUMNS),
)


def log_entries(logbook: Logbook, clips: Sequence[Clip]) -> Iterator[LogEntry]:
    """The entries, suggestions and gaps of some clips as last scored, each in order of time."""
    names = display_names(logbook.project.sources.all())
    history = logbook.history()
    for clip in clips:
        name, notes = names[clip.id], history.notes_on(clip.id)
        for entry, within in _annotated([*logbook.log(clip.id), *gap_entries(clip)], notes, clip):
            yield LogEntry.of(entry, name, clip, history, within)


def gap_entries(clip: Clip) -> list[Entry]:
    return [Entry("", start, end, Origin.GAP, given_id=f"gap@{start}") for start, end in clip.gaps]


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


def _utc(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
