"""When each category is on screen, and for how long in all."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import NamedTuple

from savl.export.log import Log, SourceLog
from savl.project.entries import Origin

type _Span = tuple[float, float]
"""In floats, which are exact enough to draw and to total, and many times quicker."""

_TICKS = 4


@dataclass
class Appearances:
    """A category's in one source, with those of the categories inside it, in order."""

    parents: tuple[str, ...]
    logged: list[_Span] = field(default_factory=list)
    suggested: list[_Span] = field(default_factory=list)


class ScreenTime(NamedTuple):
    category: str
    depth: int
    seconds: float
    entries: int


class Lane(NamedTuple):
    category: str
    logged: str
    """An SVG path, on a grid one unit high."""
    suggested: str


def spans_by_category(source: SourceLog) -> dict[str, Appearances]:
    found: dict[str, Appearances] = {}
    for entry in source.entries:
        span, keywords = (float(entry.start), float(entry.end)), entry.keywords
        for depth, name in enumerate(keywords, 1):
            own = found.get(name) or found.setdefault(name, Appearances(keywords[depth:]))
            (own.suggested if entry.origin is Origin.SUGGESTION else own.logged).append(span)
    return found


def screen_times(log: Log, sources: Iterable[dict[str, Appearances]]) -> list[ScreenTime]:
    """The longest first, each under its parent. Overlaps count once, and suggestions never."""
    totals: dict[str, float] = defaultdict(float)
    counts: dict[str, int] = defaultdict(int)
    paths = {}
    for by_category in sources:
        for name, appearances in by_category.items():
            totals[name] += sum(end - start for start, end in _united(appearances.logged))
            counts[name] += len(appearances.logged)
            paths[name] = (*reversed(appearances.parents), name)
    shown = [name for name in log.categories if counts[name]]
    shown.sort(key=lambda name: [(-totals[each], each) for each in paths[name]])
    return [ScreenTime(name, len(paths[name]) - 1, totals[name], counts[name]) for name in shown]


def lanes(
    source: SourceLog, by_category: dict[str, Appearances], order: Sequence[str], columns: int
) -> list[Lane]:
    """Entries that touch the same column share a bar, which bounds the size of the drawing."""
    scale = columns / (float(source.clip.info.duration) or 1)

    def path(spans: list[_Span]) -> str:
        bars = _united((int(start * scale), ceil(end * scale)) for start, end in _united(spans))
        return "".join(f"M{start} 0H{end}V1H{start}Z" for start, end in bars)

    names = dict.fromkeys([*(name for name in order if name in by_category), *by_category])
    return [Lane(n, path(by_category[n].logged), path(by_category[n].suggested)) for n in names]


def ticks(source: SourceLog) -> list[str]:
    """Evenly spaced labels, from the start to the end."""
    clip = source.clip
    times = [clip.info.duration * step / _TICKS for step in range(_TICKS + 1)]
    if clip.album:
        return [str(clip.album.number_at(time) + 1) for time in times]
    return list(map(clip.clock.shifted(source.shift).timecode, times))


def _united(in_order: Iterable[_Span]) -> Iterator[_Span]:
    spans = iter(in_order)
    for start, end in spans:
        for next_start, next_end in spans:
            if next_start > end:
                yield start, end
                start, end = next_start, next_end
            elif next_end > end:
                end = next_end
        yield start, end
