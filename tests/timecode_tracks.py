"""Files whose timecode tracks are as cameras and editors write them, which FFmpeg does not."""

import struct
from fractions import Fraction

from tests.videos import numbered_video

DROP_FRAME, WRAPS, NEGATIVE, COUNTER = 1, 2, 4, 8
TRACK_TICKS = 60_000
MOVIE_TICKS = 1000


def movie(path, rate, counts, track_rate, *, flags=0, base=None, edits=None):
    """A short MOV whose timecode track has a sample for each of `counts`, a second apart.

    Each of `edits` is a length in seconds, and a time in the track or None for an empty edit.
    """
    numbered_video(path, 4, rate=Fraction(rate), size=(64, 36), tags={"timecode": "00:00:00:00"})
    data, track_rate = path.read_bytes(), Fraction(track_rate)
    start = data.rindex(b"moov") - 4
    counting = flags, track_rate.numerator, track_rate.denominator, base or round(track_rate)
    rows = [
        (round(length * MOVIE_TICKS), -1 if time is None else round(time * TRACK_TICKS), 1 << 16)
        for length, time in edits or [(1, 0)]
    ]
    contents = {
        b"mdhd": struct.pack(">5I2H", 0, 0, 0, TRACK_TICKS, len(counts) * TRACK_TICKS, 0, 0),
        b"stsd": struct.pack(">II", 0, 1) + _box(b"tmcd", struct.pack(">6xH4xIIIBx", 1, *counting)),
        b"stts": _table(">II", [(len(counts), TRACK_TICKS)]),
        b"stsc": _table(">III", [(1, len(counts), 1)]),
        b"stsz": struct.pack(">III", 0, 4, len(counts)),
        b"stco": _table(">I", [(start + 8,)]),
        b"elst": _table(">IiI", rows),
    }
    samples = _box(b"mdat", struct.pack(f">{len(counts)}i", *counts))
    path.write_bytes(data[:start] + samples + _rewritten(data[start:], contents))
    return path


def mxf(path, rate, count, base, *, drop_frame=False):
    """A short MXF whose timecode tracks all start at `count`, and have `base` frames a second."""
    numbered_video(path, 4, rate=Fraction(rate), size=(64, 48), codec="mpeg2video")
    written, wanted = (
        struct.pack(">HHqHHHHH?", 0x1501, 8, start, 0x1502, 2, frames, 0x1503, 1, drops)
        for start, frames, drops in ((0, round(rate), False), (count, base, drop_frame))
    )
    data = path.read_bytes()
    assert written in data
    path.write_bytes(data.replace(written, wanted))
    return path


def _box(kind, content):
    return struct.pack(">I4s", len(content) + 8, kind) + content


def _table(layout, rows):
    return struct.pack(">II", 0, len(rows)) + b"".join(struct.pack(layout, *row) for row in rows)


def _rewritten(boxes, contents):
    """With new contents for some of the timecode track's boxes."""
    result = b""
    while boxes:
        size, kind = struct.unpack_from(">I4s", boxes)
        content, boxes = boxes[8:size], boxes[size:]
        is_its_track = kind == b"trak" and b"vmhd" not in content
        if is_its_track or kind in (b"moov", b"edts", b"mdia", b"minf", b"stbl"):
            content = _rewritten(content, contents)
        result += _box(kind, contents.get(kind, content))
    return result
