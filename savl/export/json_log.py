"""JSON: a list of objects with the CSV's columns."""

import json
from collections.abc import Iterable

from savl.export.log import LogEntry


def render(entries: Iterable[LogEntry]) -> bytes:
    lines = ",\n".join(json.dumps(entry.columns(), ensure_ascii=False) for entry in entries)
    return f"[\n{lines}\n]\n".encode()
