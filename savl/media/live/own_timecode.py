"""The timecode that a feed carries in its pictures."""

import struct

from av import VideoFrame

_SMPTE_12M = struct.Struct("II")  # How many timecodes follow, and the first.
_MPEG_GOP = struct.Struct("q")


def own_timecode(picture: VideoFrame) -> str | None:
    if data := picture.side_data.get("S12M_TIMECODE"):
        _, bits = _SMPTE_12M.unpack_from(bytes(data))
        # Binary-coded decimal reads as itself in hexadecimal.
        clock = f"{bits & 0x3F:02x}:{bits >> 8 & 0x7F:02x}:{bits >> 16 & 0x7F:02x}"
        return f"{clock}{';' if bits >> 30 & 1 else ':'}{bits >> 24 & 0x3F:02x}"
    if data := picture.side_data.get("GOP_TIMECODE"):
        [bits] = _MPEG_GOP.unpack_from(bytes(data))
        clock = f"{bits >> 19 & 0x1F:02}:{bits >> 13 & 0x3F:02}:{bits >> 6 & 0x3F:02}"
        return f"{clock}{';' if bits >> 24 & 1 else ':'}{bits & 0x3F:02}"
    return None
