"""Rows of cells, whatever kind of file they came from, and how many a file may have."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from savl.errors import SavlError

MAX_BYTES = 64_000_000
MAX_ROWS = 200_000
MAX_CELLS = 10_000_000
"""Empty ones count too: a few bytes can place a cell thousands of columns to the right."""
LAST_ROW, LAST_COLUMN = 1_048_576, 16_384
"""As in Excel."""
LINE, ROW = "line", "row"
"""What an editor and a spreadsheet call a row."""


class Unreadable(str):
    """In place of a cell's text, why it has none. That matters only in a column that is read."""


def error_cell(text: str) -> Unreadable:
    return Unreadable(f"holds the error {text}")


def first_of(places: Sequence[str]) -> str:
    """
    >>> first_of(["log.csv, line 2", "log.csv, line 5"])
    'log.csv, line 2 and 1 more'
    """
    return places[0] + (f" and {len(places) - 1:,} more" if places[1:] else "")


class Row(NamedTuple):
    number: int
    cells: list[str]


class Sheet(NamedTuple):
    name: str
    row_word: str
    rows: Iterable[Row]
    """Trimmed and none blank. They are read as they are asked for, and only once."""

    def place(self, row: Row) -> str:
        return f"{self.name}, {self.row_word} {row.number}"

    def passed_over(self, rows: Sequence[Row], what: str) -> list[str]:
        """A sentence that says so, if there are any such rows."""
        return [f"{first_of(list(map(self.place, rows)))}: Passed over as {what}."] if rows else []

    def remaining_rows(self) -> list[Row]:
        rows = list(islice(self.rows, MAX_ROWS + 1))
        if len(rows) > MAX_ROWS:
            raise SavlError(f"{self.name} is too long: a table may have {MAX_ROWS:,} rows.")
        return rows
