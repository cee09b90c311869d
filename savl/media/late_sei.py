"""Putting right an H.264 orientation message that follows its key frame, where decoders miss it.

FFmpeg's `h264_metadata` filter writes it there in every key frame but the first.
"""

import re
from collections.abc import Iterable, Iterator

import av
from av import VideoCodecContext

from savl.media.opening import AnyPacket

_MESSAGE = rb"(?:\0?\0\0\x01|\0\0\0[\x05-\x0b])\x06\x2f.{2,8}?\x80"
"""A unit that holds nothing else, after its start code or its length."""
_AT_THE_END = re.compile(_MESSAGE + rb"\Z", re.S)
_AT_THE_START = re.compile(_MESSAGE + rb"(?=\0\0)", re.S)
"""Where a stream has had to be parsed, the message is taken to begin the next packet."""
_LONGEST = 24


def with_timely_sei(
    context: VideoCodecContext, packets: Iterable[AnyPacket]
) -> Iterator[AnyPacket]:
    """The same packets, but that each key frame's orientation is at its front."""
    if context.name != "h264":
        yield from packets
        return
    key = None
    for packet in packets:
        if key is not None:
            late = _AT_THE_START.match(memoryview(packet)[:_LONGEST])
            yield _preceded(key, late[0]) if late else key
        key = _with_end_first(packet) if packet.is_keyframe else None
        if key is None:
            yield packet
    if key is not None:
        yield key


def _with_end_first(key: AnyPacket) -> AnyPacket:
    late = _AT_THE_END.search(memoryview(key)[-_LONGEST:])
    return _preceded(key, late[0]) if late else key


def _preceded(packet: AnyPacket, message: bytes) -> AnyPacket:
    # Allocated and then filled, since decoders read into the padding that this adds.
    longer = av.Packet(len(message) + packet.size)
    longer.update(bytes(message) + bytes(packet))
    longer.pts, longer.dts, longer.duration = packet.pts, packet.dts, packet.duration
    longer.time_base, longer.is_keyframe = packet.time_base, True
    for side_data in packet.iter_sidedata():
        longer.set_sidedata(side_data)
    return longer
