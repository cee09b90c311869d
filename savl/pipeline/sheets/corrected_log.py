"""Which rows of an exported log are new, and which stand for entries that have been edited."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from savl.pipeline.logbook import Logbook
from savl.pipeline.sheets.correction import Correction, Edits, Verdict, times_of
from savl.pipeline.sheets.edges import EDGE_COLUMNS
from savl.pipeline.sheets.foreign_rows import ForeignRows
from savl.pipeline.sheets.lost_receipts import Recollection
from savl.pipeline.sheets.receipt import RECEIPT_COLUMN, Receipt
from savl.pipeline.sheets.row_reader import Clips, Row, RowReader, has_changed_source
from savl.project.history import History
from savl.project.sources import Clip
from savl.tables import Table
from savl.tables.guarding import unguarded
from savl.tables.table import Cells, blaming

_COLUMNS = (
    *("source", "category", *EDGE_COLUMNS, "confidence", "note", "status", "present", "rating"),
    *("id", RECEIPT_COLUMN),
)
_NOT_READ = ("start_utc", "end_utc", "origin", "recording", "recording_frame", "path", "photograph")


@dataclass(frozen=True)
class Corrections:
    rows: list[Correction]
    """In an order that does not depend on the file's, with new rows last."""
    listed: frozenset[str]
    """The ids of all the file's rows, edited or not."""
    warnings: list[str]


def read_corrections(table: Table, named: Sequence[Clip], logbook: Logbook | None) -> Corrections:
    """Every row that is new or has been edited, about the `named` clips or the logbook's."""
    known = logbook.project.sources.all() if logbook else []
    history = logbook.history() if logbook else History()
    shifts = history.shifts
    clocks = {clip.id: clip.clock.shifted(shifts[clip.id]) for clip in known if clip.id in shifts}
    clips = Clips(known, named)
    read = table.read(_COLUMNS, _with_receipt, _NOT_READ, extras=["operator"])
    rows = [Row(table.sheet.place(row), *each) for row, each in zip(table.rows, read, strict=True)]
    recollection = Recollection(logbook, clips)
    rows = recollection.completed(rows)
    reader = RowReader(table.header, rows, clips, clocks)
    foreign = ForeignRows(history, clips, reader)
    corrections = sorted(_corrections(reader, foreign, rows), key=_precedence)
    foreign.check_relevant(len(rows))
    listed = frozenset(row.cells["id"] for row in rows)
    return Corrections(corrections, listed, [*recollection.warnings(), *foreign.warnings()])


def _corrections(reader: RowReader, foreign: ForeignRows, rows: list[Row]) -> list[Correction]:
    alike: dict[tuple[str, str], list[tuple[Row, Edits]]] = defaultdict(list)
    new = [row for row in rows if not (row.receipt and row.cells["id"])]
    for row in rows:
        if row.receipt and row.cells["id"]:
            with blaming(row.place):
                alike[row.cells["id"], row.receipt.source_id].append((row, reader.edits(row)))
    corrections: list[Correction] = []
    for copies in alike.values():
        # The row that is least changed stands for the entry, and any others are copies of it.
        copies.sort(key=lambda copy: _distance(*copy))
        (row, edits), *others = copies
        with blaming(row.place):
            if foreign.includes(row):
                corrections += foreign.importing(row, edits)
            elif edits != Edits() or has_changed_source(row):
                corrections.append(reader.replacement(row, edits))
        said = (Edits(), edits)
        new += (each for each, its in others if its not in said or has_changed_source(each))
    for row in new:
        with blaming(row.place):
            corrections.append(reader.addition(row))
    return corrections


def _with_receipt(cells: Cells) -> tuple[Cells, Receipt | None]:
    receipt = Receipt.parse(cells[RECEIPT_COLUMN]) if cells[RECEIPT_COLUMN] else None
    return cells | {"id": unguarded(cells["id"])}, receipt


def _distance(row: Row, edits: Edits) -> tuple[object, ...]:
    stated = (edit is not None for edit in (edits.category, edits.start, edits.end))
    kept = edits != Edits(verdict=Verdict.DELETED)
    return has_changed_source(row), kept, edits != Edits(), *stated, repr(edits)


def _precedence(row: Correction) -> tuple[object, ...]:
    """An edit takes back what was taught in its entry's old span, so nothing new may be there."""
    kept = row.edits.verdict != Verdict.DELETED
    return row.receipt is None, kept, row.clip.id, *map(float, times_of(row)), row.id, row.name
