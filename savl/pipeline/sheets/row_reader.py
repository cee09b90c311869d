"""What one row of an exported log asks for, found by comparing it with its receipt."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from savl.errors import SavlError
from savl.media.timecode import Clock
from savl.pipeline.sheets.correction import Correction, Edits, Verdict, times_of
from savl.pipeline.sheets.edges import EDGES, EdgeReader
from savl.pipeline.sheets.receipt import Receipt, digest, notes_in
from savl.pipeline.sheets.tag_list import (
    category_name,
    check_times,
    clip_named,
    operator_in,
    rating_in,
)
from savl.project.categories import identity, likeness
from savl.project.entries import Origin
from savl.project.notes import checked_text
from savl.project.sources import Clip
from savl.tables.guarding import unguarded
from savl.tables.numbers import yes_or_no
from savl.tables.table import Cells

_VERDICTS = {
    **dict.fromkeys(("", "logged", "suggested", "gap"), Verdict.NONE),
    **dict.fromkeys(("accept", "accepted"), Verdict.ACCEPTED),
    **dict.fromkeys(("delete", "deleted", "reject", "rejected"), Verdict.DELETED),
}


class Row(NamedTuple):
    place: str
    cells: Cells
    receipt: Receipt | None


class Clips:
    """Those that rows may be about: the project's, and any others that the user has named."""

    def __init__(self, known: Sequence[Clip], named: Sequence[Clip]) -> None:
        self.called = cache(partial(clip_named, list({c.id: c for c in [*known, *named]}.values())))
        self.starting = cache(lambda id_: next((c for c in known if c.id.startswith(id_)), None))


class RowReader:
    def __init__(
        self,
        header: list[str],
        rows: list[Row],
        clips: Clips,
        clocks: Mapping[str, Clock],
    ) -> None:
        self._header = header
        self._clocks = clocks
        self._edges = EdgeReader((row.cells, row.receipt) for row in rows if row.receipt)
        self._clips = clips

    def edits(self, row: Row) -> Edits:
        """A column that has been removed says nothing, but a cell that has been cleared does."""
        cells, receipt = row.cells, row.receipt
        assert receipt
        category = rating = notes = None
        if "category" in self._header and not _says(cells["category"], receipt.category, True):
            category = category_name(_legible(unguarded(cells["category"])))
        if "rating" in self._header and (stars := rating_in(cells["rating"])) != receipt.rating:
            rating = stars
        texts = (cells["note"], unguarded(cells["note"]))
        if "note" in self._header and receipt.notes not in map(_note_digests, texts):
            notes = _notes(_legible(cells["note"]) if receipt.notes else cells["note"])
        start = self._edges.edited(cells, "start", receipt.clock, receipt.start)
        end = self._edges.edited(cells, "end", receipt.clock, receipt.end)
        return Edits(category, start, end, rating, notes, _verdict(cells, receipt.origin))

    def replacement(self, row: Row, edits: Edits) -> Correction:
        receipt, clip = row.receipt, self.clip(row)
        assert receipt
        if has_changed_source(row):
            raise SavlError(
                "An entry cannot move to another source. Clear the id to add one there."
            )
        if receipt.origin == Origin.GAP and edits._replace(notes=None) != Edits():
            raise SavlError("This row is a gap in the signal. Only its note can be changed.")
        if edits.verdict == Verdict.DELETED:
            edits = Edits(verdict=Verdict.DELETED)
        name = "" if receipt.origin == Origin.GAP else unguarded(row.cells["category"])
        correction = Correction(row.place, clip, edits, row.cells["id"], receipt, name)
        if edits.start is not None or edits.end is not None:
            start, end = times_of(correction)
            check_times(clip, start, end if name else None)
        return correction

    def addition(self, row: Row) -> Correction:
        cells, receipt, clip = row.cells, row.receipt, self.clip(row)
        clock = receipt.clock if receipt else self._clocks.get(clip.id, clip.clock)
        exported = (receipt.start, receipt.end) if receipt else (None, None)
        start, end = (
            was if (typed := self._edges.edited(cells, edge, clock, was)) is None else typed
            for edge, was in zip(EDGES, exported, strict=True)
        )
        notes = _notes(cells["note"])
        is_note = notes and not cells["category"]
        name = "" if is_note else category_name(unguarded(cells["category"]))
        if start is None or (name and end is None):
            raise SavlError("A new row needs a start and an end, in seconds, timecode or frames.")
        check_times(clip, start, end if name else None)
        rating = rating_in(cells["rating"]) or None
        edits = Edits(name or None, start, end, rating, notes, _verdict(cells))
        operator = operator_in(unguarded(cells["operator"]))
        return Correction(row.place, clip, edits, name=name, operator=operator)

    def clip(self, row: Row) -> Clip:
        """The one that was exported, whatever it is called by now."""
        exported = row.receipt and self._clips.starting(row.receipt.source_id)
        if exported and not has_changed_source(row):
            return exported
        return self._clips.called(unguarded(row.cells["source"]))


def _says(cell: str, exported: str, any_case: bool = False) -> bool:
    """Some spreadsheets keep the apostrophe that guards a cell, and some take it off."""
    texts = cell, unguarded(cell)
    return exported in (digest(identity(text) if any_case else text) for text in texts)


def has_changed_source(row: Row) -> bool:
    cell = row.cells["source"]
    return bool(row.receipt and cell and not _says(cell, row.receipt.source))


def _legible(cell: str) -> str:
    if "?" in cell and not any(map(str.isalnum, cell)):
        raise SavlError(
            f'{cell!r} seems to have lost its letters. Save the log as "CSV UTF-8" or .xlsx.'
        )
    return cell


def _note_digests(cell: str) -> tuple[str, ...]:
    return tuple(map(digest, notes_in(cell)))


def _notes(cell: str) -> tuple[str, ...]:
    return tuple(map(checked_text, notes_in(unguarded(cell))))


def _verdict(cells: Cells, origin: Origin = Origin.OPERATOR) -> Verdict:
    status = likeness(cells["status"])
    if status not in _VERDICTS:
        raise SavlError(f"A status can be changed to accept or delete, not {cells['status']!r}.")
    if not yes_or_no(cells["present"], "present", blank=True):
        return Verdict.DELETED
    promoted = (origin, status) == (Origin.SUGGESTION, "logged")
    return Verdict.ACCEPTED if promoted else _VERDICTS[status]
