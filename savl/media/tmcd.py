"""The timecode track of a MOV or MP4 file.

FFmpeg gives only a label for its first sample, without the track's rate or its edit list.
"""

import math
import os
import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO, NamedTuple

from savl.errors import SavlError
from savl.media.limits import MAX_RATE
from savl.media.timecode_track import TrackTimecode, nominal_base

_DROP_FRAME, _WRAPS_AT_24_HOURS, _COUNTER = 0x1, 0x2, 0x8
_SAMPLE_FORMATS = {b"tmcd": ">i", b"tc64": ">q"}
_EMPTY_EDIT = -1
_SAMPLE_TABLE = (b"mdia", b"minf", b"stbl")
_LONGEST_TABLE = 1 << 24
_EDIT_ROUNDING = Fraction(1, 600)
"""Edits are timed in the movie's ticks, which need not fall on frames."""


@dataclass(frozen=True)
class _Box:
    """A span of the file that holds fields, or other boxes."""

    file: BinaryIO
    start: int
    end: int

    def read(self, layout: str, offset: int = 0) -> tuple[int, ...]:
        self.file.seek(self.start + offset)
        size = min(struct.calcsize(layout), max(0, self.end - self.start - offset))
        return struct.unpack(layout, self.file.read(size))

    def children(self, skip: int = 0) -> Iterator[tuple[bytes, _Box]]:
        at = skip
        while self.start + at + 8 <= self.end:
            (size, kind), header = self.read(">II", at), 8
            if size == 1:
                (size,), header = self.read(">Q", at + 8), 16
            end = min(self.start + at + size, self.end) if size >= header else self.end
            yield kind.to_bytes(4), _Box(self.file, self.start + at + header, end)
            at = end - self.start

    def find(self, kind: bytes, *below: bytes) -> _Box | None:
        box = next((box for each, box in self.children() if each == kind), None)
        return box.find(*below) if box and below else box

    def need(self, *kinds: bytes) -> _Box:
        if box := self.find(*kinds):
            return box
        raise LookupError(kinds)

    @property
    def is_wide(self) -> bool:
        """Whether its times take 64 bits."""
        return self.read(">B") == (1,)

    def after_dates(self) -> int:
        """A movie's or a medium's ticks a second, or a track's id."""
        return self.read(">I", 20 if self.is_wide else 12)[0]

    def rows(self, layout: str) -> list[tuple[int, ...]]:
        size = self.read(">I", 4)[0] * struct.calcsize(layout)
        return list(struct.iter_unpack(layout, self.file.read(min(size, _LONGEST_TABLE))))


class _Edit(NamedTuple):
    """Where a track's first edit is in the movie, and where in the track's media it begins."""

    movie_time: Fraction
    media_time: Fraction


def read_tmcd(path: Path, video_id: int, labels: dict[int, str]) -> TrackTimecode | None:
    """The first picture's timecode, or None if there is no track. `SavlError` if it is damaged.

    Args:
        video_id: The id of the video's track.
        labels: FFmpeg's, by track id. They stand in for samples that are in fragments.
    """
    with path.open("rb") as file:
        try:
            movie = _Box(file, 0, file.seek(0, os.SEEK_END)).find(b"moov")
            return _first_timecode(movie, video_id, labels) if movie else None
        except (struct.error, LookupError, ZeroDivisionError, ValueError, OSError) as error:
            raise SavlError("its timecode track is damaged") from error


def self_references(path: Path) -> list[int]:
    """Where a track names itself as its timecode track: the position of each such box's type."""
    with path.open("rb") as file, suppress(struct.error, LookupError):
        movie = _Box(file, 0, file.seek(0, os.SEEK_END)).need(b"moov")
        tracks = [box for kind, box in movie.children() if kind == b"trak"]
        return [
            reference.start - len(b"tmcd")
            for track in tracks
            if (reference := track.find(b"tref", b"tmcd"))
            and reference.read(">I") == (track.need(b"tkhd").after_dates(),)
        ]
    return []


def _is_timecode(track: _Box) -> bool:
    descriptions = track.find(*_SAMPLE_TABLE, b"stsd")
    kinds = (kind for kind, _ in descriptions.children(8)) if descriptions else ()
    return not _SAMPLE_FORMATS.keys().isdisjoint(kinds)


