"""From the journal to the frames that the bank learns from."""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import cache

from savl.arrays import Floats
from savl.learning.examples import Example
from savl.pipeline.footage import Footage
from savl.pipeline.labelling import Labeller, moments
from savl.pipeline.operator_log import OperatorLog
from savl.pipeline.taught_frames import Request, TaughtFrames, requests
from savl.pipeline.watched_frames import watched_frames
from savl.project.events import Statement, Tagged
from savl.project.features import TaughtFrame
from savl.project.history import History


class FrameExamples:
    """Labels the tagged and the watched frames afresh for each state of the journal."""

    def __init__(self, taught: TaughtFrames, footage_of: Callable[[str], Footage]) -> None:
        self._taught = taught
        self._footage_of = footage_of
        self._watched_vectors: dict[str, dict[Fraction, Floats]] = defaultdict(dict)

    def examples(self, history: History) -> tuple[tuple[Example, ...], tuple[Example, ...]]:
        """The tagged frames in the order of their first tags, and the watched frames."""
        order: dict[tuple[str, Fraction], None] = {}
        vectors: dict[str, dict[Fraction, Floats]] = defaultdict(dict)
        said: dict[str, dict[Fraction, list[Statement]]] = defaultdict(lambda: defaultdict(list))

        @cache
        def log_of(source: str) -> OperatorLog:
            footage = self._footage_of(source)
            return OperatorLog(history, footage.clip, footage.survey)

        for request in requests(history):
            source = request.said.source
            for frame in self._still_taught(request, log_of(source)):
                order[source, frame.time] = None
                vectors[source][frame.time] = frame.vector
                said[source][frame.time].append(request.said)
        tagged: dict[tuple[str, Fraction], Example] = {}
        watched: list[Example] = []
        for source in said:
            footage = self._footage_of(source)
            survey, log = footage.survey, log_of(source)
            labeller = Labeller(history, log, survey)
            seen = {
                time: event
                for time, event in watched_frames(history, source, survey, log.covered())
                if time not in said[source]
            }
            groups = moments([*said[source], *seen], survey)
            for time, statements in said[source].items():
                labels = labeller.tagged(time, statements)
                tagged[source, time] = Example(
                    f"{source} {time}", vectors[source][time], labels, f"{source} {groups[time]}"
                )
            for time, vector in self._sampled(footage, list(seen)).items():
                labels = labeller.watched(time, seen[time])
                # A sample may borrow its features, so it is not the example that a tag on it gives.
                key = f"{source} {time} watched"
                watched.append(Example(key, vector, labels, f"{source} {groups[time]}"))
        return tuple(tagged[key] for key in order), tuple(watched)

    def _still_taught(self, request: Request, log: OperatorLog) -> list[TaughtFrame]:
        """A range stops teaching whatever part of it a later denial has cut off."""
        frames = self._taught.of(request)
        if request.end is None or not isinstance(request.said, Tagged):
            return frames
        logged = log.covered(request.said.category)
        # The first frame may have come on screen just before the range begins.
        return [frame for frame in frames if max(frame.time, request.start) in logged]

    def _sampled(self, footage: Footage, times: list[Fraction]) -> dict[Fraction, Floats]:
        known = self._watched_vectors[footage.clip.id]
        unread = [time for time in times if time not in known]
        known.update(zip(unread, footage.samples(unread), strict=True))
        wanted = self._watched_vectors[footage.clip.id] = {time: known[time] for time in times}
        return wanted
