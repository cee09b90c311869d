"""The key presses that a list of tags comes to."""

import functools
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from savl.errors import SavlError
from savl.pipeline.edits.category_edits import ensuring
from savl.pipeline.log.found import Found
from savl.pipeline.logbook import Logbook
from savl.pipeline.sessions.shown_logs import ShownLogs
from savl.pipeline.sheets.annotating import ListedNotes, fresh_id, noted_rows
from savl.pipeline.sheets.precedence import ListedStatements, key_of
from savl.pipeline.sheets.tag_list import TagRow
from savl.project.categories import Category, likeness
from savl.project.entries import Entry
from savl.project.events import Denied, Event, Statement, Tagged, Watched
from savl.project.history import History
from savl.project.sources import Clip


def apply_tag_list(logbook: Logbook, rows: Sequence[TagRow], *, partial: bool = False) -> int:
    """Save tags as key presses would be, all or none. Returns how many were new.

    Applying the same rows again changes nothing, unless they have been undone or contradicted.
    """
    saved = logbook.project.journal.amend(
        lambda history: _applying(logbook, history, rows, partial)
    )
    return sum(isinstance(event, Statement) for event in saved)


def apply_key_press(logbook: Logbook, row: TagRow) -> None:
    """Save one tag as the console does: it always counts, and says nothing of other footage."""
    clip = logbook.add(row.clip).clip
    shown = ShownLogs(logbook).during(clip.id, None, row.time, row.end)

    def pressing(history: History) -> list[Event]:
        added, ids = named(history, [row.category])
        return [*added, _statement(row, clip, ids[row.category], shown, logbook.options.tap_reach)]

    logbook.project.journal.amend(pressing)


def apply_viewing(logbook: Logbook, clip: Clip, start: Fraction, end: Fraction) -> None:
    """Save that a span was watched, without the recogniser's entries in view."""
    if not start < end <= clip.info.duration:
        raise SavlError("What was watched must end after it starts, and within its source.")
    logbook.project.journal.append(Watched(source=logbook.add(clip).clip.id, time=start, end=end))


def named(history: History, names: Iterable[str]) -> tuple[list[Event], dict[str, str]]:
    """The events that add whichever categories are new, and the id for each spelling."""
    spellings = dict.fromkeys(names)
    first: dict[str, str] = {}
    for name in spellings:
        first.setdefault(history.find(name) or likeness(name), name)
    added = ensuring(history, map(Category, first.values()))
    history = history.extended(added)
    return added, {name: history.require(name) for name in spellings}


def _applying(
    logbook: Logbook, history: History, rows: Sequence[TagRow], partial: bool
) -> list[Event]:
    events, ids = named(history, (row.category for row in rows if row.category))
    by_clip: dict[Clip, list[TagRow]] = defaultdict(list)
    for row in rows:
        by_clip[row.clip].append(row)
    tagger = _Tagger(logbook, history, ids, partial)
    for clip, clip_rows in by_clip.items():
        events += tagger.events(logbook.add(clip).clip, clip_rows)
    return events


class _Tagger:
    """Makes the events of one list."""

    def __init__(
        self, logbook: Logbook, history: History, ids: dict[str, str], partial: bool
    ) -> None:
        self._logbook = logbook
        self._history = history
        self._ids = ids
        self._partial = partial
        self._listed = ListedStatements(history)
        self._notes = ListedNotes(history, ids)

    def events(self, clip: Clip, rows: list[TagRow]) -> Iterator[Event]:
        found = self._logbook.project.sources.found(clip.id)
        if not self._partial:
            tagged = [(self._ids[r.category], r.time) for r in rows if r.category and r.present]
            found = _relied_on(found, tagged)
        in_view, reach = Found(found), self._logbook.options.tap_reach
        said = (
            _statement(row, clip, self._ids[row.category], in_view.during(row.time, row.end), reach)
            for row in rows
            if row.category
        )
        new = {key_of(each): self._listing(each) for each in self._listed.unsaid(list(said))}
        noted = noted_rows(clip, rows, self._ids)
        for key, statement in new.items():
            yield statement
            if key in noted:
                yield from self._notes.saving(key, noted.pop(key), statement.id)
        for key, row in noted.items():
            yield from self._notes.saving(key, row)
        if new and not self._partial:
            yield Watched(
                # Rows are undone from the last, so this goes when they all have.
                step=next(iter(new.values())).id,
                source=clip.id,
                time=Fraction(0),
                end=clip.info.duration,
                shown=tuple(found),
                # Silence is a no only about what the list's author was looking for.
                about=tuple(dict.fromkeys(self._ids.values())),
            )

    def _listing(self, said: Statement) -> Statement:
        key = key_of(said)
        id_ = fresh_id(self._history, key) if key in self._history.positions else key
        return said.model_copy(update={"id": id_, "remote": self._partial})


def _statement(
    row: TagRow, clip: Clip, category: str, shown: tuple[Entry, ...], reach: Fraction
) -> Statement:
    saying = functools.partial(Tagged, reach=reach) if row.present else Denied
    return saying(
        operator=row.operator,
        source=clip.id,
        category=category,
        time=row.time,
        end=row.end,
        shown=shown,
    )


def _relied_on(found: list[Entry], tagged: list[tuple[str, Fraction]]) -> list[Entry]:
    """The entries that the author of some tags had before them.

    Someone who tags most of what was found of a category already is not working from the log.
    """
    times: dict[str, list[Fraction]] = defaultdict(list)
    for category, time in sorted(tagged):
        times[category].append(time)
    repeats: Counter[str] = Counter()
    for entry in found:
        own = times[entry.category]
        repeats[entry.category] += (
            1 if bisect_left(own, entry.start) < bisect_left(own, entry.end) else -1
        )
    return [entry for entry in found if repeats[entry.category] <= 0]
