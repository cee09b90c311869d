"""Where readings are stored as they come in, in whatever order."""

from collections.abc import Iterable

from savl.pipeline.analysis.footage import Footage
from savl.pipeline.archive.intake import Failure
from savl.pipeline.archive.pieces import Job, Reading
from savl.pipeline.logbook import Logbook


class Depot:
    """Keeps a source open from its first reading to its last, and no longer."""

    def __init__(self, logbook: Logbook, jobs: Iterable[Job]) -> None:
        self._logbook = logbook
        self._awaited = {job.clip.id: sum(map(len, job.runs)) for job in jobs}
        self._open: dict[str, Footage] = {}

    def take(self, outcome: Reading | Failure) -> None:
        source = outcome.source or ""
        footage = self._open.pop(source, None)
        if isinstance(outcome, Failure):
            self._awaited[source] = 0
            return
        footage = footage or self._logbook.footage(source)
        footage.store(outcome.chunk, outcome.vectors, outcome.lost, outcome.digests)
        self._awaited[source] -= 1
        if self._awaited[source] > 0:
            self._open[source] = footage
