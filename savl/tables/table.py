"""A table: the rows under a header, wherever in a file that is."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import islice, zip_longest
from pathlib import Path
from typing import Self

from savl.errors import SavlError
from savl.tables import asides, delimited
from savl.tables.markdown import without_markup
from savl.tables.sheet import LINE, MAX_BYTES, Row, Sheet, Unreadable
from savl.typed import in_ascii, undecorated

type Cells = dict[str, str]
"""A row's trimmed text, by lower-case column name."""

_MOST_TITLE_ROWS = 100
_MISSPELT_LIKENESS = 0.8
_WITH_UNIT = re.compile(r"(\w+?)_?([(\[].*)")
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class NoHeaderError(SavlError):
    pass


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    header: list[str]
    rows: list[Row]
    units: dict[str, str] = field(default_factory=dict)
    """By column, where the header or the row under it states one."""
    warnings: list[str] = field(default_factory=list)
    """What has been passed over."""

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
        sheet, titles = first
        header, units = _columns(titles)
        if content.startswith(_ZIP) and (second := next(found, None)):
            raise SavlError(f"Both {sheet.name} and {second[0].name} could be meant. Hide one.")
        if twice := [each for each, uses in Counter(header).items() if each and uses > 1]:
            raise SavlError(f"{sheet.name} has two columns called {twice[0]}.")
        # Files that were joined repeat their header.
        rows = [row for row in sheet.remaining_rows() if not _repeats(row, titles)]
        rows, outside = without_markup(rows, under_header=True)
        of_units = [row for row in rows[:1] if asides.is_units(row, header)]
        for row in of_units:
            units |= zip(header, map(asides.unit_in, row.cells), strict=False)
        rows = rows[len(of_units) :]
        totals = [row for row in rows if asides.is_total(row, header, rows)]
        warnings = [
            *sheet.passed_over(of_units, "a row of units"),
            *sheet.passed_over(totals, "a total"),
            *sheet.passed_over(outside, "text outside the code fence"),
        ]
        numbers = {row.number for row in totals}
        rows = [row for row in rows if row.number not in numbers]
        return cls(sheet, header, rows, {c: unit for c, unit in units.items() if unit}, warnings)

    def read[Item](
        self,
        columns: Collection[str],
        convert: Callable[[Cells], Item],
        expected: Collection[str] = (),
        extras: Collection[str] = (),
    ) -> list[Item]:
        """Convert each row, given as these `columns`. Those that the table lacks are blank.

        Other columns are named in `warnings`, unless one looks like a missing column misnamed:
        ignoring that would change what the rows mean.

        Args:
            expected: Columns that are not read, and need no mention.
            extras: More to read, whose loss would not change what the rows mean.
        """
        others = [name for name in self.header if name not in (*columns, *expected, *extras)]
        for wanted in columns:
            if wanted not in self.header and (lookalike := _lookalike(wanted, others)):
                raise SavlError(
                    f"{self.sheet.name} has a column {lookalike!r}. Call it {wanted} to have it "
                    "read, or something quite different to have it ignored."
                )
        columns = [*columns, *extras]
        with blaming(self.sheet.name):
            for column in self.units.keys() & columns:
                asides.check_unit(column, self.units[column])
        self._mention(others)
        items = []
        for row in self.rows:
            with blaming(self.sheet.place(row)):
                items.append(convert(self._cells(row, columns)))
        return items

    def _mention(self, unread: list[str]) -> None:
        filled = [
            repr(name) if name else f"number {place + 1}"
            for place, name in enumerate(self.header)
            if name in unread and any(any(row.cells[place : place + 1]) for row in self.rows)
        ]
        if filled:
            which = "the columns" if filled[1:] else "the column"
            self.warnings.append(f"{self.sheet.name}: Passed over {which} {', '.join(filled)}.")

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
        columns, _ = _columns(names)
        if any(set(required) <= set(columns) for required in headers):
            return names
    return None


def _column_name(cell: str) -> str:
    return "_".join(in_ascii(undecorated(cell)).casefold().split())


def _columns(titles: list[str]) -> tuple[list[str], dict[str, str | None]]:
    """The names by which columns are read, and the units in titles such as `time (s)`."""
    names: list[str] = []
    units = {}
    for title in titles:
        parts = _WITH_UNIT.fullmatch(title)
        unit = asides.unit_in(parts[2].replace("_", " ")) if parts else None
        name = parts[1] if parts and unit else title
        names.append(title if name in titles or name in names else name)
        units[names[-1]] = unit
    return names, units


def _repeats(row: Row, header: list[str]) -> bool:
    pairs = zip_longest(row.cells, header, fillvalue="")
    return all(_column_name(cell) == name for cell, name in pairs)


def _lookalike(wanted: str, header: list[str]) -> str | None:
    for name in header:
        words = [name, *re.findall("[a-z]+", name)]
        if get_close_matches(wanted, words, cutoff=_MISSPELT_LIKENESS):
            return name
    return None
