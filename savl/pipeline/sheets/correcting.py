"""The edits that corrections to an exported log come to, as if made in the console."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from hashlib import blake2b
from itertools import count

from savl.pipeline.edits.entry_edits import Change, changed
from savl.pipeline.log.found import Found
from savl.pipeline.logbook import Logbook
from savl.pipeline.sheets.corrected_log import Corrections
from savl.pipeline.sheets.correction import Correction, Verdict, times_of
from savl.pipeline.sheets.renoting import Notebook
from savl.pipeline.sheets.tagging import named
from savl.project.entries import Entry, Origin
from savl.project.events import Denied, Event, Revised, Tagged
from savl.project.history import History
from savl.project.sources import Clip
from savl.tables.sheet import first_of
from savl.tables.table import blaming

_DIGEST_BYTES = 8
_FIRST = "-0"
"""How the id of a row's step ends, and that of any entry that it adds."""


def apply_corrections(
    logbook: Logbook, corrections: Corrections, warn: Callable[[str], object]
) -> int:
    """Save all or none, and return how many rows changed anything."""
    known = {clip.id for clip in logbook.project.sources.all()}
    source_of = cache(lambda clip: clip if clip.id in known else logbook.add(clip).clip)
    rows = [replace(row, clip=source_of(row.clip)) for row in corrections.rows]
    corrections = replace(corrections, rows=rows)
    doubts: list[str] = []

    def correcting(history: History) -> list[Event]:
        events, doubts[:] = _correcting(logbook, history, corrections)
        return events

    saved = logbook.project.journal.amend(correcting)
    for warning in [*corrections.warnings, *doubts]:
        warn(warning)
    return len({event.step_id for event in saved if event.step_id.endswith(_FIRST)})


def _correcting(
    logbook: Logbook, history: History, corrections: Corrections
) -> tuple[list[Event], list[str]]:
    """The events, and a warning for each row that may have been meant otherwise."""
    keyed = {_key(row, history): row for row in corrections.rows}
    fresh = {key: row for key, row in keyed.items() if key + _FIRST not in history.positions}
    editor = cache(lambda clip: _Editor(logbook, history, clip, corrections))
    names = {key: editor(row.clip).category_name(row) for key, row in fresh.items()}
    events, ids = named(history, filter(None, names.values()))
    for key, row in fresh.items():
        with blaming(row.place):
            made, step = editor(row.clip).events(row, key, ids.get(names[key] or "")), key + _FIRST
            events += (e.model_copy(update={"step": step, "operator": row.operator}) for e in made)
    clips = dict.fromkeys(row.clip for row in fresh.values())
    doubts = [doubt for clip in clips for doubt in editor(clip).doubts()]
    if undone := [row.place for key, row in keyed.items() if _is_undone(key, history)]:
        doubts.append(
            f"{first_of(undone)}: This correction was undone, so it was not made again. "
            "To make it, correct a new export."
        )
    return events, doubts


def _key(row: Correction, history: History) -> str:
    """Which row this is, and then what it says. Its events' ids begin with it."""
    if not row.imported:
        which = f"{row.clip.id} {row.id} {row.receipt or (row.name, times_of(row))}"
        return _digests(which, repr(row.edits))
    # An import that has been undone can be made again.
    which, what = f"{row.clip.id} {row.id}", f"{row.edits!r} {row.imported.revision}"
    keys = (_digests(which, f"{what} {attempt}") for attempt in count())
    return next(key for key in keys if not _is_undone(key, history))


def _digests(*texts: str) -> str:
    return "-".join(blake2b(t.encode(), digest_size=_DIGEST_BYTES).hexdigest() for t in texts)


def _is_undone(key: str, history: History) -> bool:
    position = history.positions.get(key + _FIRST)
    return position is not None and not history.stands(history.journal[position])


