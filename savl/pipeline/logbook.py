"""The core that both a batch run and a live session stand on."""

import threading
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from weakref import WeakKeyDictionary, WeakValueDictionary

import cv2
from threadpoolctl import threadpool_limits

from savl.bootstrap.stills import Sense
from savl.pipeline.analysis.footage import Footage
from savl.pipeline.analysis.survey import Survey
from savl.pipeline.log.found import Found
from savl.pipeline.log.operator_log import OperatorLog
from savl.pipeline.scoring.revisions import Revision, syllabus_digest
from savl.pipeline.scoring.scoreboard import Scoreboard
from savl.pipeline.sheets.category_list import Listed, listing
from savl.pipeline.teaching.stills import Curator
from savl.pipeline.teaching.tutor import Knowledge
from savl.project.categories import Category
from savl.project.entries import Entry
from savl.project.events import TAP_REACH, Event, StillsChosen
from savl.project.history import History
from savl.project.project import Project
from savl.project.sources import Clip
from savl.shares import trust

_RECENT_SOURCES = 8


@dataclass(frozen=True)
class Options:
    every: int | None = None
    """Frames between samples, if not the preset's."""
    tap_reach: Fraction = TAP_REACH
    record: bool = True
    """Whether live sources are written to the disk."""
    sound: bool = True
    """Whether their sound is heard, and written with them."""


class Logbook:
    """A project's footage and log. Threads may share it.

    A source stays open while anyone holds its `Footage`, or while it is among the last few to have
    been opened, so that going through a whole archive takes the memory of a few sources.
    """

    def __init__(self, project: Project, options: Options | None = None) -> None:
        self.project = project
        self.options = options or Options()
        self._footage: WeakValueDictionary[str, Footage] = WeakValueDictionary()
        self._recent: deque[Footage] = deque(maxlen=_RECENT_SOURCES)
        self._logs: WeakKeyDictionary[Footage, OperatorLog] = WeakKeyDictionary()
        self._digested: tuple[Knowledge, str] | None = None
        self._opening = threading.Lock()

    def history(self) -> History:
        return self.project.journal.history()

    def add(self, clip: Clip) -> Footage:
        """Open a clip that the user has named. Only those are sampled as the options say."""
        clip = self.project.sources.add(clip)
        with self._opening:
            footage = self._footage.get(clip.id)
            if footage is None or _has_changed(footage.clip, clip):
                footage = self._open(clip)
            footage.sample(self.options.every)
            return footage

    def set_timecode(self, clip: Clip, start: str | None) -> Clip:
        """Give a clip a start timecode, or with None take it back. It is added if it is new."""
        sources = self.project.sources
        timecode = clip.starting_at(start).timecode
        if clip.id not in (each.id for each in sources.all()):
            clip = self.add(clip).clip
        footage = self.footage(clip.id)
        sources.save_timecode(clip := replace(footage.clip, timecode=timecode))
        footage.clip = clip
        return clip

    def reread_timecode(self, source: str) -> Clip:
        """A source with the start timecode that is saved, which a step may have changed."""
        footage, saved = self.footage(source), self.project.sources.get(source).timecode
        if footage.clip.timecode != saved:
            footage.clip = replace(footage.clip, timecode=saved)
        return footage.clip

    def footage(self, source: str) -> Footage:
        with self._opening:
            return self._footage.get(source) or self._open(self.project.sources.get(source))

    def set_up(self, categories: Sequence[Category | Listed], stills: Path | None = None) -> None:
        def changes(history: History) -> list[Event]:
            events = listing(history, categories)
            if stills and stills.resolve() != history.stills:
                trust(stills.resolve())
                events.append(StillsChosen(folder=stills.resolve()))
            return events

        self.project.journal.amend(changes)

    def senses(self, name: str) -> list[Sense]:
        """The readings of a name that have stills, any of which can be pinned."""
        stills = self.history().stills
        return Curator(stills, self.project.recogniser).library.senses(name) if stills else []

    def log(self, source: str, found: Iterable[Entry] | None = None) -> list[Entry]:
        """A clip's entries and suggestions in order, from `found` or else from those last saved."""
        found = self.project.sources.found(source) if found is None else found
        return self.operator_log(source).over(Found(found))

    def operator_log(self, source: str, history: History | None = None) -> OperatorLog:
        footage = self.footage(source)
        last = self._logs.get(footage) or OperatorLog()
        # Threads need not take turns: any log can be updated to any state of the journal.
        log = last.updated(history or self.history(), footage.clip, footage.survey)
        self._logs[footage] = log
        return log

    def is_stale(self, source: str) -> bool:
        now = Revision.of(self.footage(source).survey, self.history())
        return not self._revision(source).has_journal_of(now)

    def rescore(self, source: str, knowledge: Knowledge) -> None:
        footage = self.footage(source)
        survey, scoreboard = footage.survey, Scoreboard(footage)
        if not survey.sampled:
            return  # What another recogniser found stands until the clip can be scanned again.
        if self._digested is None or self._digested[0] is not knowledge:
            self._digested = knowledge, syllabus_digest(knowledge)
        now = Revision.of(survey, knowledge.history, syllabus := self._digested[1])
        if not knowledge.problems and self._revision(source).has_syllabus_of(now):
            self.project.sources.save_scored_as(source, str(now))
            return
        while scoreboard.advance(knowledge.model):
            pass
        self.save_found(source, scoreboard.findings(knowledge).entries, knowledge, survey, syllabus)

    def save_found(
        self,
        source: str,
        entries: Iterable[Entry],
        knowledge: Knowledge,
        survey: Survey,
        syllabus: str = "",
    ) -> None:
        revision = Revision.of(survey, knowledge.history, syllabus)
        # What was learnt with something out of reach stays stale, to be tried again.
        revision = Revision(revision.samples, "incomplete") if knowledge.problems else revision
        with self.project.features.saving():
            self.project.sources.save_found(source, entries, str(revision))

    def _revision(self, source: str) -> Revision:
        return Revision.read(self.project.sources.scored_as(source))

    def _open(self, clip: Clip) -> Footage:
        self._footage[clip.id] = footage = Footage(self.project, clip)
        self._recent.append(footage)
        return footage


def cap_threads() -> None:
    """Keep BLAS and OpenCV to one thread each: decoding and playback need the other cores."""
    threadpool_limits(1, "blas")
    cv2.setNumThreads(1)


def _has_changed(known: Clip, clip: Clip) -> bool:
    """Whether a clip has moved, or another process has recorded more of it."""
    if known.tape and clip.tape and not known.live and known.tape.manifest != clip.tape.manifest:
        return True
    return known != clip
