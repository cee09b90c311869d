"""DaVinci Resolve's marker EDL, whose markers belong to one timeline."""

import re
from collections.abc import Iterator
from itertools import cycle

from savl.errors import SavlError
from savl.export.batches import encoded
from savl.export.edl import EVENT_NUMBERS, event, heading
from savl.export.log import Log
from savl.export.reels import Reel, colours, filmed, warn_of_rates, whole
from savl.export.text import captions_until, details, one_line, title

_PALETTE = (
    *("Sand", "Sky", "Green", "Pink", "Yellow", "Lavender", "Cyan", "Red"),
    *("Lemon", "Blue", "Fuchsia", "Cocoa", "Mint", "Rose", "Purple"),
)
_USUAL_START = re.compile("01:00:00[:;]00")
_LIKE_A_STATEMENT = re.compile(r"\s*(\d|\*|TITLE|FCM|SPLIT|M2)")


def render(log: Log) -> bytes:
    sources = filmed(log)
    logged = [source for source in sources if source.entries] or sources[:1]
    if len(logged) > 1:
        raise SavlError(
            f"Resolve's markers belong to one timeline, and {len(logged):,} sources have entries. "
            "Export one source at a time, or export otio, which gives Resolve every clip."
        )
    if not logged:
        return heading(log.title, drop_frame=False).encode()
    reel, colour = whole(logged[0]), colours(log, _PALETTE, "Cream")
    clock = reel.clock
    warn_of_rates(log, [reel])
    if not _USUAL_START.match(clock.label(0)):
        log.warnings.append(f"In Resolve, set the timeline's start timecode to {clock.label(0)}.")
    return encoded([heading(reel.name, drop_frame=clock.drop_frame)], _events(reel, colour))


def _events(reel: Reel, colour: dict[str, str]) -> Iterator[str]:
    clock = reel.clock
    markers = reel.markers.by_first_frame()  # Resolve drops all but one of those on a frame.
    for number, (start, _, ends, entries) in zip(cycle(EVENT_NUMBERS), markers):
        span, first = f"{clock.label(start)} {clock.label(start + 1)}", entries[0]
        name = " + ".join(map(title, entries))
        note = details(first) if len(ends) == 1 else captions_until(entries, map(clock.label, ends))
        yield (
            f"{event(number, '001', span, span)}{_note(note)} "
            f"|C:ResolveColor{colour[first.category]} |M:{_field(name)} |D:{max(ends) - start}"
            "\r\n\r\n"
        )


def _note(text: str) -> str:
    """It begins its line, where it must not pass for an event."""
    text = _field(text)
    return f"Note: {text}" if _LIKE_A_STATEMENT.match(text) else text


def _field(text: str) -> str:
    return one_line(text).replace("|", "/")
