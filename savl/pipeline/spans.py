"""Arithmetic on half-open stretches of time."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple


class Span(NamedTuple):
    start: Fraction
    end: Fraction


class Spans:
    """A set of times, held as sorted spans that do not overlap.

    >>> taken = Spans([(4, 6), (1, 2), (5, 7)])
    >>> 2 in taken, [tuple(gap) for gap in taken.gaps_in(0, 9)]
    (False, [(0, 1), (2, 4), (7, 9)])
    """

    def __init__(self, spans: Iterable[tuple[Fraction, Fraction]] = ()) -> None:
        self._starts: list[Fraction] = []
        self._ends: list[Fraction] = []
        for start, end in sorted(spans):
            if self._ends and start < self._ends[-1]:
                self._ends[-1] = max(self._ends[-1], end)
            elif start < end:
                self._starts.append(start)
                self._ends.append(end)

    def __iter__(self) -> Iterator[Span]:
        return map(Span, self._starts, self._ends, strict=True)

    def __contains__(self, time: Fraction) -> bool:
        index = bisect_right(self._ends, time)
        return index < len(self._ends) and self._starts[index] <= time

    def gaps_in(self, start: Fraction, end: Fraction) -> Iterator[Span]:
        """The parts of a span that are not in the set."""
        for index in range(bisect_right(self._ends, start), len(self._ends)):
            if self._starts[index] >= end:
                break
            if self._starts[index] > start:
                yield Span(start, self._starts[index])
            start = self._ends[index]
        if start < end:
            yield Span(start, end)
