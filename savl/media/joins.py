"""Finding where recordings were joined end to end, in the formats that allow it.

Such a file's timestamps start again or leap at each join, and its codec and streams may change.
FFmpeg can neither measure nor seek in it, but can in each recording's range of bytes.
"""

import math
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest
from pathlib import Path

from pydantic import TypeAdapter

from savl.files import cache_folder, remembered, version_of
from savl.media.opening import ByteRange
from savl.media.stored_stamps import (
    BLOCK_BYTES,
    MPEG_CLOCK_RATE,
    StoredStamp,
    blocks_of,
    stored_stamps,
)

HEADERLESS_FORMATS = {"dhav", "mpeg", "mpegts"}
"""Only their timestamps show a join."""
_MATROSKA = "matroska,webm"
_FILE_HEADERS = {
    "flv": re.compile(rb"FLV\x01[\x01\x05]\0\0\0\x09\0\0\0\0"),
    _MATROSKA: re.compile(rb"\x1a\x45\xdf\xa3.{1,8}\x42\x86\x81\x01", re.DOTALL),
}
_MATROSKA_SEGMENT = re.compile(rb"\x18\x53\x80\x67\x01(.{7})", re.DOTALL)
_BYTES_TO_A_SEGMENT = 128

_LONGEST_STEP_BACK = 0.25
"""In seconds. A stream with no decoding times steps back a little at each B-frame."""
_LONGEST_STEP_FORWARD = 10.0
"""A shorter one is a loss of signal, through which the clock ran. FFmpeg draws the same line."""
_FEWEST_PACKETS = 4
"""A shorter run is a few damaged timestamps, and not a recording."""
_LEAST_SHARE_OF_DAMAGE = 0.25
"""A leap over this share of the bytes that its time would take is damage, and keeps its time."""
_SECONDS_TO_WRAP = 2**33 / MPEG_CLOCK_RATE
_PROGRAMME_TABLE = b"\x47\x40\x00"
_BYTES_OF_TABLES = 8 * 204


@dataclass(frozen=True)
class Join:
    """Where a recording begins.

    Attributes:
        position: Its first byte.
        sound_position: The first byte after which no sound belongs to the recording before.
        leap: The seconds by which the timestamps leap there, which is negative if backwards.
    """

    position: int
    sound_position: int
    leap: float


@dataclass(slots=True)
class _Run:
    """Packets of one stream, whose timestamps follow on from one another."""

    first: StoredStamp
    last_but_one: StoredStamp
    last: StoredStamp
    count: int = 1

    def leads_to(self, stamp: StoredStamp) -> bool:
        """From either of the last two, since one timestamp may be damaged."""
        steps = (_step(recent, stamp) for recent in (self.last, self.last_but_one))
        return any(-_LONGEST_STEP_BACK <= step <= _LONGEST_STEP_FORWARD for step in steps)

    def extend(self, stamp: StoredStamp) -> None:
        self.last_but_one, self.last, self.count = self.last, stamp, self.count + 1


_JOINS = TypeAdapter(list[Join])


def find_joins(path: Path, format_name: str) -> list[Join]:
    """In order. It takes a pass over the whole file, so it is cached until the file changes."""
    if format_name in HEADERLESS_FORMATS:
        search = partial(_by_timestamps, path, format_name)
    elif format_name in _FILE_HEADERS and not _is_one_segment(path):
        search = partial(_by_headers, path, format_name)
    else:
        return []
    key = version_of(path) + os.fsencode(f"\0{path.stat().st_ctime_ns}")
    found = remembered(cache_folder() / "joins", key, lambda: _JOINS.dump_json(list(search())))
    return _JOINS.validate_json(found)


def byte_ranges(joins: list[Join], format_name: str) -> Iterator[tuple[ByteRange, ByteRange]]:
    """For each recording, where its pictures are and where its sound is."""
    ends = (join.position for join in joins)
    for join, end in zip_longest([Join(0, 0, 0), *joins], ends):
        pictures = ByteRange(format_name.partition(",")[0], join.position, end)
        yield pictures, replace(pictures, start=join.sound_position)


