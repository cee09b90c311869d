"""Passing over what a playlist sends again: each connection to it begins a segment back."""

from collections import deque
from collections.abc import Iterator
from itertools import dropwhile
from zlib import crc32

from savl.media.live.arrival import Arrival
from savl.media.live.connection import Connection

_KEY_FRAMES_REMEMBERED = 64


class Repeats:
    def __init__(self) -> None:
        self._received: deque[tuple[int | None, int]] = deque(maxlen=_KEY_FRAMES_REMEMBERED)

    def new_arrivals(self, connection: Connection) -> Iterator[Arrival]:
        """From the first key frame that no earlier connection has brought."""
        if not connection.is_playlist:
            yield from connection.arrivals()
            return

        def identity(arrival: Arrival) -> tuple[int | None, int] | None:
            packet = arrival.packet
            is_key = packet.stream is connection.video and packet.is_keyframe
            return (packet.pts, crc32(bytes(packet))) if is_key else None

        known = {None, *self._received}
        for arrival in dropwhile(lambda each: identity(each) in known, connection.arrivals()):
            if key := identity(arrival):
                self._received.append(key)
            yield arrival
