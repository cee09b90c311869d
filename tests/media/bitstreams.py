"""Streams that no encoder here can make, written out by hand."""

import re
import struct
from datetime import datetime, timedelta

import av
import cv2
import numpy as np

from tests.videos import numbered_picture

FIELD_SIZE = (128, 64)
_MACROBLOCK = 16
_KEY_FRAME_EVERY = 10
_I_SLICE, _I_PCM = 7, 25


def field_coded_h264(path, count, *, as_fields=lambda number: True, rate=25):
    """Bare numbered H.264, in which each frame that `as_fields` picks is two uncompressed fields.

    With a `rate` of None the stream states none.
    """
    with path.open("wb") as file:
        for number in range(count):
            grey = cv2.cvtColor(numbered_picture(number, FIELD_SIZE), cv2.COLOR_RGB2GRAY)
            if number % _KEY_FRAME_EVERY == 0:
                file.write(_parameter_sets(rate))
            for field in (0, 1) if as_fields(number) else (None,):
                file.write(_picture(grey if field is None else grey[field::2], number, field))
    return path


def dahua_dump(path, bare_h264, rate, moment_of=None):
    """Wrap a stream as a Dahua recorder does. `moment_of` gives a frame's milliseconds."""
    width, height = 128, 64
    with av.open(bare_h264) as source, path.open("wb") as file:
        for number, packet in enumerate(each for each in source.demux() if each.size):
            milliseconds = moment_of(number) if moment_of else round(number * 1000 / rate)
            at = datetime(2025, 6, 1, 9) + timedelta(milliseconds=milliseconds)
            date = (at.year - 2000) << 26 | at.month << 22 | at.day << 17
            date |= at.hour << 12 | at.minute << 6 | at.second
            about = bytes([0x80, 0, width // 8, height // 8, 0x81, 0, 2, rate])
            kind, length = 0xFD if packet.is_keyframe else 0xFC, 32 + len(about) + packet.size
            header = kind, number, length, date, milliseconds % 2**16, len(about)
            file.write(struct.pack("<4s4IHBx", b"DHAV", *header) + about + bytes(packet))
            file.write(struct.pack("<4sI", b"dhav", length))
    return path


def _parameter_sets(rate):
    width, height = FIELD_SIZE
    sequence = [
        f"{77:08b}{0:08b}{30:08b}",  # Main profile, level 3.
        *map(_golomb, [0, 0, 0, 4, 2]),  # Its id, 4-bit frame numbers, 8-bit order, 2 references.
        "0",
        *map(_golomb, [width // _MACROBLOCK - 1, height // _MACROBLOCK // 2 - 1]),
        "0010",  # Fields are allowed, and nothing is cropped.
        f"100001{1:032b}{2 * rate:032b}10000" if rate else "0",
    ]
    picture = ["11", "00", "111", "000", "111", "000"]  # Everything is zero.
    return _unit(0x67, _bytes(*sequence, "1")) + _unit(0x68, _bytes(*picture, "1"))


def _picture(grey, number, field):
    group, place = divmod(number, _KEY_FRAME_EVERY)
    is_idr = place == 0 and not field
    header = [
        *map(_golomb, [0, _I_SLICE, 0]),
        f"{place:04b}",
        "0" if field is None else f"1{field}",
        _golomb(group) if is_idr else "",
        f"{2 * place + (field or 0):08b}",
        "00" if is_idr else "0",
        _golomb(0),
    ]
    blocks = grey.reshape(-1, _MACROBLOCK, grey.shape[1] // _MACROBLOCK, _MACROBLOCK).swapaxes(1, 2)
    body = b""
    for block in blocks.reshape(-1, _MACROBLOCK**2):
        body += _bytes(*header, _golomb(_I_PCM)) + np.clip(block, 16, 235).tobytes() + b"\x80" * 128
        header = []
    return _unit(0x65 if is_idr else 0x61, body + b"\x80")


def _golomb(value):
    return f"{value + 1:b}".zfill(2 * (value + 1).bit_length() - 1)


def _bytes(*bits):
    return np.packbits([int(bit) for bit in "".join(bits)]).tobytes()


def _unit(header, body):
    return bytes([0, 0, 0, 1, header]) + re.sub(rb"\0\0(?=[\0-\3])", b"\0\0\3", body)
