"""Which untagged frames serve as weak negatives: those watched close to other tagging."""

from bisect import bisect_left
from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby

from savl.pipeline.footage import Survey
from savl.pipeline.spans import Span, Spans
from savl.project.events import Statement, Watched
from savl.project.history import History

NEAR = Fraction(30)
"""An operator who pressed a key this near was paying attention."""
FRAMES_PER_TAG = 6
_SECONDS_PER_FRAME = 5
"""A long shot gives a frame for each stretch of this length."""


def attended(history: History, source: str) -> dict[Span, Watched]:
    """The watched spans near a tag, each with the latest event that covers it."""
    near = Spans((time - NEAR, time + NEAR) for time in _tag_times(history, source))
    return {
        Span(start, end): watched
        for watched in history.watched.get(source, ())
        for start, end in Spans(near.gaps_in(watched.time, watched.end)).gaps_in(
            watched.time, watched.end
        )
    }


def watched_frames(
    history: History, source: str, survey: Survey, logged: Spans
) -> Iterator[tuple[Fraction, Watched]]:
    """In order, the few sample times nearest each tag that went by outside the `logged` spans."""
    seen = {
        time: watched
        for span, watched in attended(history, source).items()
        for time in survey.times_in(*span)
        if time not in logged
    }

    def piece(time: Fraction) -> tuple[Fraction, int]:
        start = survey.shot_at(time).start
        return start, (time - start) // _SECONDS_PER_FRAME

    pieces = [list(times) for _, times in groupby(sorted(seen, key=float), piece)]
    candidates = [times[len(times) // 2] for times in pieces]
    seconds, chosen = [float(time) for time in candidates], set()
    for tag in map(float, _tag_times(history, source)):
        after = bisect_left(seconds, tag)
        around = range(max(after - FRAMES_PER_TAG, 0), min(after + FRAMES_PER_TAG, len(seconds)))
        chosen.update(sorted(around, key=lambda i: abs(seconds[i] - tag))[:FRAMES_PER_TAG])
    return ((candidates[index], seen[candidates[index]]) for index in sorted(chosen))


def _tag_times(history: History, source: str) -> list[Fraction]:
    learnt = history.learnt
    return [
        time
        for said in history.said_of(source)
        if said.category is None or said.category in learnt
        for time in {said.time, _last_moment(history, said)}
    ]


def _last_moment(history: History, tag: Statement) -> Fraction:
    hold = history.holds.get(tag.id)
    return hold.until if hold else tag.end or tag.time
