"""The recogniser's entries as they were last saved, which are not believed if they are damaged."""

from collections.abc import Callable, Iterable, Sequence

from xxhash import xxh3_64_hexdigest

from savl.project.entries import Entry, Origin
from savl.project.packing import unpack_time
from savl.project.sources import Clip

type Row = tuple[str, str, str, str, float]

_ORIGINS = {origin.value: origin for origin in (Origin.AUTO, Origin.SUGGESTION)}


def pack_found(entries: Iterable[Entry]) -> list[Row]:
    return [
        (e.category, str(e.start), str(e.end), e.origin.value, float(e.confidence)) for e in entries
    ]


def checksum(rows: Sequence[Row]) -> str:
    return xxh3_64_hexdigest("".join(map(ascii, rows)).encode())


def check_found(rows: Sequence[Row], clip: Clip, is_category: Callable[[str], object]) -> None:
    """Raise one of `GARBLED` unless rows that were saved without a checksum make sense."""
    for entry in unpack_found(rows):
        clip.check_span(entry.start, entry.end)
        if not (entry.start < entry.end and 0 <= entry.confidence <= 1):
            raise ValueError(entry)
    if not all(map(is_category, {category for category, *_ in rows})):
        raise ValueError(rows)


def unpack_found(rows: Iterable[Row]) -> list[Entry]:
    return [
        Entry(category, unpack_time(start), unpack_time(end), _ORIGINS[origin], confidence)
        for category, start, end, origin, confidence in rows
    ]
