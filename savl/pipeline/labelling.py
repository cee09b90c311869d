"""What each taught or watched frame of a clip says about each category."""

from collections.abc import Iterable
from fractions import Fraction

from savl.learning.examples import Label
from savl.pipeline.footage import Survey
from savl.pipeline.operator_log import OperatorLog
from savl.pipeline.spans import Spans
from savl.project.entries import Origin
from savl.project.events import Statement, Tagged, Watched
from savl.project.history import History

LINGERING = Fraction(15)
"""In the same shot, a category may well still be there this long before or after its entry."""
SAME_MOMENT = Fraction(10)
LONGEST_MOMENT = Fraction(30)
_SILENCE_OVER = {Origin.AUTO: Label.LEFT_STANDING, Origin.SUGGESTION: Label.PASSED_OVER}


class Labeller:
    def __init__(self, history: History, log: OperatorLog, survey: Survey) -> None:
        self._history = history
        self._logged = {id_: log.covered(id_) for id_ in history.learnt}
        self._lingering = {
            id_: Spans(
                (
                    max(start - LINGERING, survey.shot_at(start).start),
                    min(end + LINGERING, survey.shot_at(max(start, end - Fraction(1, 1000))).end),
                )
                for start, end in logged
            )
            for id_, logged in self._logged.items()
        }

    def tagged(self, time: Fraction, statements: list[Statement]) -> dict[str, Label]:
        """The labels of a frame of which these things were said. The last word stands."""
        labels: dict[str, Label] = {}
        if tags := [said for said in statements if isinstance(said, Tagged)]:
            labels = self._unstated(time, tags[-1], Label.IMPLIED_NO, self._logged)
        for said in statements:
            if said.category:
                labels[said.category] = Label.YES if isinstance(said, Tagged) else Label.NO
            else:
                labels |= {
                    id_: Label.NO if self._existed(id_, said) else Label.WEAK_NO
                    for id_ in self._logged
                }
        return labels

    def watched(self, time: Fraction, watched: Watched) -> dict[str, Label]:
        labels = self._unstated(time, watched, Label.WEAK_NO, self._lingering)
        return {id_: label for id_, label in labels.items() if self._existed(id_, watched)}

    def _unstated(
        self, time: Fraction, event: Statement | Watched, absent: Label, present: dict[str, Spans]
    ) -> dict[str, Label]:
        """What silence means. Nobody tags what is logged already, or what has no key yet."""
        shown = {e.category: _SILENCE_OVER[e.origin] for e in event.shown if e.holds(time)}
        return {
            id_: shown.get(id_, absent if self._existed(id_, event) else Label.WEAK_NO)
            for id_, spans in present.items()
            if time not in spans
        }

    def _existed(self, category: str, event: Statement | Watched) -> bool:
        return self._history.came_before(category, event.id)


def moments(times: Iterable[Fraction], survey: Survey) -> dict[Fraction, Fraction]:
    """Group near-duplicate frames, mapping each time to the first of its group.

    A group is a shot. A camera that never cuts would then give one group and no evidence, so
    a long gap or a long run starts another.
    """
    groups: dict[Fraction, Fraction] = {}
    first = previous = None
    for time in sorted(times, key=float):
        if (
            first is None
            or previous is None
            or survey.shot_at(time).start > previous
            or time - previous > SAME_MOMENT
            or time - first > LONGEST_MOMENT
        ):
            first = time
        groups[time], previous = first, time
    return groups
