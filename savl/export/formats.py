"""The table of formats."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from savl.errors import SavlError
from savl.export import csv_log, json_log
from savl.export.log import LogEntry


class Format(NamedTuple):
    extension: str
    media_type: str
    render: Callable[[Iterable[LogEntry]], bytes]


FORMATS = {
    "csv": Format(".csv", "text/csv", csv_log.render),
    "json": Format(".json", "application/json", json_log.render),
}


def choose_format(name: str | None, destination: Path | None = None) -> Format:
    """The format with this name, or else the one that the destination's extension implies."""
    choices = ", ".join(FORMATS)
    if name is not None:
        if name.lower() not in FORMATS:
            raise SavlError(f"There is no format {name!r}: choose one of {choices}.")
        return FORMATS[name.lower()]
    for candidate in FORMATS.values():
        if destination and destination.suffix.lower() == candidate.extension:
            return candidate
    raise SavlError(f"Say which format to write: one of {choices}.")
