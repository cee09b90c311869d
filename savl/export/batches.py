"""A long log is written in pieces that fit the processor's cache, so that time grows linearly."""

import io
from collections.abc import Iterable, Iterator
from itertools import islice

_BATCH = 1000


def batches[Item](items: Iterable[Item]) -> Iterator[list[Item]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, _BATCH)), [])


def encoded(*parts: Iterable[str], ending: str = "") -> bytes:
    """The pieces of each part in turn as UTF-8, with `ending` after every one."""
    written = io.BytesIO()
    for pieces in parts:
        for batch in batches(pieces):
            written.write(ending.join([*batch, ""]).encode(errors="replace"))
    return written.getvalue()
