"""The rows of an exported log whose entries were made in another project."""

from collections.abc import Iterator
from dataclasses import replace

from savl.errors import SavlError
from savl.pipeline.sheets.correction import Correction, Edits, Verdict
from savl.pipeline.sheets.row_reader import Clips, Row, RowReader
from savl.project.entries import Origin
from savl.project.events import AcceptedInBulk, Revised
from savl.project.history import History
from savl.tables.sheet import first_of


class ForeignRows:
    """An operator's entries are imported. Another recogniser's are not, until they are accepted."""

    def __init__(self, history: History, clips: Clips, reader: RowReader) -> None:
        self._history = history
        self._clips = clips
        self._reader = reader
        self._adopted = set(_adopted(history))
        self._automatic: list[str] = []
        self._strays: list[tuple[str, SavlError]] = []
        """The places of rows about footage that is not here."""

    def includes(self, row: Row) -> bool:
        """A backup that has gone its own way has the same sources, but not the same entries."""
        assert row.receipt
        if not self._clips.starting(row.receipt.source_id):
            return True
        id_ = row.cells["id"]
        root = id_.partition("@")[0]
        if row.receipt.origin != Origin.OPERATOR:
            return False
        if root in self._history.categories:
            return "@".join(id_.split("@")[:2]) not in self._adopted
        return root not in self._history.positions

    def importing(self, row: Row, edits: Edits) -> Iterator[Correction]:
        receipt = row.receipt
        assert receipt
        if receipt.origin == Origin.GAP:
            return
        try:
            clip = self._reader.clip(row)
        except SavlError as error:
            if edits != Edits():
                raise
            self._strays.append((row.place, error))
            return
        if receipt.origin != Origin.OPERATOR and edits == Edits():
            self._automatic.append(row.place)
            return
        if clip.clock.rate != receipt.clock.rate:
            raise SavlError(
                f"This was logged in another project at {float(receipt.clock.rate):.5g} frames a "
                f"second, so it cannot be about {clip.path.name}."
            )
        if receipt.origin == Origin.OPERATOR and edits.verdict == Verdict.DELETED:
            correction = Correction(row.place, clip, Edits(verdict=Verdict.DELETED))
        else:
            correction = self._reader.addition(row)
        yield replace(correction, id=row.cells["id"], imported=receipt)

    def check_relevant(self, rows: int) -> None:
        """Refuse a file of so many rows if not one is about footage that is here."""
        if self._strays and len(self._strays) == rows:
            place, error = self._strays[0]
            raise SavlError(f"{place}: This is another project's log. {error}")

    def warnings(self) -> list[str]:
        warnings = []
        if self._automatic:
            warnings.append(
                f"{first_of(self._automatic)}: Another project's automatic entries were not "
                "imported, as nobody has checked them. To import one, set its status to accept."
            )
        if self._strays:
            places, (_, error) = first_of([place for place, _ in self._strays]), self._strays[0]
            warnings.append(f"{places}: Not imported. {error}")
        return warnings


def _adopted(history: History) -> Iterator[str]:
    """The ids of the entries that operators have ever edited or accepted."""
    for event in history.journal:
        if isinstance(event, Revised):
            yield event.was.id
        elif isinstance(event, AcceptedInBulk):
            yield from (entry.id for entry in event.entries)
