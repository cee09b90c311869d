"""A live log as a stream of news: each entry as it opens and closes, and each gap."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from functools import cache

from savl.export.log import LogEntry
from savl.pipeline.scoring.ranges import BRIDGE_SECONDS, SMOOTHING_SECONDS
from savl.pipeline.sessions.monitor import View
from savl.pipeline.sessions.session import Session
from savl.project.entries import Entry, Origin
from savl.project.history import History
from savl.project.sources import Clip, display_names

_SETTLING_SECONDS = BRIDGE_SECONDS + SMOOTHING_SECONDS
"""Until this long after its end, and unless a cut ended it, an entry may yet run on."""


class News(StrEnum):
    OPEN = "open"
    CLOSE = "close"
    WITHDRAW = "withdraw"
    """An open entry did not stand up to the frames that followed."""
    GAP = "gap"


@dataclass(frozen=True)
class Bulletin:
    news: News
    entry: LogEntry

    def columns(self) -> dict[str, str | int | float]:
        return {"event": self.news, **self.entry.columns()}


class Reporter:
    """Compares each view of one source with what has been reported of it.

    Args:
        since: Where its recording was resumed. What came before is no news.
    """

    def __init__(self, clip: Clip, name: str, since: Fraction = Fraction(0)) -> None:
        self._clip = clip
        self._name = name
        self._open: dict[str, LogEntry] = {}
        self._closed_until: dict[str, Fraction] = defaultdict(lambda: since)
        self._gaps = sum(gap.start < since for gap in clip.gap_entries)

    def report(self, view: View, history: History, *, final: bool = False) -> Iterator[Bulletin]:
        yield from self._follow_categories(history)
        unreported = defaultdict(list)
        for entry in view.log:
            if entry.origin != Origin.SUGGESTION and entry.end > self._closed_until[entry.category]:
                unreported[entry.category].append(entry)
        for id_ in history.categories:
            entries = unreported[id_]
            if last := self._open.get(id_):
                entries = [entry for entry in entries if entry.end > last.start]
                if not entries or entries[0].start > last.end:
                    yield Bulletin(News.WITHDRAW, self._open.pop(id_))
            for entry in entries:
                rest = replace(entry, start=max(entry.start, self._closed_until[id_]))
                named = LogEntry.of(rest, self._name, self._clip, history)
                if id_ not in self._open:
                    yield Bulletin(News.OPEN, named)
                self._open[id_] = named
                if not (final or _is_settled(entry, view)):
                    break
                yield self._close(id_)
        for gap in self._clip.gap_entries[self._gaps :]:
            self._gaps += 1
            yield Bulletin(News.GAP, LogEntry.of(gap, self._name, self._clip, history))

    def _follow_categories(self, history: History) -> Iterator[Bulletin]:
        """Close each entry whose category has gone or been renamed, under the name that it had."""
        for id_, entry in list(self._open.items()):
            category = history.categories.get(id_)
            if category is None or category.name != entry.category:
                yield self._close(id_)
        # What was reported of a category is no news of the one that has taken it in.
        for id_, until in list(self._closed_until.items()):
            if (successor := history.tree.resolve(id_)) and successor not in self._open:
                self._closed_until[successor] = max(until, self._closed_until[successor])

    def _close(self, category: str) -> Bulletin:
        entry = self._open.pop(category)
        self._closed_until[category] = entry.end
        return Bulletin(News.CLOSE, entry)


def broadcast(
    session: Session,
    on_news: Callable[[Bulletin], object],
    on_problem: Callable[[str], object],
    stop: threading.Event,
) -> None:
    """Report on a session's feeds until they end or are stopped, by `stop` or by Ctrl-C."""
    problems: list[str] = []

    @cache
    def reporter(source: str) -> Reporter:
        clip, names = session.clips[source], display_names(session.logbook.project.sources.all())
        return Reporter(clip, names[source], clip.tape.resumed_at if clip.tape else Fraction(0))

    def report(*, final: bool) -> None:
        for source in session.clips:
            view = session.view(source)
            for bulletin in reporter(source).report(view, session.logbook.history(), final=final):
                on_news(bulletin)
            for problem in view.problems:
                if problem not in problems:
                    on_problem(problem)
            problems[:] = view.problems

    changed = threading.Event()
    session.subscribe(changed.set)
    with suppress(KeyboardInterrupt):
        while session.feeds.live and not stop.is_set():
            changed.wait()
            changed.clear()
            report(final=False)
    session.feeds.close()
    session.settle()
    report(final=True)


def _is_settled(entry: Entry, view: View) -> bool:
    ends_its_shot = entry.end in view.cuts or any(entry.end == start for start, _ in view.gaps)
    return ends_its_shot or view.scored_until - entry.end > _SETTLING_SECONDS
