"""Leaving undecoded the pictures that nothing refers to, except where a cut is likely.

An encoder gives away most cuts before anything is decoded: it spends a key frame on them, or a
packet much larger than those before it.
"""

from collections import deque
from collections.abc import Iterable, Iterator

from av import VideoCodecContext

from savl.media.cuts import CONTEXT_FRAMES
from savl.media.decoder import Packet

_REACH = CONTEXT_FRAMES + 1
"""Packets either side of a likely cut that are all decoded."""
_PACKETS_COMPARED = 8
_SPIKE = 1.5


def sparingly(context: VideoCodecContext, packets: Iterable[Packet]) -> Iterator[Packet]:
    """Yield the packets, first telling the decoder whether it may skip each one."""
    waiting: deque[Packet] = deque()
    sizes: deque[int] = deque(maxlen=_PACKETS_COMPARED)
    still_to_decode = 0
    for packet in packets:
        if packet.is_keyframe or packet.size > _SPIKE * max(sizes, default=0):
            still_to_decode = 2 * _REACH + 1
        if not packet.is_keyframe:
            sizes.append(packet.size)
        waiting.append(packet)
        if len(waiting) > _REACH:
            context.skip_frame = "DEFAULT" if still_to_decode > 0 else "NONREF"
            yield waiting.popleft()
        still_to_decode -= 1
    context.skip_frame = "DEFAULT"  # The last pictures say where the video ends.
    yield from waiting
