"""From the journal to the frames that the bank learns from."""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction

from savl.arrays import Floats
from savl.learning.examples import Example
from savl.pipeline.footage import Footage
from savl.pipeline.labelling import Labeller, moments
from savl.pipeline.operator_log import OperatorLog
from savl.pipeline.taught_frames import TaughtFrames, requests
from savl.pipeline.watched_frames import watched_frames
from savl.project.events import Statement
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
        for request in requests(history):
            source = request.said.source
            for frame in self._taught.of(request):
                order[source, frame.time] = None
                vectors[source][frame.time] = frame.vector
                said[source][frame.time].append(request.said)
        tagged: dict[tuple[str, Fraction], Example] = {}
        watched: list[Example] = []
        for source in said:
            footage = self._footage_of(source)
            survey = footage.survey
            log = OperatorLog(history, footage.clip, survey)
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
                watched.append(
                    Example(f"{source} {time}", vector, labels, f"{source} {groups[time]}")
                )
        return tuple(tagged[key] for key in order), tuple(watched)

    def _sampled(self, footage: Footage, times: list[Fraction]) -> dict[Fraction, Floats]:
        known = self._watched_vectors[footage.clip.id]
        unread = [time for time in times if time not in known]
        known.update(zip(unread, footage.samples(unread), strict=True))
        wanted = self._watched_vectors[footage.clip.id] = {time: known[time] for time in times}
        return wanted
