"""The rows that people put in a table beside its data: units and totals."""

import re
from collections.abc import Sequence
from contextlib import suppress
from math import isclose

from savl.errors import SavlError
from savl.tables.numbers import SECONDS_IN, plain_time
from savl.tables.sheet import Row
from savl.typed import undecorated

_FRAMES = ("f", "frame", "frames")
_OTHER_UNITS = (*_FRAMES, "tc", "timecode", "stars", "%", "yes/no", "y/n", "unit", "units")
_TIME_FORMAT = re.compile(r"[hms]{1,2}([:;.][hmsf]{1,3})+")
_BRACKETED = re.compile(r"[(\[]\s*(.*?)\s*[)\]]")
_TIME_COLUMN = re.compile(r"time|(start|end)(_\w+)?")
_TOTAL = re.compile(
    r"((grand |sub-?)?totals?|sum|summe|gesamt|average|mean|count|合計)\s*:?\s*\d*", re.IGNORECASE
)
_FREE_TEXT = ("category", "categories", "name", "parent", "description", "note", "operator")
_ROUNDING = 0.01


def unit_in(cell: str) -> str | None:
    """
    >>> [unit_in(cell) for cell in ("(s)", "in Seconds", "[hh:mm:ss]", "soon")]
    ['s', 'seconds', 'hh:mm:ss', None]
    """
    bracketed = _BRACKETED.fullmatch(cell)
    unit = (bracketed[1] if bracketed else cell).lower().removeprefix("in ")
    is_unit = unit in SECONDS_IN or unit in _OTHER_UNITS or _TIME_FORMAT.fullmatch(unit)
    return unit if is_unit else None


def check_unit(column: str, unit: str) -> None:
    is_time = _TIME_COLUMN.fullmatch(column) and not column.endswith("frame")
    if is_time and (unit in _FRAMES or SECONDS_IN.get(unit, 1) != 1):
        raise SavlError(f"The column {column} is in {unit}. It must be in seconds or timecode.")


def is_units(row: Row, header: list[str]) -> bool:
    """Whether it has a unit where a time should be, or nothing but remarks in brackets."""
    cells = [(column, cell) for column, cell in zip(header, row.cells, strict=False) if cell]
    times = [cell for column, cell in cells if _TIME_COLUMN.fullmatch(column) and cell != "-"]
    if times and all(map(unit_in, times)):
        return True
    return len(cells) > 1 and all(_BRACKETED.fullmatch(cell) for _, cell in cells)


def is_total(row: Row, header: list[str], rows: Sequence[Row]) -> bool:
    """Whether it has a label such as Total, and otherwise only numbers.

    Where the label could be a category's name, the row must be the last, and must add up.
    """
    words = [place for place, cell in enumerate(row.cells) if cell and not cell[0].isdecimal()]
    if len(words) != 1 or not _TOTAL.fullmatch(undecorated(row.cells[words[0]])):
        return False
    if set(header[words[0] : words[0] + 1]).isdisjoint(_FREE_TEXT):
        return True
    numbers = [(place, cell) for place, cell in enumerate(row.cells) if cell[:1].isdecimal()]
    is_last = row is rows[-1] and len(rows) > 1
    return is_last and bool(numbers) and all(_adds_up(*each, rows[:-1]) for each in numbers)


def _adds_up(place: int, cell: str, rows: Sequence[Row]) -> bool:
    total = sum(_number(row.cells[place]) for row in rows if place < len(row.cells))
    return isclose(_number(cell), total, rel_tol=_ROUNDING) or _number(cell) == len(rows)


def _number(cell: str) -> float:
    with suppress(SavlError, ValueError):
        return float(plain_time(cell))
    return 0
