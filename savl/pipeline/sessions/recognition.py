"""The background half of a session: analysing, following live sources, learning and scoring."""

import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from savl.errors import SavlError, StorageError
from savl.pipeline.analysis.sampling import chunk_at
from savl.pipeline.analysis.survey import Survey
from savl.pipeline.logbook import Logbook
from savl.pipeline.scoring.findings import Findings
from savl.pipeline.scoring.memos import Memos
from savl.pipeline.scoring.scoreboard import Scoreboard
from savl.pipeline.sessions.worker import Worker
from savl.pipeline.teaching.tutor import Knowledge, Tutor
from savl.project.history import History

_SECONDS_BETWEEN_RESULTS = 0.5


@dataclass(frozen=True)
class Task:
    """Slow work that the operator should know of, such as indexing stills."""

    name: str
    done: float
    total: float


class Recognition:
    """Threads that publish immutable results. Playing and logging never wait for them."""

    def __init__(
        self,
        logbook: Logbook,
        sources: Sequence[str],
        live: Iterable[str],
        on_change: Callable[[], None],
    ) -> None:
        self._logbook = logbook
        self._sources = list(sources)
        self._on_change = on_change
        self._focus = sources[0], logbook.project.sources.playhead(sources[0])
        """The source and the time at which a viewer last came to another chunk."""
        self._playheads: dict[Hashable, tuple[str, Fraction]] = {}
        """By viewer. Any thread may change it, so it is copied to be gone through."""
        self._tutor: Tutor | None = None
        self._scoreboards: dict[str, Scoreboard] = {}
        self._memos = Memos()
        self._analyst = Worker("Analysis", self._analyse, on_change)
        self._learner = Worker("Learning", self._learn, on_change)
        self._scorer = Worker("Scoring", self._score, on_change)
        self._followers = {
            source: Worker("Live analysis", partial(self._follow, source), on_change)
            for source in live
        }
        self._workers = [*self._followers.values(), self._analyst, self._learner, self._scorer]
        """Each gives work only to those after it."""
        self._done: dict[str, tuple[Knowledge, Survey]] = {}
        """What the findings of each source reflect, once it is wholly scored."""
        self._due = 0.0
        self.knowledge: Knowledge | None = None
        self.findings: dict[str, Findings] = {}
        self.task: Task | None = None
        for worker in self._workers:
            worker.start()

    @property
    def problems(self) -> list[str]:
        known = self.knowledge.problems if self.knowledge else ()
        every = (*known, *(worker.problem for worker in self._workers))
        return list(dict.fromkeys(filter(None, every)))

    def include(self, source: str) -> None:
        """Take in a source, or start afresh on one whose recording has been resumed."""
        self._sources = list(dict.fromkeys([*self._sources, source]))
        self._scoreboards.pop(source, None)
        if source in self._followers:
            self._followers[source].wake()
        elif self._logbook.footage(source).clip.live:
            follower = Worker("Live analysis", partial(self._follow, source), self._on_change)
            follower.start()
            self._followers = self._followers | {source: follower}
            self._workers = [follower, *self._workers]
        self._analyst.wake()

    def journal_changed(self) -> None:
        self._learner.wake()

    def has_learnt(self, history: History) -> bool:
        """If not, it sets about it: another program may have saved something and told nobody."""
        is_learnt = self.knowledge is not None and self.knowledge.history is history
        if not (is_learnt or self._learner.busy or self._learner.problem):
            self._learner.wake()
        return is_learnt

    def catch_up(self) -> Knowledge:
        """Wait for knowledge of the journal as it now stands. Unlike the rest, this may be slow."""
        wanted = len(self._logbook.history().journal)
        self._learner.wake()
        while True:
            is_idle = self._learner.wait_until_idle(_SECONDS_BETWEEN_RESULTS)
            if (known := self.knowledge) and len(known.history.journal) >= wanted:
                return known
            if is_idle or self._learner.closing:
                raise SavlError(self._learner.problem or "The session has ended.")

    def focus(self, viewer: Hashable, source: str, moment: Fraction) -> None:
        """Keep a source scored while it is in view, and work first on what is around a playhead."""
        old_source, old_moment = self._playheads.get(viewer, (None, moment))
        self._playheads[viewer] = source, moment
        if (source, chunk_at(moment)) == (old_source, chunk_at(old_moment)):
            return
        self._focus = source, moment
        if source != old_source:
            self._scorer.wake()
        if self._logbook.footage(source).missing([(moment, moment)]):
            self._analyst.wake()

    def forget(self, viewer: Hashable) -> None:
        self._playheads.pop(viewer, None)

    def settle(self, timeout: float) -> bool:
        """Wait until all is analysed, learnt and scored, but for sources that are still live."""
        endless = [w for id_, w in self._followers.items() if self._logbook.footage(id_).clip.live]
        return all(w.wait_until_idle(timeout) for w in self._workers if w not in endless)

    def secure(self, timeout: float) -> None:
        """Once feeds have stopped, wait for all that needs the pictures still in their memory."""
        if self._followers:
            for worker in (*self._followers.values(), self._learner):
                worker.wait_until_idle(timeout)

    def retry(self) -> None:
        """Follow again any live source whose analysis has failed."""
        for follower in self._followers.values():
            if follower.problem:
                follower.wake()

    def close(self) -> None:
        for worker in self._workers:
            worker.close()

    def _in_view(self) -> dict[str, Fraction]:
        """The sources that are kept scored, and the time in each from which that spreads."""
        viewed = dict([self._focus, *self._playheads.copy().values()])
        live = (source for source in self._followers if source not in viewed)
        return viewed | {source: self._logbook.footage(source).survey.end for source in live}

    def _analyse(self) -> Iterator[None]:
        """A source that cannot be read holds up no other."""
        (focused, moment), failure = self._focus, None
        for source in sorted(self._sources, key=lambda source: source != focused):
            footage = self._logbook.footage(source)
            here = chunk_at(moment) if source == focused else 0
            ahead_first = sorted(footage.missing(), key=lambda number: number < here)
            try:
                for chunk in footage.analyse(ahead_first, threads=1):
                    if chunk and source in self._in_view():
                        self._learner.wake()
                    if self._analyst.woken:
                        return
                    yield
            except StorageError:
                raise
            except SavlError as error:
                failure = failure or error
        if failure:
            raise failure

    def _learn(self) -> Iterator[None]:
        project = self._logbook.project
        self._tutor = self._tutor or Tutor(project, self._logbook.footage, self._report, 1)
        try:
            self.knowledge = self._tutor.catch_up()
        finally:
            self.task = None
        self._scorer.wake()
        yield

    def _follow(self, source: str) -> Iterator[None]:
        footage = self._logbook.footage(source)
        for _ in footage.follow():
            self._scorer.wake()
            if footage.survey.edge is None and footage.missing():
                self._analyst.wake()
            yield

    def _score(self) -> Iterator[None]:
        """A little of each source in turn, so that re-scoring one never holds up another's edge."""
        if knowledge := self.knowledge:
            for source, moment in self._in_view().items():
                self._advance(source, moment, knowledge)
                yield

    def _advance(self, source: str, around: Fraction, knowledge: Knowledge) -> None:
        footage = self._logbook.footage(source)
        survey, done = footage.survey, self._done.get(source)
        if done and done[0] is knowledge and done[1] is survey:
            return
        scoreboard = self._scoreboards.setdefault(source, Scoreboard(footage, self._memos))
        if scoreboard.advance(knowledge.model, around):
            self._scorer.wake()
            shown, first_step = self.findings.get(source), self._done.pop(source, None) is not None
            has_grown = shown is None or shown.survey.edge != survey.edge
            if first_step or has_grown or time.monotonic() > self._due:
                self._publish(source, scoreboard.findings(knowledge))
            return
        self._publish(source, findings := scoreboard.findings(knowledge))
        if not footage.clip.live:
            self._logbook.save_found(source, findings.entries, knowledge, findings.survey)
        self._done[source] = knowledge, findings.survey

    def _publish(self, source: str, findings: Findings) -> None:
        self.findings = self.findings | {source: findings}
        self._due = time.monotonic() + _SECONDS_BETWEEN_RESULTS
        self._on_change()

    def _report(self, name: str, done: float, total: float) -> None:
        self._learner.check_open()
        self.task = Task(name, done, total) if done < total else None
        self._on_change()
