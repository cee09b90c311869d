"""The log as every format receives it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from savl.pipeline.logbook import Logbook
from savl.project.entries import Origin
from savl.project.sources import Clip, display_names

_DECIMALS = 6


@dataclass(frozen=True, slots=True)
class LogEntry:
    """A category is on screen from `start` up to `end`, in seconds from the first picture."""

    source: str
    clip: Clip
    category: str
    start: Fraction
    end: Fraction
    origin: Origin
    confidence: float

    def columns(self) -> dict[str, str | int | float]:
        """The entry as a row of a table."""
        clock = self.clip.clock
        return {
            "source": self.source,
            "category": self.category,
            "start_s": seconds(self.start),
            "end_s": seconds(self.end),
            "start_tc": clock.timecode(self.start),
            "end_tc": clock.timecode(self.end),
            "start_frame": clock.frame(self.start),
            "end_frame": clock.frame(self.end),
            "origin": "operator" if self.origin == Origin.OPERATOR else "auto",
            "confidence": self.confidence,
            "note": "",
            "status": "suggested" if self.origin == Origin.SUGGESTION else "logged",
        }


COLUMNS = (
    *("source", "category", "start_s", "end_s", "start_tc", "end_tc", "start_frame", "end_frame"),
    *("origin", "confidence", "note", "status"),
)


def log_entries(logbook: Logbook, clips: Sequence[Clip]) -> Iterator[LogEntry]:
    """The entries and suggestions of some clips, as last scored, clip by clip in order of time."""
    names = display_names(logbook.project.sources.all())
    categories = logbook.history().categories
    for clip in clips:
        for entry in logbook.log(clip.id):
            name = categories[entry.category].name
            yield LogEntry(
                names[clip.id], clip, name, entry.start, entry.end, entry.origin, entry.confidence
            )


def seconds(time: Fraction) -> float:
    return round(float(time), _DECIMALS)


def without_suggestions(entries: Iterable[LogEntry]) -> list[LogEntry]:
    return [entry for entry in entries if entry.origin != Origin.SUGGESTION]
