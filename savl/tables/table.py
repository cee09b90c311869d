"""A table: the rows under a header, wherever in a file that is."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice, zip_longest
from pathlib import Path
from typing import Self

from savl.errors import SavlError
from savl.tables import delimited
from savl.tables.sheet import LINE, MAX_BYTES, Row, Sheet, Unreadable

type Cells = dict[str, str]
"""A row's trimmed text, by lower-case column name."""

_MOST_TITLE_ROWS = 100
_MISSPELT_LIKENESS = 0.8
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class NoHeaderError(SavlError):
    pass


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    header: list[str]
    rows: list[Row]

    @classmethod
    def find(cls, name: str, content: bytes, *headers: Sequence[str]) -> Self:
        """The rows under the first that names all the columns of one of `headers`."""
        found = (
            (sheet, names)
            for sheet in _sheets_in(name, content)
            if (names := _header_of(sheet, headers))
        )
        if (first := next(found, None)) is None:
            wanted = ", ".join(headers[0])
            raise NoHeaderError(f"{name} needs a header row with these columns: {wanted}.")
        sheet, header = first
        if content.startswith(_ZIP) and (second := next(found, None)):
            raise SavlError(f"Both {sheet.name} and {second[0].name} could be meant. Hide one.")
        if twice := [each for each, uses in Counter(header).items() if each and uses > 1]:
            raise SavlError(f"{sheet.name} has two columns called {twice[0]}.")
        # Files that were joined repeat their header.
        rows = [row for row in sheet.remaining_rows() if not _repeats(row, header)]
        return cls(sheet, header, rows)

    def read[Item](
        self,
        columns: Collection[str],
        convert: Callable[[Cells], Item],
        ignored: Sequence[str] = (),
    ) -> list[Item]:
        """Convert each row, given as these `columns`. Those that the table lacks are blank.

        Other columns are allowed, unless one looks like a missing column misnamed: ignoring that
        would quietly change what the rows mean.
        """
        others = [name for name in self.header if name not in columns and name not in ignored]
        for wanted in columns:
            if wanted not in self.header and (lookalike := _lookalike(wanted, others)):
                raise SavlError(
                    f"{self.sheet.name} has a column {lookalike!r}. Call it {wanted} to have it "
                    "read, or something quite different to have it ignored."
                )
        items = []
        for row in self.rows:
            with blaming(self.sheet.place(row)):
                items.append(convert(self._cells(row, columns)))
        return items

    def _cells(self, row: Row, columns: Collection[str]) -> Cells:
        # In a workbook that is a remark in the margin. In a CSV file it may be half of a number.
        if self.sheet.row_word == LINE and any(row.cells[len(self.header) :]):
            raise SavlError("There are more cells than columns.")
        named = dict(zip(self.header, row.cells, strict=False))
        cells = {column: named.get(column, "") for column in columns}
        for column, cell in cells.items():
            if isinstance(cell, Unreadable):
                raise SavlError(f"The cell in the column {column} {cell}.")
        return cells


def read_table[Item](
    path: Path,
    required: Sequence[str],
    convert: Callable[[Cells], Item],
    optional: Sequence[str] = (),
) -> list[Item]:
    """Convert each row of a file. A `SavlError` from `convert` gains the row's place."""
    table = Table.find(str(path), content_of(path), required)
    return table.read([*required, *optional], convert)


def single_column(name: str, content: bytes) -> Sheet | None:
    """For a file with no header: its one column of cells, or None if it has any other shape."""
    sheets = [each._replace(rows=each.remaining_rows()) for each in _sheets_in(name, content)]
    filled = [sheet for sheet in sheets if sheet.rows] or sheets[:1]
    if any(any(row.cells[1:]) for sheet in filled for row in sheet.rows):
        return None
    if content.startswith(_ZIP):
        return filled[0] if len(filled) == 1 else None
    # The right delimiter is the one that leaves none of itself behind.
    return min(filled, key=lambda sheet: sum(len(row.cells[0]) for row in sheet.rows))


def content_of(path: Path) -> bytes:
    """A file's bytes, or enough of them to show that there are too many."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise SavlError(f"{path} cannot be read: {error.strerror}.") from error


def _sheets_in(name: str, content: bytes) -> list[Sheet]:
    """A workbook's sheets, or the ways in which a CSV file can be read."""
    if len(content) > MAX_BYTES:
        raise SavlError(f"{name} is too large: a table may have {MAX_BYTES:,} bytes.")
    if content.startswith(_OLD_EXCEL):
        raise SavlError(f"{name} is an .xls workbook or has a password. Save it as plain .xlsx.")
    if content.startswith(_ZIP):
        from savl.tables import workbook

        return workbook.sheets(name, content)
    return delimited.readings(name, content)


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Say where a mistake is."""
    try:
        yield
    except SavlError as error:
        raise SavlError(f"{place}: {error}") from error


def _header_of(sheet: Sheet, headers: Sequence[Sequence[str]]) -> list[str] | None:
    for row in islice(sheet.rows, _MOST_TITLE_ROWS + 1):
        names = list(map(_column_name, row.cells))
        if any(set(required) <= set(names) for required in headers):
            return names
    return None


def _column_name(cell: str) -> str:
    return "_".join(cell.casefold().split())


def _repeats(row: Row, header: list[str]) -> bool:
    pairs = zip_longest(row.cells, header, fillvalue="")
    return all(_column_name(cell.lstrip("\N{BOM}")) == name for cell, name in pairs)


def _lookalike(wanted: str, header: list[str]) -> str | None:
    for name in header:
        words = [name, *re.findall("[a-z]+", name)]
        if get_close_matches(wanted, words, cutoff=_MISSPELT_LIKENESS):
            return name
    return None
