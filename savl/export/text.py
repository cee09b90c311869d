"""Users' text, made safe for formats that have no way to escape it, and for XML."""

import re
from collections.abc import Iterable
from html import escape

from savl.export.log import LogEntry
from savl.project.entries import PERCENT, Origin

XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
NOTE = "Note"
"""The title of a note that lies outside every entry."""

_BREAKS = re.compile(r"[\t-\r\x1c-\x1f\x85\u2028\u2029]+")
_NOT_TEXT = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def one_line(text: str) -> str:
    r"""Tabs and line breaks become spaces, and what is not text becomes U+FFFD.

    >>> one_line("a\tb\r\nc\x00") == "a b c\ufffd"
    True
    """
    return text if text.isprintable() else _NOT_TEXT.sub("\ufffd", _BREAKS.sub(" ", text))


def xml(text: str) -> str:
    """For an element or an attribute. XML cannot hold control characters even by number."""
    return text and escape(one_line(text))


def title(entry: LogEntry) -> str:
    return entry.category or NOTE


def details(entry: LogEntry) -> str:
    """All but the category and times, for a format with one comment: `Soft [4/5, Ana]`."""
    if entry.origin is Origin.AUTO:
        facts = f"auto {round(entry.confidence * PERCENT)}%"
    elif entry.origin is Origin.SUGGESTION:
        facts = f"suggested {round(entry.confidence * PERCENT)}%"
    else:
        facts = entry.operator
    if entry.rating:
        facts = f"{entry.rating}/5, {facts}" if facts else f"{entry.rating}/5"
    if not facts:
        return entry.note
    return f"{entry.note} [{facts}]" if entry.note else f"[{facts}]"


def caption(entry: LogEntry) -> str:
    """Everything but the times: `cat: Soft [4/5, Ana]`."""
    said = details(entry)
    if not (entry.category and said):
        return entry.category or said
    return f"{entry.category}{':' if entry.note else ''} {said}"


def captions_until(entries: Iterable[LogEntry], ends: Iterable[str]) -> str:
    """For a marker whose own length does not say when its entries end."""
    return "; ".join(map("{} until {}".format, map(caption, entries), ends, strict=True))
