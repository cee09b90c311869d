"""The core that both a batch run and a live session stand on."""

import threading
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from uuid import NAMESPACE_OID, uuid5

import cv2
from threadpoolctl import threadpool_limits

from savl.bootstrap.stills import Sense
from savl.pipeline.category_edits import ensuring
from savl.pipeline.footage import Footage, Survey
from savl.pipeline.operator_log import OperatorLog
from savl.pipeline.scoreboard import Scoreboard
from savl.pipeline.stills import Curator
from savl.pipeline.tag_file import TagRow
from savl.pipeline.tutor import Knowledge
from savl.project.categories import Category, identity
from savl.project.entries import Entry
from savl.project.events import TAP_REACH, Denied, Event, Statement, StillsChosen, Tagged, Watched
from savl.project.history import History
from savl.project.project import Project
from savl.project.sources import Clip


@dataclass(frozen=True)
class Options:
    every: int | None = None
    """Frames between samples, if not the preset's."""
    tap_reach: Fraction = TAP_REACH
    record: bool = True
    """Whether live sources are written to the disk."""
    sound: bool = True
    """Whether their sound is written with them."""


class Logbook:
    """A project's footage and log. Threads may share it."""

    def __init__(self, project: Project, options: Options | None = None) -> None:
        self.project = project
        self.options = options or Options()
        self._footage: dict[str, Footage] = {}
        self._opening = threading.Lock()

    def history(self) -> History:
        return self.project.journal.history()

    def add(self, clip: Clip) -> Footage:
        clip = self.project.sources.add(clip)
        with self._opening:
            known = self._footage.get(clip.id)
            if known is None or _has_changed(known.clip, clip):
                self._footage[clip.id] = Footage(self.project, clip, self.options.every)
            return self._footage[clip.id]

    def footage(self, source: str) -> Footage:
        with self._opening:
            if source not in self._footage:
                self._footage[source] = Footage(self.project, self.project.sources.get(source))
            return self._footage[source]

    def set_up(self, categories: Sequence[Category], stills: Path | None = None) -> None:
        def changes(history: History) -> list[Event]:
            events = ensuring(history, categories)
            if stills and stills.resolve() != history.stills:
                events.append(StillsChosen(folder=stills.resolve()))
            return events

        self.project.journal.amend(changes)

    def senses(self, name: str) -> list[Sense]:
        """The readings of a name that have stills, any of which can be pinned."""
        stills = self.history().stills
        return Curator(stills, self.project.recogniser).library.senses(name) if stills else []

    def apply(self, rows: Sequence[TagRow]) -> int:
        """Save tags as key presses would be, all or none. Returns how many were new.

        Ids follow from what a row says, so applying the same rows again changes nothing.
        """
        saved = self.project.journal.amend(lambda history: self._applying(history, rows))
        return sum(isinstance(event, Statement) for event in saved)

    def _applying(self, history: History, rows: Sequence[TagRow]) -> list[Event]:
        names = {identity(row.category): row.category for row in reversed(rows)}
        in_order = dict.fromkeys(identity(row.category) for row in rows)
        added = ensuring(history, [Category(names[name]) for name in in_order])
        history = History([*history.journal, *added])
        ids = {name: history.require(name) for name in names}
        by_clip: dict[Clip, list[TagRow]] = {}
        for row in rows:
            by_clip.setdefault(row.clip, []).append(row)
        events: dict[str, Event] = {}
        for clip, clip_rows in by_clip.items():
            source = self.add(clip).clip.id
            tagged = [(ids[identity(row.category)], row.time) for row in clip_rows if row.present]
            found = _relied_on(self.project.sources.found(source), tagged)
            said = [self._statement(source, ids[identity(r.category)], r, found) for r in clip_rows]
            if new := {each.id: each for each in said if each.id not in history.positions}:
                end = clip.info.duration
                watched = Watched(source=source, time=Fraction(0), end=end, shown=tuple(found))
                events |= new | {watched.id: watched}
        return [*added, *events.values()]

    def log(self, source: str, found: Iterable[Entry] | None = None) -> list[Entry]:
        """A clip's entries and suggestions in order, from `found` or else from those last saved."""
        footage = self.footage(source)
        found = self.project.sources.found(source) if found is None else found
        return OperatorLog(self.history(), footage.clip, footage.survey).over(found)

    def is_stale(self, source: str) -> bool:
        revision = _revision(self.history(), self.footage(source).survey)
        return self.project.sources.scored_as(source) != revision

    def rescore(self, source: str, knowledge: Knowledge) -> None:
        footage = self.footage(source)
        survey, scoreboard = footage.survey, Scoreboard(footage)
        if not survey.times:
            return  # What another recogniser found stands until the clip can be scanned again.
        while scoreboard.advance(knowledge.model):
            pass
        self.save_found(source, scoreboard.findings(knowledge).entries, knowledge, survey)

    def save_found(
        self, source: str, entries: Iterable[Entry], knowledge: Knowledge, survey: Survey
    ) -> None:
        # What was learnt with something out of reach stays stale, to be tried again.
        revision = "incomplete" if knowledge.problems else _revision(knowledge.history, survey)
        self.project.sources.save_found(source, entries, revision)

    def _statement(
        self, source: str, category: str, row: TagRow, found: list[Entry]
    ) -> Tagged | Denied:
        id_ = uuid5(NAMESPACE_OID, f"{source} {category} {row.time} {row.end} {row.present}").hex
        shown = shown_during(found, row.time, row.end)
        if not row.present:
            return Denied(
                id=id_, source=source, category=category, time=row.time, end=row.end, shown=shown
            )
        reach = self.options.tap_reach
        return Tagged(
            id=id_,
            source=source,
            category=category,
            time=row.time,
            end=row.end,
            shown=shown,
            reach=reach,
        )


def _relied_on(found: list[Entry], tagged: list[tuple[str, Fraction]]) -> list[Entry]:
    """The entries that the author of some tags had before them.

    Someone who tags most of what was found of a category already is not working from the log.
    """
    times: dict[str, list[Fraction]] = defaultdict(list)
    for category, time in sorted(tagged):
        times[category].append(time)
    repeats: Counter[str] = Counter()
    for entry in found:
        own = times[entry.category]
        repeats[entry.category] += (
            1 if bisect_left(own, entry.start) < bisect_left(own, entry.end) else -1
        )
    return [entry for entry in found if repeats[entry.category] <= 0]


def shown_during(
    found: Iterable[Entry], start: Fraction, end: Fraction | None
) -> tuple[Entry, ...]:
    """The entries at a moment, or anywhere in a span."""
    return tuple(e for e in found if start < e.end and (e.start < end if end else e.start <= start))


def cap_threads() -> None:
    """Keep BLAS and OpenCV to one thread each: decoding and playback need the other cores."""
    threadpool_limits(1, "blas")
    cv2.setNumThreads(1)


def _has_changed(known: Clip, clip: Clip) -> bool:
    """Whether a clip has moved, or another process has recorded more of it."""
    if known.tape and clip.tape and not known.live and known.tape.manifest != clip.tape.manifest:
        return True
    return known != clip


def _revision(history: History, survey: Survey) -> str:
    return f"{len(history.journal)} events, {len(survey.times)} samples"
