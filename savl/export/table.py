"""Entries as a table. It is made a column at a time, which is twice as quick as by rows."""

import os
from collections.abc import Iterable, Sequence
from datetime import datetime
from fractions import Fraction
from typing import TYPE_CHECKING

from savl.media.album import Album
from savl.media.live.manifest import Manifest
from savl.media.timecode import Clock

if TYPE_CHECKING:
    from savl.export.log import LogEntry

type Cell = str | int | float
type Column = Sequence[Cell]

_LIVE_COLUMNS = ("start_utc", "end_utc", "recording", "recording_frame")
COLUMNS = (
    *("source", "category", "start_s", "end_s", "start_tc", "end_tc", "start_frame", "end_frame"),
    *("origin", "confidence", "note", "status", "rating", "operator", "id", *_LIVE_COLUMNS),
    *("path", "photograph"),
)

_MICROSECONDS = 1_000_000
_BETWEEN_PHOTOGRAPHS = " | "


def table(entries: Sequence[LogEntry]) -> list[Column]:
    """The cells under each of `COLUMNS`, for one or more entries of one source."""
    clip, blank = entries[0].clip, [""] * len(entries)
    clock = clip.clock
    label = clock.shifted(entries[0].shift).label
    starts, ends = [e.start for e in entries], [e.end for e in entries]
    first_frames, end_frames = list(map(clock.frame, starts)), list(map(clock.frame, ends))
    live: Sequence[Column] = [blank] * len(_LIVE_COLUMNS)
    if clip.tape:
        live = list(zip(*(_live(e, clip.tape.manifest) for e in entries), strict=True))
    return [
        [e.source for e in entries],
        [e.category for e in entries],
        _all_seconds(starts),
        _all_seconds(ends),
        list(map(label, first_frames)),
        list(map(label, end_frames)),
        first_frames,
        end_frames,
        [e.made_by for e in entries],
        [e.confidence for e in entries],
        [e.note for e in entries],
        [e.status for e in entries],
        [e.rating or "" for e in entries],
        [e.operator for e in entries],
        [e.id for e in entries],
        *live,
        ["/".join(reversed(e.keywords)) if e.parents else e.category for e in entries],
        [_photographs(e, clip.album) for e in entries] if clip.album else blank,
    ]


def seconds(time: Fraction) -> float:
    """To the nearest microsecond."""
    return _all_seconds([time])[0]


def _all_seconds(times: Iterable[Fraction]) -> list[float]:
    """In integers, which is several times quicker than `round(time, 6)`."""
    return [
        (numerator * _MICROSECONDS + denominator // 2) // denominator / _MICROSECONDS
        for numerator, denominator in map(Fraction.as_integer_ratio, times)
    ]


def _live(entry: LogEntry, manifest: Manifest) -> list[Cell]:
    """When it happened, and the file and the frame in it at which it begins."""
    times = [_utc(manifest.utc(time)) for time in (entry.start, entry.end)]
    take = manifest.take_at(entry.start)
    if take is None or take.file is None:
        return [*times, "", ""]
    return [
        *times,
        take.file,
        Clock((take.info or manifest.first).rate).frame(entry.start - take.start),
    ]


def _photographs(entry: LogEntry, album: Album) -> str:
    names = _BETWEEN_PHOTOGRAPHS.join(file.name for file in album.files(entry.start, entry.end))
    return os.fsencode(names).decode(errors="replace")


def _utc(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