def _first_timecode(movie: _Box, video_id: int, labels: dict[int, str]) -> TrackTimecode | None:
    tracks = {
        box.need(b"tkhd").after_dates(): box for kind, box in movie.children() if kind == b"trak"
    }
    video = tracks.get(video_id)
    reference = video and video.find(b"tref", b"tmcd")
    preferred = [*(reference.read(">I") if reference else ()), *tracks]
    id_ = next((each for each in preferred if each in tracks and _is_timecode(tracks[each])), None)
    if id_ is None:
        return None
    edit = _first_edit(movie, tracks[id_])
    first_picture = _first_edit(movie, video).movie_time if video else edit.movie_time
    time = edit.media_time + first_picture - edit.movie_time
    return _timecode_at(tracks[id_], time and time + _EDIT_ROUNDING, labels.get(id_, ""))


def _first_edit(movie: _Box, track: _Box) -> _Edit:
    edits, delay = track.find(b"edts", b"elst"), Fraction(0)
    for length, start, _ in edits.rows(">QqI" if edits.is_wide else ">IiI") if edits else ():
        if start != _EMPTY_EDIT:
            return _Edit(delay, Fraction(start, _ticks_a_second(track)))
        delay += Fraction(length, movie.need(b"mvhd").after_dates())
    return _Edit(Fraction(0), Fraction(0))


def _ticks_a_second(track: _Box) -> int:
    return track.need(b"mdia", b"mdhd").after_dates()


def _timecode_at(track: _Box, time: Fraction, label: str) -> TrackTimecode:
    """At a time in the track's media. A sample gives a count, which runs on until the next."""
    table, scale = track.need(*_SAMPLE_TABLE), _ticks_a_second(track)
    kind, description = next(table.need(b"stsd").children(8))
    flags, ticks, frame_duration, base = description.read(">IIIB", 12)
    stated_rate = Fraction(ticks, frame_duration)
    if not 0 < stated_rate <= MAX_RATE:
        raise ValueError(stated_rate)
    nominal = nominal_base(stated_rate)
    # Some writers say 29 for 29.97, and some state the pictures' 59.94 but count at 30.
    base = nominal if base in (0, math.floor(stated_rate)) else base
    if flags & _COUNTER and base not in (nominal, nominal / 2):
        raise SavlError("its timecode track is a tape counter")
    rate = stated_rate * base / nominal
    if sample := _sample_at(table, time * scale):
        number, began = sample
        first = Fraction(_read_sample(table, number, _SAMPLE_FORMATS[kind]))
        time -= Fraction(began, scale)
    elif label:
        first = TrackTimecode.parse(label, nominal).count * base / nominal
    else:
        raise SavlError("its timecode track is empty")
    timecode = TrackTimecode(first + time * rate, base, bool(flags & _DROP_FRAME), rate)
    if flags & _WRAPS_AT_24_HOURS:
        return replace(timecode, count=timecode.count % timecode.clock.labels_in_a_day)
    return timecode


def _sample_at(table: _Box, ticks: Fraction) -> tuple[int, int] | None:
    """The number and the start of the sample at a time, or of the nearest. None if it has none."""
    found, number, start = None, 0, 0
    for count, length in table.need(b"stts").rows(">II"):
        if count and (found is None or start <= ticks):
            passed = min(max((ticks - start) // max(length, 1), 0), count - 1)
            found = number + passed, start + passed * length
        number, start = number + count, start + count * length
    return found


def _read_sample(table: _Box, number: int, layout: str) -> int:
    narrow = table.find(b"stco")
    chunks = narrow.rows(">I") if narrow else table.need(b"co64").rows(">Q")
    runs = [*table.need(b"stsc").rows(">III"), (len(chunks) + 1, 0, 0)]
    for (first, samples, _), (following, _, _) in pairwise(runs):
        chunk, place = divmod(number, samples)
        if first + chunk < following:
            table.file.seek(chunks[first + chunk - 1][0] + place * struct.calcsize(layout))
            return int(*struct.unpack(layout, table.file.read(struct.calcsize(layout))))
        number -= (following - first) * samples
    raise LookupError(number)
