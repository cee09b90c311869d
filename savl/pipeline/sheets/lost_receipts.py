"""Receipts for rows that have kept only their ids, made from what the project remembers.

A cell that says what its entry says now, or once said, is taken to be as it was exported. So an
old file takes nothing back, at the price that it cannot restore an earlier value on purpose.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache

from savl.errors import SavlError
from savl.media.timecode import Clock
from savl.pipeline.logbook import Logbook
from savl.pipeline.sheets.edges import EDGES
from savl.pipeline.sheets.past import Past, is_found
from savl.pipeline.sheets.receipt import RECEIPT_COLUMN, Receipt, digest, notes_in
from savl.pipeline.sheets.row_reader import Clips, Row
from savl.pipeline.sheets.tag_list import rating_in
from savl.project.categories import identity
from savl.project.entries import Entry, Origin
from savl.project.sources import Clip
from savl.tables.guarding import unguarded
from savl.tables.numbers import plain_number, whole_number
from savl.tables.sheet import first_of
from savl.tables.table import Cells, blaming


class Recollection:
    def __init__(self, logbook: Logbook | None, clips: Clips) -> None:
        self._logbook = logbook
        self._clips = clips
        self._past_of = cache(self._read_past)
        self._outdated: list[str] = []

    def completed(self, rows: list[Row]) -> list[Row]:
        """The rows with a receipt for each id, less those whose entries have left no trace."""
        pasts = {}
        for row in rows:
            if row.cells["id"] and not row.receipt:
                with blaming(row.place):
                    pasts[row.place] = self._past(row.cells)
        is_fresh = _is_fresh([(row.cells, pasts[row.place]) for row in rows if row.place in pasts])
        completed = []
        for row in rows:
            if row.place not in pasts:
                completed.append(row)
                continue
            with blaming(row.place):
                receipt, is_current = _recalled(row.cells, pasts[row.place], is_fresh=is_fresh)
            if receipt:
                completed.append(row._replace(receipt=receipt))
            if not is_current:
                self._outdated.append(row.place)
        return completed

    def warnings(self) -> list[str]:
        if not self._outdated:
            return []
        return [
            f"{first_of(self._outdated)}: The log has changed since the "
            f"export. Without the column {RECEIPT_COLUMN}, a cell that may only be out of date "
            "was not taken for an edit."
        ]

    def _past(self, cells: Cells) -> Past:
        clip = self._clips.called(unguarded(cells["source"]))
        if not (past := self._past_of(clip)) or not past.has_had(cells["id"]):
            raise SavlError(
                f"In this project, {clip.path.name} has never had an entry with the id "
                f"{cells['id']!r}. To add one, clear the id. To import another project's log, keep "
                f"its column {RECEIPT_COLUMN}."
            )
        return past

    def _read_past(self, clip: Clip) -> Past | None:
        is_known = self._logbook and self._clips.starting(clip.id)
        return Past(self._logbook, clip) if self._logbook and is_known else None


def _is_fresh(rows: list[tuple[Cells, Past]]) -> bool:
    """Whether the recogniser's entries are as exported. Its confidences show, short of 1."""
    pairs = [
        (_confidence(cells), past.now.get(cells["id"]))
        for cells, past in rows
        if "@" in cells["id"] and not past.versions(cells["id"])
    ]
    agree = all(entry and entry.confidence == stated for stated, entry in pairs)
    return agree and any(stated != 1 for stated, _ in pairs)


def _recalled(cells: Cells, past: Past, *, is_fresh: bool) -> tuple[Receipt | None, bool]:
    """A row's receipt, and whether that describes its entry as it is now."""
    clock, now = _clock(cells, past), past.now.get(cells["id"])
    versions = past.versions(cells["id"]) or ([now] if now and is_fresh else [])
    versions = versions or _as_found(cells, past, clock)
    if not versions:
        return None, False
    first, last, name = versions[0], versions[-1], unguarded(cells["category"])
    start, end = (_edge(cells, edge, clock, versions) for edge in EDGES)
    named = (e.category for e in versions[::-1] if past.was_called(e.category, name))
    category = next(named, None)
    if category is None and last.origin != Origin.GAP:
        name = past.name_of(last.category)
    stars = rating_in(cells["rating"])
    rating = stars if any(entry.rating == stars for entry in versions) else last.rating
    notes, standing = notes_in(unguarded(cells["note"])), past.notes_now(last.id, start, end)
    notes = notes if past.notes_ever(last.id, start, end).issuperset(notes) else standing
    # Whether it was only a suggestion matters just where its row now says that it is logged.
    is_promoted = is_fresh and first is now and cells["status"].casefold() == "logged"
    origin = Origin.AUTO if is_found(first) and not is_promoted else first.origin
    digests = digest(cells["source"]), digest(identity(name)), tuple(map(digest, notes))
    receipt = Receipt(origin, past.clip.id, clock, start, end, rating, *digests)
    then = replace(last, category=category or last.category, start=start, end=end)
    has_notes = notes == standing or last.origin == Origin.SUGGESTION
    has_rating = rating == last.rating or not cells["rating"]
    return receipt, then == now and has_notes and has_rating


def _as_found(cells: Cells, past: Past, clock: Clock) -> list[Entry]:
    """An entry of the recogniser's that may have changed. Its id gives all but its end."""
    category, _, start = cells["id"].rpartition("@")
    now, ends = past.now.get(cells["id"]), Counter(_frames(cells, "end", clock))
    if now and (not ends or clock.frame(now.end) in ends):
        return [now]
    with suppress(ValueError, ZeroDivisionError):
        if past.name_of(category) and ends:
            [(end, _)] = ends.most_common(1)
            return [Entry(category, Fraction(start), end / clock.rate, Origin.AUTO)]
    return []


def _edge(cells: Cells, edge: str, clock: Clock, versions: list[Entry]) -> Fraction:
    """The oldest that any cell still states, so that an edit which has been applied stays one."""
    stated = _frames(cells, edge, clock)
    times: list[Fraction] = [getattr(entry, edge) for entry in versions]
    return next((time for time in times if clock.frame(time) in stated), times[-1])


def _frames(cells: Cells, edge: str, clock: Clock) -> list[int]:
    """What each legible cell says of an edge, from the least often edited to the most."""
    frames = []
    with suppress(SavlError):
        frames.append(whole_number(cells[f"{edge}_frame"], edge))
    for cell in (cells[f"{edge}_tc"], cells[f"{edge}_s"]):
        with suppress(SavlError):
            frames.append(clock.frame(clock.parse(plain_number(cell))))
    return frames


def _clock(cells: Cells, past: Past) -> Clock:
    """The one by which a row's timecodes fit its frames, since it may have been shifted."""

    def fitting(clock: Clock) -> int:
        count = 0
        for edge in EDGES:
            with suppress(SavlError):
                frame = whole_number(cells[f"{edge}_frame"], edge)
                count += clock.label(frame) == cells[f"{edge}_tc"]
        return count

    return max(past.clocks, key=fitting)


def _confidence(cells: Cells) -> float | None:
    with suppress(ValueError):
        return float(cells["confidence"].replace(",", "."))
    return None
