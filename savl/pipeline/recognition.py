"""The background half of a session: analysing ahead of the playhead, learning and re-scoring."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from savl.pipeline.logbook import Logbook
from savl.pipeline.sampling import chunk_at
from savl.pipeline.scoreboard import Findings, Scoreboard
from savl.pipeline.tutor import Knowledge, Tutor
from savl.pipeline.worker import Worker

_SECONDS_BETWEEN_RESULTS = 0.5


@dataclass(frozen=True)
class Task:
    """Slow work that the operator should know of, such as indexing stills."""

    name: str
    done: float
    total: float


class Recognition:
    """Two threads that publish immutable results. Nothing that calls this ever waits for them."""

    def __init__(
        self, logbook: Logbook, sources: Sequence[str], on_change: Callable[[], None]
    ) -> None:
        self._logbook = logbook
        self._sources = list(sources)
        self._on_change = on_change
        self._focus = sources[0], logbook.project.sources.playhead(sources[0])
        self._tutor: Tutor | None = None
        self._scoreboards: dict[str, Scoreboard] = {}
        self._analyst = Worker("Analysis", self._analyse, on_change)
        self._learner = Worker("Learning", self._learn, on_change)
        self.knowledge: Knowledge | None = None
        self.findings: dict[str, Findings] = {}
        self.task: Task | None = None
        self._analyst.start()
        self._learner.start()

    @property
    def problems(self) -> list[str]:
        known = self.knowledge.problems if self.knowledge else ()
        every = (*known, self._analyst.problem, self._learner.problem)
        return list(dict.fromkeys(filter(None, every)))

    def journal_changed(self) -> None:
        self._learner.wake()

    def focus(self, source: str, moment: Fraction) -> None:
        """Work on what is around this playhead first."""
        (old_source, old_moment), self._focus = self._focus, (source, moment)
        if source != old_source:
            self._learner.wake()
        moved = source != old_source or chunk_at(moment) != chunk_at(old_moment)
        if moved and self._logbook.footage(source).missing([(moment, moment)]):
            self._analyst.wake()

    def settle(self, timeout: float) -> bool:
        """Wait until everything is analysed, learnt and scored."""
        return self._analyst.wait_until_idle(timeout) and self._learner.wait_until_idle(timeout)

    def close(self) -> None:
        self._analyst.close()
        self._learner.close()

    def _analyse(self) -> Iterator[None]:
        focused, moment = self._focus
        for source in sorted(self._sources, key=lambda source: source != focused):
            footage = self._logbook.footage(source)
            here = chunk_at(moment) if source == focused else 0
            ahead_first = sorted(footage.missing(), key=lambda number: number < here)
            for chunk in footage.analyse(ahead_first, threads=1):
                if chunk and source == self._focus[0]:
                    self._learner.wake()
                if self._analyst.woken:
                    return
                yield

    def _learn(self) -> Iterator[None]:
        project = self._logbook.project
        self._tutor = self._tutor or Tutor(project, self._logbook.footage, self._report, 1)
        try:
            self.knowledge = knowledge = self._tutor.catch_up()
        finally:
            self.task = None
        source = self._focus[0]
        footage = self._logbook.footage(source)
        scoreboard = self._scoreboards.setdefault(source, Scoreboard(footage))
        survey, due = footage.survey, 0.0
        while knowledge.model.trained and scoreboard.advance(knowledge.model, self._focus[1]):
            if time.monotonic() > due:
                self._publish(source, scoreboard.findings(knowledge))
                due = time.monotonic() + _SECONDS_BETWEEN_RESULTS
            if self._logbook.history() is not knowledge.history:
                self._learner.wake()
                return
            yield
        self._publish(source, scoreboard.findings(knowledge))
        self._logbook.save_found(source, self.findings[source].entries, knowledge, survey)

    def _publish(self, source: str, findings: Findings) -> None:
        self.findings = self.findings | {source: findings}
        self._on_change()

    def _report(self, name: str, done: float, total: float) -> None:
        self._learner.check_open()
        self.task = Task(name, done, total) if done < total else None
        self._on_change()
