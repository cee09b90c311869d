"""Leaving undecoded the pictures that nothing refers to, except where a cut is likely.

An encoder gives away most cuts before anything is decoded: it spends a key frame on them, or a
packet much larger than those before it.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from av import VideoCodecContext

from savl.media.cuts import NEIGHBOURS
from savl.media.decoder import Packet

SPIKE = 1.5
"""A packet this many times the size of any just before it hints at a cut."""

_PACKETS_COMPARED = 8
_REACH = NEIGHBOURS + 2
"""Packets either side of a likely cut that are all decoded."""
_LONGEST_ROUTINE = 32
"""Key frames that come evenly, at most this many packets apart, say nothing of cuts."""
_HVCC_VERSION, _HVCC_LAYERS_AT = 1, 21


class Spikes:
    """Is shown each packet in turn."""

    def __init__(self) -> None:
        self._sizes: deque[int] = deque(maxlen=_PACKETS_COMPARED)

    def of(self, packet: Packet) -> float:
        """Its size over that of the largest just before it, leaving key frames out."""
        if packet.is_keyframe:
            return 0
        usual = max(self._sizes, default=packet.size)
        self._sizes.append(packet.size)
        return packet.size / usual


def can_spare(context: VideoCodecContext) -> bool:
    """Not MPEG-2, whose packets vary too little in size to give its cuts away."""
    if context.name != "hevc":
        return context.name == "h264"
    # FFmpeg skips what is unused in its own temporal layer, though a higher layer may need it.
    record = context.extradata or b""
    is_record = len(record) > _HVCC_LAYERS_AT and record[0] == _HVCC_VERSION
    return is_record and record[_HVCC_LAYERS_AT] >> 3 & 0b111 == 1


def sparingly(context: VideoCodecContext, packets: Iterable[Packet]) -> Iterator[Packet]:
    """Yield the packets, first telling the decoder whether it may skip each one."""
    waiting: deque[Packet] = deque()
    still_to_decode = 0
    for packet, is_likely_cut in _with_likely_cuts(iter(packets)):
        if is_likely_cut:
            still_to_decode = 2 * _REACH + 1
        waiting.append(packet)
        if len(waiting) > _REACH:
            context.skip_frame = "DEFAULT" if still_to_decode > 0 else "NONREF"
            yield waiting.popleft()
        still_to_decode -= 1
    context.skip_frame = "DEFAULT"  # The last pictures say where the video ends.
    yield from waiting


def _with_likely_cuts(packets: Iterator[Packet]) -> Iterator[tuple[Packet, bool]]:
    ahead, spikes = deque(islice(packets, _LONGEST_ROUTINE)), Spikes()
    since_key = _LONGEST_ROUTINE
    while ahead:
        packet = ahead.popleft()
        ahead.extend(islice(packets, 1))
        if packet.is_keyframe:
            yield packet, not (since_key < len(ahead) and ahead[since_key].is_keyframe)
            since_key = 0
        else:
            yield packet, spikes.of(packet) > SPIKE
            since_key += 1
