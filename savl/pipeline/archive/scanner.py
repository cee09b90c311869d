"""Bringing a project's sources up to date: analysed, stored and scored."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from savl.errors import SavlError, StorageError
from savl.media.folders import place_of
from savl.media.start_timecode import timecode_warning
from savl.pipeline.analysis.digests import lacks_digests
from savl.pipeline.analysis.footage import Footage
from savl.pipeline.archive.depot import Depot
from savl.pipeline.archive.finding import Found
from savl.pipeline.archive.intake import Failure, identify
from savl.pipeline.archive.lanes import Lanes
from savl.pipeline.archive.meter import Meter
from savl.pipeline.archive.pieces import Crew, Job, Piece
from savl.pipeline.logbook import Logbook
from savl.pipeline.teaching.tutor import Knowledge
from savl.progress import Progress
from savl.project.database import DamagedError
from savl.project.entries import Origin
from savl.project.sources import Clip

_CHECKING = "Checking files"


@dataclass
class ScanReport:
    new_tags: int = 0
    entries: int = 0
    suggestions: int = 0
    sources: int = 0
    """How many were logged."""
    skipped: int = 0
    """How many of those had been scanned before."""
    failures: dict[Path, str] = field(default_factory=dict)
    """Why each of the others was not."""


class Scanner:
    """One run over any number of sources. It holds only the footage that it is working on.

    Args:
        learn: Gives what the journal teaches, as it now stands.
        on_problem: Told at once of each source that cannot be read.
        cluster: Reads the video files, in place of this machine.
    """

    def __init__(
        self,
        logbook: Logbook,
        learn: Callable[[], Knowledge],
        progress: Progress,
        on_problem: Callable[[str], object] | None = None,
        cluster: Crew | None = None,
    ) -> None:
        self._logbook = logbook
        self._learn = learn
        self._progress = progress
        self._on_problem = on_problem
        self._cluster = cluster
        self._lanes = Lanes(logbook.project.recogniser)
        self._failed: set[str] = set()
        self.report = ScanReport()
        self.warnings: list[str] = []
        """Why the log may be incomplete."""

    def scan(self, sources: Sequence[Found]) -> list[Clip]:
        """Log sources, doing only what is not stored already. Returns those that needed any."""
        self._failed.clear()
        taken = []
        jobs: list[Job] = []
        for clip in self._taken_in(sources):
            taken.append(clip)
            jobs += filter(None, [self._job_for(clip)])
        self.report.skipped += len(taken) - len(jobs) - len(self._failed)
        self._analyse(jobs)
        logged = [clip for clip in taken if clip.id not in self._failed]
        self._finish_digests(list(filter(lacks_digests, logged)))
        self.conclude([clip.id for clip in logged])
        return [job.clip for job in jobs if job.clip.id not in self._failed]

    def watch(
        self, arrivals: Iterable[Sequence[Found]], on_logged: Callable[[Clip], object]
    ) -> None:
        """Log each batch as it comes. Ctrl-C is the ordinary way for that to end."""
        with suppress(KeyboardInterrupt):
            for batch in arrivals:
                for clip in self.scan(batch):
                    on_logged(clip)
                # The end may be days away, so nothing is saved up for it.
                while self._on_problem and self.warnings:
                    self._on_problem(self.warnings.pop(0))

    def catch_up(self, clips: Iterable[Clip]) -> None:
        """Analyse what is missing of sources in the project. Those out of reach are warned of."""
        earlier = set(self.report.failures)
        self._analyse(list(filter(None, map(self._job_for, clips))))
        self.warnings += (why for at, why in self.report.failures.items() if at not in earlier)

    def conclude(self, sources: Sequence[str]) -> None:
        """Score sources, and count them and their entries in the report."""
        for source in self._scored(sources, must_score=True):
            log = self._logbook.log(source)
            if source in self._logbook.project.sources.garbled:
                self._logbook.rescore(source, self._learn())
                log = self._logbook.log(source)
            origins = Counter(entry.origin for entry in log)
            self.report.sources += 1
            self.report.entries += origins[Origin.OPERATOR] + origins[Origin.AUTO]
            self.report.suggestions += origins[Origin.SUGGESTION]

    def refresh(self, clips: Sequence[Clip], *, must_score: bool = True) -> None:
        """Re-score whatever is out of date."""
        for _ in self._scored([clip.id for clip in clips], must_score=must_score):
            pass

    def _taken_in(self, sources: Sequence[Found]) -> Iterator[Clip]:
        for found in sources:
            self.report.failures.pop(place_of(found.path), None)
        in_place: set[str] = set()
        for done, outcome in enumerate(identify(sources, self._logbook)):
            self._progress(_CHECKING, done, len(sources))
            if isinstance(outcome, Failure):
                self._fail(outcome)
            elif clip := self._added(outcome, in_place):
                in_place.add(clip.id)
                yield clip
        self._progress(_CHECKING, len(sources), len(sources))

    def _added(self, clip: Clip, in_place: Container[str]) -> Clip | None:
        sources = self._logbook.project.sources
        if not clip.tape and sources.at(clip.path) == clip:
            return clip
        try:
            return self._logbook.add(sources.add(clip, in_place)).clip
        except StorageError, DamagedError:
            raise
        except SavlError as error:  # It could not be read through, to compare it with a known one.
            self._fail(Failure.of(clip.path, error))
            return None

    def _finish_digests(self, clips: Sequence[Clip]) -> None:
        """Of sources whose analysis was not all done in one go, or was done before they had any."""
        for done, clip in enumerate(clips, 1):
            for _ in self._logbook.footage(clip.id).finish_digests():
                self._progress(_CHECKING, done - 1, len(clips))
            self._progress(_CHECKING, done, len(clips))

    def _mend(self, source: str, *, must_score: bool) -> None:
        """Analyse what was discarded, or what a crash or a quick live source has left undone."""
        clip = self._logbook.footage(source).clip
        if clip.tape or source in self._logbook.project.features.discarded:
            try:
                self.catch_up([clip])
            except SavlError as error:
                if must_score:
                    raise
                self.warnings.append(f"{clip.path} could not be analysed further: {error}")

    def _job_for(self, clip: Clip) -> Job | None:
        footage = Footage(self._logbook.project, clip, self._logbook.options.every)
        missing = footage.missing()
        try:
            return Job.of(clip, missing, footage.spacing) if missing else None
        except (SavlError, OSError) as error:
            self._fail(Failure.of(clip, error))
            return None

    def _analyse(self, jobs: list[Job]) -> None:
        if not jobs:
            return
        meter, depot = Meter(jobs, self._progress), Depot(self._logbook, jobs)
        shares: dict[Crew, list[Job]] = {}
        for job in jobs:
            is_file = not (job.clip.tape or job.clip.album)
            shares.setdefault((is_file and self._cluster) or self._lanes, []).append(job)
        for crew, share in shares.items():
            count = sum(1 for _ in self._pieces(share))
            with closing(crew.read(self._pieces(share), count)) as outcomes:
                for outcome in outcomes:
                    if isinstance(outcome, Failure):
                        self._fail(outcome)
                    depot.take(outcome)
                    meter.count(outcome)
        meter.finish()

    def _pieces(self, jobs: Iterable[Job]) -> Iterator[Piece]:
        pieces = (piece for job in jobs for piece in job.pieces())
        return (piece for piece in pieces if piece.clip.id not in self._failed)

    def _scored(self, sources: Sequence[str], *, must_score: bool) -> Iterator[str]:
        logbook, knowledge, can_score = self._logbook, None, True
        for done, source in enumerate(sources, 1):
            self._mend(source, must_score=must_score)
            try:
                if can_score and logbook.is_stale(source):
                    if knowledge is None:
                        knowledge = self._learn()
                        self.warnings += knowledge.problems
                    logbook.rescore(source, knowledge)
            except SavlError as error:
                if must_score:
                    raise
                # What the operator logged needs no model, so it is never held back for want of one.
                self.warnings.append(f"Automatic entries are as they were last scored: {error}")
                can_score = False
            footage = logbook.footage(source)
            timecode = timecode_warning(footage.clip.path, footage.clip.info)
            self.warnings += filter(None, [footage.shortfall(), timecode])
            if knowledge:
                self._progress("Scoring", done, len(sources))
            yield source

    def _fail(self, failure: Failure) -> None:
        self._failed.update(filter(None, [failure.source]))
        if failure.path not in self.report.failures:
            self.report.failures[failure.path] = failure.reason
            if self._on_problem:
                self._on_problem(failure.reason)
