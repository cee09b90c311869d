"""CSV, safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable

from savl.export.log import COLUMNS, LogEntry

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def render(entries: Iterable[LogEntry]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    writer.writerows(map(_inert, entry.columns().values()) for entry in entries)
    # Excel needs a byte-order mark to read anything but ASCII, which other readers prefer without.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")


def _inert(cell: object) -> object:
    """Stop a spreadsheet from running text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