def _is_one_segment(path: Path) -> bool:
    """Whether it is Matroska that states its own size, which spares it the search."""
    with path.open("rb") as file:
        segment = _MATROSKA_SEGMENT.search(file.read(_BYTES_TO_A_SEGMENT))
    return segment is not None and segment.end() + int.from_bytes(segment[1]) == path.stat().st_size


def _by_headers(path: Path, format_name: str) -> Iterator[Join]:
    for start, block in blocks_of(path):
        for header in _FILE_HEADERS[format_name].finditer(block):
            if header.start() < BLOCK_BYTES and (position := start + header.start()):
                yield Join(position, position, 0)


def _by_timestamps(path: Path, format_name: str) -> Iterator[Join]:
    runs = _runs(stored_stamps(path, format_name))
    videos = [run for run in runs if run.first.is_video]
    sounds = [run for run in runs if not run.first.is_video]
    for before, after in _successions(videos):
        if not _is_a_loss(before, after, sounds):
            yield _join(path, before, after, sounds)


def _runs(stamps: Iterable[StoredStamp]) -> list[_Run]:
    """In the order in which they begin, less those that only damage has made."""
    by_stream: dict[tuple[int, bool], list[_Run]] = defaultdict(list)
    for stamp in stamps:
        own = by_stream[stamp.stream, stamp.is_video]
        if own[1:] and own[-1].count < _FEWEST_PACKETS and own[-2].leads_to(stamp):
            own.pop()
        if own and own[-1].leads_to(stamp):
            own[-1].extend(stamp)
        else:
            own.append(_Run(stamp, stamp, stamp))
    runs = (run for own in by_stream.values() for run in own if run.count >= _FEWEST_PACKETS)
    return sorted(runs, key=lambda run: run.first.position)


def _step(earlier: StoredStamp, later: StoredStamp) -> float:
    """The seconds from one to the other, on a clock that may have wrapped between them."""
    return math.remainder(later.time - earlier.time, _SECONDS_TO_WRAP)


def _successions(videos: list[_Run]) -> Iterator[tuple[_Run, _Run]]:
    """Each run that begins once all before it have ended, unlike a multiplex's programmes."""
    latest = None
    for run in videos:
        if latest and run.first.position > latest.last.position:
            yield latest, run
        if not latest or run.last.position > latest.last.position:
            latest = run


def _is_a_loss(before: _Run, after: _Run, sounds: list[_Run]) -> bool:
    """Whether one recording goes on between two runs, although its pictures are missing."""
    leap = _step(before.last, after.first)
    if leap < 0 or before.last.stream != after.first.stream:
        return False
    lost, regained = before.last.position, after.first.position
    seconds = (before.last.time - before.first.time) % _SECONDS_TO_WRAP
    bytes_a_second = (lost - before.first.position) / max(seconds, _LONGEST_STEP_BACK)
    is_damage = regained - lost >= _LEAST_SHARE_OF_DAMAGE * bytes_a_second * leap
    return is_damage or any(s.first.position < lost and regained < s.last.position for s in sounds)


def _join(path: Path, before: _Run, after: _Run, sounds: list[_Run]) -> Join:
    starts = (run.first.position for run in (after, *sounds))
    first = min(start for start in starts if start > before.last.position)
    position = _with_its_tables(path, first, earliest=before.last.position + 1)
    # Sound is stored later than its pictures, so at a splice the old sound runs on a little.
    ends = (run.last.position + 1 for run in sounds if run.first.position < position)
    trailing = (end for end in ends if end < after.last.position)
    return Join(position, max([position, *trailing]), _step(before.last, after.first))


def _with_its_tables(path: Path, position: int, earliest: int) -> int:
    """A transport stream names its codecs just before its first packet."""
    start = max(position - _BYTES_OF_TABLES, earliest)
    with path.open("rb") as file:
        file.seek(start)
        found = file.read(position - start).rfind(_PROGRAMME_TABLE)
    return position if found < 0 else start + found
