"""The rows of an .xlsx workbook, with each cell as the text that a CSV file would have."""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from functools import cache, partial
from typing import Any
from zipfile import ZipFile

from openpyxl import Workbook, load_workbook
from openpyxl.utils import column_index_from_string

from savl.errors import SavlError
from savl.tables.sheet import LAST_ROW, MAX_CELLS, ROW, Row, Sheet, Unreadable, error_cell

MAX_UNPACKED_BYTES = 200_000_000
_SIGNIFICANT_DIGITS = 15
_ESCAPED_CONTROL = re.compile("_x(00[01][0-9A-F])_")
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')


def sheets(name: str, content: bytes) -> list[Sheet]:
    """Those that are not hidden."""
    with _understanding(name), ZipFile(io.BytesIO(content)) as archive:
        # Unpacking stops at the size that an archive states, so a false one gains nothing.
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise SavlError(
                f"{name} is too large: a workbook may unpack to {MAX_UNPACKED_BYTES:,} bytes."
            )
        load = partial(load_workbook, read_only=True, keep_links=False)
        book = load(io.BytesIO(content))
    results = cache(lambda: load(io.BytesIO(content), data_only=True))
    return [
        Sheet(f"{name}, sheet {title!r}", ROW, _rows(name, title, book, results))
        for title in (each.title for each in book.worksheets if each.sheet_state == "visible")
    ]


def _rows(name: str, title: str, book: Workbook, results: Callable[[], Workbook]) -> Iterator[Row]:
    """The workbook is read a second time, for its formulas' results, only if it has formulas."""
    worked_out = cache(lambda: enumerate(_cells(results(), title), 1))
    count, above = 0, list[str]()
    with _understanding(name):
        merged = _merged_down(book, title)
        for number, cells in enumerate(_cells(book, title), 1):
            if (count := count + len(cells)) > MAX_CELLS or number > LAST_ROW:
                raise SavlError(f"{name} is too large: a sheet may span {MAX_CELLS:,} cells.")
            if any(cell.data_type == "f" for cell in cells):
                values = next(row for other, row in worked_out() if other == number)
                texts = list(map(_result, cells, values, strict=False))
            else:
                texts = list(map(_text, cells))
            for column in merged.pop(number, ()):
                if column < len(above) and any(texts):
                    texts += [""] * (column + 1 - len(texts))
                    texts[column] = above[column]
            if any(texts):
                yield Row(number, above := texts)


def _merged_down(book: Workbook, title: str) -> dict[int, list[int]]:
    """By row, the columns in which a merged cell carries on from the row above."""
    # openpyxl gives them only if it loads every cell at once.
    sheet: Any = book[title]
    with sheet._get_source() as source:
        ranges = _MERGED.findall(source.read())
    merged, count = defaultdict(list), 0
    for column, first, last in ranges:
        rows = range(int(first) + 1, int(last) + 1)
        if (count := count + len(rows)) > LAST_ROW:
            raise SavlError(f"The sheet {title!r} has too many merged cells.")
        for row in rows:
            merged[row].append(column_index_from_string(column.decode()) - 1)
    return merged


def _cells(book: Workbook, title: str) -> Iterator[tuple[Any, ...]]:
    sheet: Any = book[title]
    sheet.reset_dimensions()  # Some programs state them wrongly, which would hide rows.
    yield from sheet.iter_rows()


def _result(formula: Any, value: Any) -> str:
    if formula.data_type == "f" and value.value is None and value.data_type != "str":
        return Unreadable("is a formula with no saved result. Save the file from a spreadsheet")
    return _text(value)


def _text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case str() if cell.data_type == "e":
            return error_cell(value)
        case str():
            return _ESCAPED_CONTROL.sub(lambda code: chr(int(code[1], 16)), value).strip()
        case float():
            return f"{value:.{_SIGNIFICANT_DIGITS}g}"
        case date():
            return Unreadable(
                f"has become a date, {value:%Y-%m-%d}. Format the column as text and type it again"
            )
        case time():
            return _elapsed(datetime.combine(date.min, value) - datetime.min, cell.number_format)
        case timedelta():
            return _elapsed(value, cell.number_format)
    return str(value)


def _elapsed(duration: timedelta, number_format: str) -> str:
    """As it is shown. A spreadsheet stores 1:30 as ninety minutes, but it was typed as 1:30.

    >>> [_elapsed(timedelta(minutes=90), shown) for shown in ("h:mm", "[h]:mm:ss")]
    ['1:30', '1:30:00']
    """
    sign = "-" if duration < timedelta() else ""
    hours, rest = divmod(abs(duration), timedelta(hours=1))
    minutes, rest = divmod(rest, timedelta(minutes=1))
    text = f"{sign}{hours}:{minutes:02}"
    if rest or "s" in number_format.lower():
        text += f":{rest.total_seconds():09.6f}".rstrip("0").rstrip(".")
    return text


@contextmanager
def _understanding(name: str) -> Iterator[None]:
    # They are about what would be lost on saving, such as data validation.
    warnings.filterwarnings("ignore", module="openpyxl")
    try:
        yield
    except SavlError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise.
        raise SavlError(f"{name} is damaged, or is not an .xlsx workbook.") from error
