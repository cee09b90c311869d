"""Avid Media Composer's marker text: a file for each clip."""

from collections.abc import Iterable, Iterator

from savl.export.batches import encoded
from savl.export.formats import Files
from savl.export.log import Log
from savl.export.reels import Reel, colours, marked_reels, warn_of_rates
from savl.export.text import caption, captions_until, one_line

_PALETTE = ("yellow", "cyan", "green", "magenta", "blue", "red")
_NO_OPERATOR = "SAVL"


def render(log: Log) -> Files:
    reels, colour = marked_reels(log), colours(log, _PALETTE, "white")
    files = {reel.name: encoded(_lines(reel, colour)) for reel in reels}
    warn_of_rates(log, reels)
    warn_of_utf8(log, files.values())
    return files or {log.stem: b""}


def warn_of_utf8(log: Log, contents: Iterable[bytes]) -> None:
    if not all(map(bytes.isascii, contents)):
        log.warnings.append(
            "Text beyond ASCII is written as UTF-8, which older Media Composers may show wrongly."
        )


def _lines(reel: Reel, colour: dict[str, str]) -> Iterator[str]:
    """Markers on a track cannot overlap, so each stops at the next, and says where it would end."""
    label = reel.clock.label
    for start, following, ends, entries in reel.markers.by_first_frame():
        first, stop = entries[0], min(max(ends), following or reel.frames)
        comment = caption(first) if ends == [stop] else captions_until(entries, map(label, ends))
        yield (
            f"{one_line(first.operator) or _NO_OPERATOR}\t{label(start)}\tV1\t"
            f"{colour[first.category]}\t{one_line(comment)}\t{stop - start}\n"
        )
