"""How pictures and sound travel: a JSON header's length (two bytes, big-endian), it, and a body."""

import json
import struct
from fractions import Fraction

from savl.ui.fields import exact

_HEADER_LENGTH = struct.Struct(">H")


def packet(
    body: bytes, source: str, segment: int, time: Fraction, end: Fraction, **facts: object
) -> bytes:
    stamp = {"source": source, "segment": segment, "time": exact(time), "end": exact(end)}
    header = json.dumps(stamp | facts).encode()
    return _HEADER_LENGTH.pack(len(header)) + header + body
