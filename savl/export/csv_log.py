"""CSV, safe to open in a spreadsheet."""

from codecs import BOM_UTF8
from collections.abc import Iterable
from itertools import chain

from pydantic_core import to_json

from savl.export.batches import encoded
from savl.export.log import Log
from savl.export.sheet import SHEET_COLUMNS, TEXT_COLUMNS, sheet_pages
from savl.export.table import Column
from savl.tables.guarding import guarded

_NUMBERS = ("start_s", "end_s", "start_frame", "end_frame", "confidence")
_NEED_QUOTES = frozenset(',;\t"\r\n')
"""Each that some spreadsheet splits at, where the `csv` module would quote only for its own."""


def render(log: Log) -> bytes:
    pages = (map(_cells, SHEET_COLUMNS, columns, strict=True) for columns in sheet_pages(log))
    rows = chain.from_iterable(zip(*columns, strict=True) for columns in pages)
    content = encoded(map(",".join, chain([SHEET_COLUMNS], rows)), ending="\r\n")
    # Excel needs a byte-order mark to read anything but ASCII, which other readers prefer without.
    return content if content.isascii() else BOM_UTF8 + content


def _cells(name: str, column: Column) -> Iterable[str]:
    """Most columns repeat a few values, or need no quotes at all, and are spared the work."""
    if name in _NUMBERS:
        return to_json(column)[1:-1].decode().split(",")  # Four times as quick as `str`.
    if name == "id":
        return _all_quoted(list(map(guarded, map(str, column))))
    if name in TEXT_COLUMNS:
        distinct = list(set(column))
        safe = _all_quoted(list(map(guarded, map(str, distinct))))
        return map(dict(zip(distinct, safe, strict=True)).__getitem__, column)
    is_drop_frame = name in ("start_tc", "end_tc") and ";" in str(column[0])
    return [f'"{cell}"' for cell in column] if is_drop_frame else map(str, column)


def _all_quoted(cells: list[str]) -> Iterable[str]:
    together = "".join(cells)
    return map(_quoted, cells) if any(each in together for each in _NEED_QUOTES) else cells


def _quoted(cell: str) -> str:
    return cell if _NEED_QUOTES.isdisjoint(cell) else '"' + cell.replace('"', '""') + '"'