class _Editor:
    """Corrects one source's log."""

    def __init__(self, logbook: Logbook, history: History, clip: Clip, sheet: Corrections) -> None:
        self._history = history
        self._clip = clip
        log = logbook.log(clip.id)
        self._own = {entry.id: entry for entry in log if entry.origin == Origin.OPERATOR}
        self._own_by_claim = {(e.category, e.start, e.end): e for e in self._own.values()}
        self._own_by_row = {id_.partition("-")[0]: entry for id_, entry in self._own.items()}
        self._in_view = Found([entry for entry in log if entry.origin != Origin.OPERATOR])
        self._notebook = Notebook(history, clip.id, log)
        added = (row for row in sheet.rows if row.clip.id == clip.id and not row.receipt)
        restated = {(history.find(row.name), *times_of(row)) for row in added}
        self._unlisted = [
            entry
            for claim, entry in self._own_by_claim.items()
            if entry.id.endswith(_FIRST) and entry.id not in sheet.listed and claim not in restated
        ]
        """The entries that new rows made before, and that no row now stands for."""
        self._added: list[Correction] = []

    def category_name(self, row: Correction) -> str | None:
        """The one that a row gives, unless it keeps its entry's, which may have been renamed."""
        is_settled = row.receipt and (row.edits.verdict == Verdict.DELETED or self._entry_of(row))
        return row.edits.category if is_settled else row.name

    def events(self, row: Correction, key: str, category: str | None) -> Iterator[Event]:
        ids = (f"{key}-{number}" for number in count())
        same = self._own_by_claim.get((category or "", *times_of(row)))
        author = key.partition("-")[0]
        imported = self._own_by_row.get(author) if row.imported else None
        entry = self._entry_of(row) or imported or same or self._take_earlier_version(row, category)
        if entry:
            entry = yield from self._revise(entry, category, row, ids)
        elif category:
            entry = yield from self._add(category, row, ids)
        elif self._notebook.is_moved(row):
            yield from self._notebook.move(row, ids)
            return
        if row.edits.notes is not None:
            yield from self._notebook.rewrite(row, entry, author, ids)

    def doubts(self) -> Iterator[str]:
        """A row that is relabelled, or moved at both ends, looks just like a second new row."""
        for row in self._added:
            start, end = times_of(row)
            if earlier := next(
                (e for e in self._unlisted if e.start < end and start < e.end), None
            ):
                name = self._history.categories[earlier.category].name
                yield (
                    f"{row.place}: This was added beside the {name!r} at "
                    f"{self._clip.clock.timecode(earlier.start)}, which an earlier row added. "
                    "If it was meant to replace that, export again and set that row's status to "
                    "delete."
                )

    def _entry_of(self, row: Correction) -> Entry | None:
        """The operator's own as it is now, or the recogniser's as it was exported."""
        receipt = row.receipt
        if own := self._own.get(row.id):
            return own
        if receipt and receipt.origin in (Origin.AUTO, Origin.SUGGESTION):
            exported_as, _, _ = row.id.rpartition("@")
            if category := self._history.tree.resolve(exported_as):
                return Entry(category, receipt.start, receipt.end, receipt.origin, given_id=row.id)
        return None

    def _take_earlier_version(self, row: Correction, category: str | None) -> Entry | None:
        """A new row has no id, so once trimmed it is known by its category and its other edge."""
        if row.receipt or row.imported or row.edits.verdict == Verdict.DELETED:
            return None
        start, end = times_of(row)
        for entry in self._unlisted:
            if entry.category == category and (entry.start == start or entry.end == end):
                self._unlisted.remove(entry)
                return entry
        return None

    def _revise(
        self, was: Entry, category: str | None, row: Correction, ids: Iterator[str]
    ) -> Generator[Event, None, Entry | None]:
        now, edits = None, row.edits
        if edits.verdict != Verdict.DELETED:
            change = Change(category, edits.start, edits.end, edits.rating)
            now = changed(was, change, was.operator, self._clip.info.duration)
        if now != was:
            subject = now or was
            shown = self._shown(subject.start, subject.end, besides=was.category)
            source = self._clip.id
            yield Revised(id=next(ids), source=source, was=was, now=now, shown=shown, remote=True)
        self._notebook.follow(was, now)
        return now

    def _add(
        self, category: str, row: Correction, ids: Iterator[str]
    ) -> Generator[Event, None, Entry]:
        start, end = times_of(row)
        kind = Denied if row.edits.verdict == Verdict.DELETED else Tagged
        said = kind(
            id=next(ids),
            source=self._clip.id,
            category=category,
            time=start,
            end=end,
            shown=self._shown(start, end, besides=category),
            remote=True,
        )
        yield said
        entry = Entry(
            category, start, end, Origin.OPERATOR, given_id=said.id, operator=row.operator
        )
        if isinstance(said, Denied):
            return replace(entry, category="")
        if not (row.receipt or row.imported):
            self._added.append(row)
        if row.edits.rating:
            rated = replace(entry, rating=row.edits.rating)
            yield Revised(id=next(ids), source=said.source, was=entry, now=rated, remote=True)
        return entry

    def _shown(self, start: Fraction, end: Fraction, besides: str) -> tuple[Entry, ...]:
        return tuple(e for e in self._in_view.during(start, end) if e.category != besides)
