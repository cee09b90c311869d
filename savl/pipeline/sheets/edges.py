"""Where a row of an exported log now starts and ends.

Each edge is stated three times: in seconds, as a timecode and as a frame. Whichever were edited
count, and they must agree. What a spreadsheet does to numbers by itself is no edit.
"""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from savl.errors import SavlError
from savl.media.timecode import Clock
from savl.pipeline.sheets.receipt import Receipt
from savl.tables.numbers import digits, plain_number, whole_number
from savl.tables.table import Cells

EDGES = ("start", "end")
EDGE_COLUMNS = tuple(f"{edge}_{unit}" for edge in EDGES for unit in ("s", "tc", "frame"))

_COARSE_PLACES = (0, 1, 2)
"""Rounding to more places than these moves a time by less than half a frame."""
_ROUNDED_FOR_EACH_EXCEPTION = 10
_FEWEST_ROUNDED_ROWS = 2
_EXPORTED_PLACES, _GROUP = 6, 3
_FLOAT_ERROR = 1e-6
_DECIMAL = re.compile(r"([\d,.'’\s]*?)(?:[.,](\d*))?", re.ASCII)


class _Seconds(NamedTuple):
    """A cell of seconds, beside what was exported there."""

    error: float
    places: int
    half_frame: float

    @classmethod
    def of(cls, cell: str, exported: Fraction, clock: Clock) -> _Seconds | None:
        if not (match := _DECIMAL.fullmatch(cell)) or not digits(cell):
            return None
        decimals = match[2] or ""
        error = abs(float(f"{digits(match[1])}.{decimals}") - float(exported))
        return cls(error, len(decimals), 1 / float(clock.rate) / 2)

    @property
    def moved(self) -> bool:
        return self.error > self.half_frame

    def is_rounding_to(self, places: int) -> bool:
        return self.places <= places and self.error <= 10**-places / 2 + _FLOAT_ERROR


class EdgeReader:
    """It looks at a whole table first, since 2 for 2.4 is an edit unless its column is rounded."""

    def __init__(self, rows: Iterable[tuple[Cells, Receipt]]) -> None:
        columns: dict[str, dict[int, _Seconds]] = {edge: {} for edge in EDGES}
        self._decimal_comma = False
        for number, (cells, receipt) in enumerate(rows):
            for edge, exported in zip(EDGES, (receipt.start, receipt.end), strict=True):
                cell = cells[f"{edge}_s"]
                if seconds := _Seconds.of(cell, exported, receipt.clock):
                    columns[edge][number] = seconds
                    self._decimal_comma |= "," in cell and "." not in cell and not seconds.moved
        roundings = {edge: _rounding(cells) for edge, cells in columns.items()}
        rounded = {number for _, numbers in roundings.values() for number in numbers}
        believed = len(rounded) >= _FEWEST_ROUNDED_ROWS
        self._places = {e: p if believed else _EXPORTED_PLACES for e, (p, _) in roundings.items()}

    def edited(
        self, cells: Cells, edge: str, clock: Clock, exported: Fraction | None
    ) -> Fraction | None:
        """The time that has been typed for an edge, or None if none has."""
        seconds, timecode, frame = (f"{edge}_{unit}" for unit in ("s", "tc", "frame"))
        stated = {}
        if cells[seconds] and not self._is_as_exported(cells[seconds], edge, clock, exported):
            stated[seconds] = clock.parse(self._plain(cells[seconds]))
        if cells[timecode] and (exported is None or cells[timecode] != clock.timecode(exported)):
            stated[timecode] = clock.parse(cells[timecode])
        if cells[frame]:
            stated[frame] = whole_number(cells[frame], frame) / clock.rate
        unmoved = None if exported is None else clock.frame(exported)
        edits = {column: time for column, time in stated.items() if clock.frame(time) != unmoved}
        if len({clock.frame(time) for time in edits.values()}) > 1:
            claims = (
                f"{name} {cells[name]} is frame {clock.frame(t)}" for name, t in edits.items()
            )
            raise SavlError(
                f"The {edge} is in doubt: {', but '.join(claims)}. Keep one and clear the rest."
            )
        return next(iter(edits.values()), None)

    def _is_as_exported(
        self, cell: str, edge: str, clock: Clock, exported: Fraction | None
    ) -> bool:
        if exported is None or not (seconds := _Seconds.of(cell, exported, clock)):
            return False
        return (
            not seconds.moved
            or seconds.is_rounding_to(self._places[edge])
            or _has_lost_its_point(cell, exported)
        )

    def _plain(self, cell: str) -> str:
        is_decimal = self._decimal_comma and "." not in cell
        return plain_number(cell.replace(",", ".") if is_decimal else cell)


def _rounding(column: dict[int, _Seconds]) -> tuple[int, list[int]]:
    """The places that a column seems to be rounded to, and the rows which that has moved."""
    for places in _COARSE_PLACES:
        moved = [n for n, cell in column.items() if cell.moved and cell.is_rounding_to(places)]
        finer = sum(c.places > places and c.is_rounding_to(c.places) for c in column.values())
        if moved and finer * _ROUNDED_FOR_EACH_EXCEPTION <= len(moved):
            return places, moved
    return _EXPORTED_PLACES, []


def _has_lost_its_point(cell: str, exported: Fraction) -> bool:
    """Where points separate thousands, a spreadsheet makes 2.402 into 2402."""
    whole, _, decimals = str(round(float(exported), _EXPORTED_PLACES)).partition(".")
    return len(decimals) >= _GROUP and digits(cell).lstrip("0") == (whole + decimals).lstrip("0")
