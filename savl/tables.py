"""Reading a CSV file as people and spreadsheets save it."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path
from typing import TypeVar

from savl.errors import SavlError

MAX_BYTES = 20_000_000
_DELIMITERS = ",;\t"
_MISSPELT_LIKENESS = 0.8
_GROUPED_OR_DECIMAL = re.compile(r"[1-9]\d{0,2},\d{3}")
_GROUPED = re.compile(r"\d{1,3}([,.\s])\d{3}(\1\d{3})*(?!\1)[,.]\d+")
_DECIMAL_COMMA = re.compile(r"[\d:]+,\d+(E[+-]?\d\d?)?", re.IGNORECASE)
_SCIENTIFIC = re.compile(r"\d+(\.\d+)?E[+-]?\d\d?", re.IGNORECASE)

Row = TypeVar("Row")


def read_table(
    path: Path,
    required: Sequence[str],
    convert: Callable[[dict[str, str]], Row],
    optional: Sequence[str] = (),
) -> list[Row]:
    """Convert each row under the first line that names the `required` columns.

    `convert` is given trimmed cells by lower-case column name. A `SavlError` from it gains the
    file's name and the line's number. Other columns are allowed, unless one looks like an
    `optional` column misnamed: ignoring that would quietly change what the rows mean.
    """
    rows = []
    header, lines = _find_header(path, required)
    for wanted in optional:
        if wanted not in header and (lookalike := _lookalike(wanted, header)):
            raise SavlError(
                f"{path} has a column {lookalike!r}. Call it {wanted} to have it read, "
                "or something quite different to have it ignored."
            )
    for line, cells in lines:
        try:
            if any(cells[len(header) :]):
                raise SavlError("There are more cells than columns.")
            if any(cells) and [cell.casefold() for cell in cells] != header:
                rows.append(convert(dict(zip(header, cells + [""] * len(header), strict=False))))
        except SavlError as error:
            raise SavlError(f"{path}, line {line}: {error}") from error
    return rows


def plain_number(cell: str) -> str:
    """A number as a spreadsheet may write it, in digits and a point. Other text is unchanged.

    >>> [plain_number(cell) for cell in ("2,5", "1,234.5", "1.234,5", "1.5E+02", "0:01,250")]
    ['2.5', '1234.5', '1234.5', '150', '0:01.250']
    """
    if _GROUPED_OR_DECIMAL.fullmatch(cell):
        readings = f"{cell.replace(',', '.')} or {cell.replace(',', '')}"
        raise SavlError(f"{cell!r} could be {readings}. Write whichever is meant.")
    if grouped := _GROUPED.fullmatch(cell):
        cell = cell.replace(grouped[1], "")
    if _DECIMAL_COMMA.fullmatch(cell):
        cell = cell.replace(",", ".")
    return f"{Decimal(cell):f}" if _SCIENTIFIC.fullmatch(cell) else cell


def _lookalike(wanted: str, header: list[str]) -> str | None:
    for name in header:
        if get_close_matches(wanted, re.findall("[a-z]+", name), cutoff=_MISSPELT_LIKENESS):
            return name
    return None


def _find_header(
    path: Path, required: Sequence[str]
) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    text = _read_text(path)
    for delimiter in _DELIMITERS:
        lines = _lines(path, text, delimiter)
        for _, cells in lines:
            header = [cell.casefold() for cell in cells]
            if set(required) <= set(header):
                if twice := [name for name in header if name and header.count(name) > 1]:
                    raise SavlError(f"{path} has two columns called {twice[0]}.")
                return header, lines
    raise SavlError(f"{path} needs a header row with these columns: {', '.join(required)}.")


def _lines(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise SavlError(f"{path}, line {reader.line_num}: {error}.") from error


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise SavlError(f"{path} is too large: a table may have {MAX_BYTES:,} bytes.")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise SavlError(f"{path} cannot be read: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise SavlError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8".') from error
