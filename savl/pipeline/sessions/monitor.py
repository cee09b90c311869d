"""What a console shows: the open sources, and what the recogniser makes of them."""

import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from savl.media.live.address import Address
from savl.media.live.feed import FeedStatus
from savl.pipeline.logbook import Logbook, cap_threads
from savl.pipeline.organiser.naming import by_id
from savl.pipeline.organiser.shelves import Shelves
from savl.pipeline.scoring.curves import Curves, curves
from savl.pipeline.sessions.feeds import Feeds, ListedFeed
from savl.pipeline.sessions.recognition import Recognition, Task
from savl.pipeline.sessions.shown_logs import ShownLogs
from savl.pipeline.spans import Span
from savl.pipeline.teaching.status import CategoryStatus, statuses
from savl.pipeline.teaching.tutor import Knowledge
from savl.project.entries import Entry
from savl.project.notes import Note
from savl.project.sources import Clip

_SECONDS_TO_FINISH = 20


@dataclass(frozen=True)
class View:
    """The state of one source at one moment."""

    categories: list[CategoryStatus]
    log: list[Entry]
    cuts: list[Fraction]
    analysed: list[Span]
    scored_until: Fraction
    """The last sample that the recogniser's entries reflect."""
    duration: Fraction
    gaps: list[tuple[Fraction, Fraction]]
    feed: FeedStatus | None
    """How a live source is doing."""
    learning: bool
    """Whether the model has yet to take in the latest actions."""
    task: Task | None
    problems: list[str]
    notes: list[Note]
    shift: Fraction
    """How far on from its own the source's timecodes are exported."""
    reviewed: list[str]
    """The project's sources that an operator has finished with."""
    feeds: Sequence[ListedFeed] = ()
    """All the session's."""


class Monitor:
    """Keeps feeds and recognition running until it is left, and says when a view has changed.

    Args:
        warnings: What went wrong in opening it, such as a file that could not be read.
        resume: Whether a feed goes on in its recent recording, if it has one.
    """

    def __init__(
        self,
        logbook: Logbook,
        sources: Sequence[Clip | Address],
        warnings: Sequence[str] = (),
        *,
        resume: bool = True,
    ) -> None:
        self.warnings = list(warnings)
        cap_threads()
        self.logbook = logbook
        self.feeds = Feeds(logbook, self._include, self._on_tick)
        self._opening = threading.Lock()
        self._listeners: list[Callable[[], None]] = []
        self._logs = ShownLogs(logbook)
        try:
            addresses = [each for each in sources if isinstance(each, Address)]
            are_all = len(addresses) == len(sources)
            live = self.feeds.open(addresses, resume=resume, one_is_needed=are_all)
            clips = (live.get(each) if isinstance(each, Address) else each for each in sources)
            self._held_open = [logbook.add(clip) for clip in clips if clip]
            self.clips = {each.clip.id: each.clip for each in self._held_open}
            self._recognition = Recognition(logbook, list(self.clips), self.feeds, self._announce)
        except BaseException:
            self.feeds.close()
            raise
        self.shelves = Shelves(logbook, lambda: self.knowledge, by_id)
        self.feeds.watch()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.feeds.close()
        try:
            self._recognition.secure(_SECONDS_TO_FINISH)
            for source in self.feeds:
                self.logbook.add(self.clips[source])  # Its manifest is now final.
        finally:
            self._recognition.close()

    def open(self, clip: Clip) -> Clip:
        """Add a source to those that can be logged."""
        source = self.logbook.project.sources.recognise(clip).id
        return self.clips.get(source) or self._include(clip)

    @property
    def knowledge(self) -> Knowledge | None:
        return self._recognition.knowledge

    def subscribe(self, listener: Callable[[], None]) -> Callable[[], None]:
        """Call `listener`, on any thread, when a view may have changed. Returns how to stop."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def view(self, source: str) -> View:
        history, recognition = self.logbook.history(), self._recognition
        clip, footage = self._clip(source), self.logbook.footage(source)
        learning, survey = not recognition.has_learnt(history), footage.survey
        knowledge, findings = recognition.knowledge, recognition.findings.get(source)
        return View(
            statuses(history, knowledge),
            self._logs.log(source, findings),
            survey.cuts,
            survey.stretches,
            findings.until if findings else Fraction(0),
            clip.info.duration,
            clip.gaps,
            self.feeds.status(source),
            learning,
            recognition.task,
            self.feeds.problems + recognition.problems + footage.damage(),
            history.notes_on(source),
            history.shifts.get(source, Fraction(0)),
            sorted(history.reviewed),
            self.feeds.listed,
        )

    def curves(self, source: str, span: Span, most_points: int) -> Curves:
        return curves(self._recognition.findings.get(source), span, most_points)

    def look_at(self, source: str, time: Fraction, viewer: Hashable = None) -> dict[str, float]:
        """Note where a viewer is, and return each category's confidence there. It is quick."""
        self._recognition.focus(viewer, self._clip(source).id, time)
        findings = self._recognition.findings.get(source)
        return findings.at(time) if findings else {}

    def look_away(self, viewer: Hashable = None) -> None:
        """Stop keeping a source scored for a viewer who has left."""
        self._recognition.forget(viewer)

    def playhead(self, source: str, operator: str = "") -> Fraction:
        """Where the operator left off."""
        return self.logbook.project.sources.playhead(self._clip(source).id, operator)

    def save_playhead(self, source: str, time: Fraction, operator: str = "") -> None:
        self.logbook.project.sources.save_playhead(self._clip(source).id, time, operator)

    def settle(self, timeout: float = 120) -> bool:
        """Wait until all the footage is analysed and every action is learnt."""
        return self._recognition.settle(timeout)

    def _clip(self, source: str) -> Clip:
        """A page that outlasts a restart may have presses for any source of the project."""
        if clip := self.clips.get(source):
            return clip
        return self.open(self.logbook.project.sources.get(source).reopened())

    def _include(self, clip: Clip) -> Clip:
        with self._opening:
            self._held_open.append(footage := self.logbook.add(clip))
            self.clips = self.clips | {footage.clip.id: footage.clip}
            self._recognition.include(footage.clip.id)
        return footage.clip

    def _on_tick(self) -> None:
        try:
            self._recognition.retry()
        finally:
            self._announce()

    def _journal_changed(self) -> None:
        self._recognition.journal_changed()
        self._announce()

    def _announce(self) -> None:
        for listener in list(self._listeners):
            listener()
