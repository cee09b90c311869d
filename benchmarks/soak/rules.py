"""What it means for a run to have stayed flat."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import mean
from typing import NamedTuple

ROWS = 8
LEARNING_ROWS = 4
"""After these every tag is undone, so that what the model holds cannot hide a leak."""

type Row = Mapping[str, float]


class Rule(NamedTuple):
    """How far a figure may rise from some rows of the table to others."""

    plain: float
    share: float = 0
    an_hour: float = 0
    early: Sequence[int] = (2, 3)
    """Before these, caches and pools are still filling."""
    late: Sequence[int] = (6, 7)


RULES = {
    "memory_mb": Rule(15, an_hour=5, early=[LEARNING_ROWS], late=[ROWS - 1]),
    "threads": Rule(2),
    "files": Rule(2),
    "page_mb": Rule(30),
    "heap_mb": Rule(2),
    "nodes": Rule(300),
    "picture_ms": Rule(100, share=0.25),
    "score_ms": Rule(100, share=0.25),
    "save_ms": Rule(40, share=0.25),
}


def breaches(rows: Sequence[Row]) -> Iterator[str]:
    def over(numbers: Sequence[int], name: str) -> float:
        return mean(rows[number][name] for number in numbers)

    for name, rule in RULES.items():
        early, late = over(rule.early, name), over(rule.late, name)
        hours = over(rule.late, "hours") - over(rule.early, "hours")
        most = early * (1 + rule.share) + rule.plain + rule.an_hour * hours
        if not late <= most:  # A figure that could not be measured is NaN, and fails too.
            yield f"{name} rose from {early:.1f} to {late:.1f}, past {most:.1f}."
