"""The timecode tracks of an MXF file. FFmpeg gives their labels, but not their rates."""

import re
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from savl.media.limits import MAX_RATE
from savl.media.timecode_track import TrackTimecode

_HEADER_PARTITION = re.compile(rb"\x06\x0e\x2b\x34\x02\x05\x01.\x0d\x01\x02\x01\x01\x02..", re.S)
_TIMECODE_SET = re.compile(rb"\x06\x0e\x2b\x34\x02\x53\x01.\x0d\x01\x01\x01\x01\x01\x14\x00", re.S)
_START, _BASE, _DROP_FRAME = 0x1501, 0x1502, 0x1503
_HEADER_SIZE = slice(32, 40)
"""Where the partition's value says how much metadata follows."""
_LONGEST_RUN_IN = 1 << 16
_LONGEST_HEADER = 1 << 24
_LONG_FORM = 0x80


def read_mxf_timecodes(path: Path) -> list[TrackTimecode]:
    """Those of every package in the header, in the file's order."""
    with path.open("rb") as file:
        header = file.read(2 * _LONGEST_RUN_IN)
        if partition := _HEADER_PARTITION.search(header):
            size = int.from_bytes(_value(header, partition.end())[_HEADER_SIZE])
            header += file.read(min(size, _LONGEST_HEADER))
    sets = (dict(_fields(_value(header, key.end()))) for key in _TIMECODE_SET.finditer(header))
    return [
        TrackTimecode(Fraction(each.get(_START, 0)), each[_BASE], bool(each.get(_DROP_FRAME)))
        for each in sets
        if 0 < each.get(_BASE, 0) <= MAX_RATE
    ]


def _value(data: bytes, at: int) -> bytes:
    """What follows a key and its BER length."""
    length, at = int.from_bytes(data[at : at + 1]), at + 1
    if length >= _LONG_FORM:
        end = at + length - _LONG_FORM
        length, at = int.from_bytes(data[at:end]), end
    return data[at : at + length]


def _fields(local_set: bytes) -> Iterator[tuple[int, int]]:
    """Each has a tag of two bytes, a length of two, and a value that is read as a number."""
    at = 0
    while at < len(local_set):
        tag, length = (int.from_bytes(local_set[n : n + 2]) for n in (at, at + 2))
        at += 4 + length
        yield tag, int.from_bytes(local_set[at - length : at], signed=True)
