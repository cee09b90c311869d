"""The filters, which are the same for the command, the API and the console."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from os import PathLike
from typing import TypedDict, Unpack

from savl.errors import SavlError, StorageError, legible
from savl.export.log import Log, LogEntry, SourceLog, log_entries
from savl.export.naming import stems
from savl.export.window import When, Window, window
from savl.pipeline.logbook import Logbook
from savl.project.entries import Origin
from savl.project.events import Revised
from savl.project.history import History
from savl.project.sources import Clip, display_names, find_clip

type Name = str | PathLike[str]
type Names = Name | Sequence[Name] | None

ORIGINS = ("operator", "auto")


class Filters(TypedDict, total=False):
    """An entry is selected if it passes all that are given. None is as good as left out."""

    category: Names
    """Each includes the categories inside it."""
    origin: str | None
    """`operator` or `auto`."""
    min_confidence: float | None
    start: When
    """Seconds, `h:mm:ss.s` or a timecode. An entry that overlaps the span is selected whole."""
    end: When
    suggestions: bool


class Selection:
    """Part of a project's log. Whatever is wrong with the filters is refused at once."""

    def __init__(self, logbook: Logbook, source: Names = None, **filters: Unpack[Filters]) -> None:
        if unknown := filters.keys() - Filters.__optional_keys__:
            raise TypeError(f"There is no filter {min(unknown)!r}.")
        self._logbook = logbook
        self._filters = filters
        history, clips = logbook.history(), logbook.project.sources.all()
        named = {find_clip(clips, name).id for name in _each(source)}
        reread = {c.id: _reread(logbook, c) for c in clips if c.id in named or not named}
        if any(reread.get(clip.id) not in (None, clip) for clip in clips):
            clips = logbook.project.sources.all()
        self._names = display_names(clips)
        self._stems = dict(zip(self._names, stems([clip.path for clip in clips]), strict=True))
        self.clips = [reread[clip.id] or clip for clip in clips if clip.id in reread]
        latest = {clip.path: clip.id for clip in clips}
        self._replaced = {c.id for c in self.clips if not reread[c.id] or latest[c.path] != c.id}
        self._categories = {
            history.categories[history.require(name)].name
            for name in _each(filters.get("category"))
        }
        self._origin = filters.get("origin")
        if self._origin not in (None, *ORIGINS):
            raise SavlError(f"The origin must be {' or '.join(ORIGINS)}, not {self._origin!r}.")
        self._least = filters.get("min_confidence") or 0
        if not 0 <= self._least <= 1:
            raise SavlError(f"A confidence must be from 0 to 1, such as 0.8, not {self._least:g}.")
        self._windows = {
            clip.id: self._window(clip, history.shifts.get(clip.id, Fraction(0)))
            for clip in self.clips
        }

    def read(self) -> Log:
        """The selected entries as last scored."""
        history = self._logbook.history()
        sources, omitted, edits = [], 0, _edit_counts(history)
        for clip in self.clips:
            name = self._names[clip.id]
            entries = passed = list(self._passing(clip, log_entries(self._logbook, clip, name)))
            if not self._filters.get("suggestions"):
                entries = [entry for entry in passed if entry.origin != Origin.SUGGESTION]
            omitted += len(passed) - len(entries)
            shift = history.shifts.get(clip.id, Fraction(0))
            replaced = clip.id in self._replaced
            stem = self._stems[clip.id]
            sources.append(SourceLog(name, clip, entries, shift, stem, replaced, edits[clip.id]))
        title = self._logbook.project.folder.resolve().name
        categories = [category.name for category in history.categories.values()]
        warnings = list(filter(None, [self._logbook.project.unreadable, _replacements(sources)]))
        return Log(title, sources, categories, self._described(), omitted, warnings)

    def _passing(self, clip: Clip, entries: Iterable[LogEntry]) -> Iterator[LogEntry]:
        start, end = self._windows[clip.id]
        return (
            entry
            for entry in entries
            if (not self._categories or not self._categories.isdisjoint(entry.keywords))
            and (self._origin is None or self._origin == entry.made_by)
            and entry.confidence >= self._least
            and (start is None or entry.end > start)
            and (end is None or entry.start < end)
        )

    def _window(self, clip: Clip, shift: Fraction) -> Window:
        first, last = self._filters.get("start"), self._filters.get("end")
        return window(first, last, clip.clock.shifted(shift), clip.info.duration)

    def _described(self) -> list[str]:
        given = {
            "Categories": ", ".join(sorted(self._categories)),
            "Origin": self._origin,
            "Confidence at least": self._least and f"{self._least:.0%}",
            "From": self._filters.get("start"),
            "To": self._filters.get("end"),
        }
        return [f"{what}: {value}" for what, value in given.items() if value]


def _reread(logbook: Logbook, clip: Clip) -> Clip | None:
    """A source as its file now shows it to be, or None if other footage has taken its path."""
    now = logbook.project.sources.reread(clip)
    if now and now != clip:
        with suppress(StorageError):
            logbook.add(now)
    return now


def _replacements(sources: Sequence[SourceLog]) -> str | None:
    replaced = [source for source in sources if source.replaced and source.entries]
    if not replaced:
        return None
    others = f" The same goes for {len(replaced) - 1:,} more." if replaced[1:] else ""
    return legible(
        f"{replaced[0].clip.path} has been replaced by other footage, to which its log is not "
        f"linked.{others} `savl relink FOLDER` finds the original."
    )


def _each(names: Names) -> list[str]:
    return [str(name) for name in ([names] if isinstance(names, str | PathLike) else names or ())]


def _edit_counts(history: History) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for event in history.journal:
        if isinstance(event, Revised):
            counts[event.source][event.was.id] += 1
    return counts
