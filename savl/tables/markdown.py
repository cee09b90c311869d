"""What comes along with a list or a table that is pasted from a chat, a README or a document."""

import re

from savl.tables.sheet import Row, Unreadable
from savl.typed import undecorated, visible

_FENCE = re.compile(r"(`{3,}|~{3,})\s*[\w-]*")
_RULE = re.compile(r"[\s:|]*[-=_*—][-=_*—\s:|+]{2,}|[\[\]{}]")
_BULLET = re.compile(r"(?:>\s+)?(?:[-*+–—]\s+|[•◦▪●·・\uf0b7]\s*)(?:\[[ xX]\]\s+)?|>\s+")
_NUMBER = re.compile(r"\(?\d{1,3}[.)]\s+")
_HEADING = re.compile(r"#+\s.*|[^:=]*:")
_QUOTED = re.compile(r'"([^"]+)",?')
_EMPHASIS = re.compile(r"\A(?:\*\*([^*]+)\*\*|`([^`]+)`|“([^”]+)”)")


def is_fence(text: str) -> bool:
    return bool(_FENCE.fullmatch(visible(text)))


def without_markup(rows: list[Row], *, under_header: bool) -> tuple[list[Row], list[Row]]:
    """The rows that are neither code fences nor rules, and apart, any outside the fences.

    A table's opening fence is above its header, so it is not among the rows.
    """
    texts = [" ".join(row.cells).strip() for row in rows]
    fences = sum(map(is_fence, texts))
    is_inside = fences == 0 or (under_header and fences % 2 == 1)
    inside: list[Row] = []
    outside: list[Row] = []
    for row, text in zip(rows, texts, strict=True):
        if is_fence(text):
            is_inside = not is_inside
        elif visible(text) and not _RULE.fullmatch(text):
            (inside if is_inside else outside).append(row)
    is_stray_fence = fences == 1 and not under_header
    return (sorted(inside + outside), []) if is_stray_fence else (inside, outside)


def list_items(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """Lines without their bullets, numbers and emphasis, and apart, the headings and prose."""
    lines = [visible(row.cells[0]) for row in rows]
    # A number that one line alone begins with belongs to it, as in 1. FC Köln.
    is_numbered = sum(bool(_NUMBER.match(line)) for line in lines) >= min(len(lines), 2)
    markers = [_BULLET.match(line) or (is_numbered and _NUMBER.match(line)) for line in lines]
    has_markers, items, prose = any(markers), [], []
    for row, line, marker in zip(rows, lines, markers, strict=True):
        if isinstance(row.cells[0], Unreadable):
            items.append(row)
        elif marker:
            items.append(Row(row.number, [_unquoted(line[marker.end() :])]))
        elif _HEADING.fullmatch(undecorated(line)) or (has_markers and line[-1] in ".!?"):
            prose.append(row)
        else:
            items.append(Row(row.number, [_unquoted(line)]))
    return items, prose


def _unquoted(line: str) -> str:
    if quoted := _QUOTED.fullmatch(line):
        return quoted[1]
    return _EMPHASIS.sub(lambda name: "".join(name.groups("")), undecorated(line))
