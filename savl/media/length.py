"""How long a video stream is: by its header, its last packets or a count of its pictures."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from av.video.stream import VideoStream

from savl.errors import SavlError
from savl.media.damage import SHORTEST_LOSS
from savl.media.decoder import Decoder, Packet
from savl.media.timecode import Clock
from savl.media.timeline import Stamps, Timeline

_SEVERAL_GOPS = Fraction(5)
_BEYOND_ANY_END = Fraction(1000 * 60 * 60)
_PACKETS_TO_SETTLE, _PACKETS_COMPARED = 16, 24


def duration(decoder: Decoder, timeline: Timeline, first: Packet) -> Fraction:
    """As it should be, so that what a truncated file lacks can be reported."""
    found, promised = _length(decoder, timeline, first), _promised(decoder.stream, timeline)
    return promised if promised - found > SHORTEST_LOSS else found


def _length(decoder: Decoder, timeline: Timeline, first: Packet) -> Fraction:
    """The video's own length. The container's will not do, as it counts the sound too."""
    if timeline.stamps is Stamps.NONE:
        return _by_packets(decoder, timeline) or _by_pictures(decoder, timeline)
    stream, near_end = decoder.stream, _BEYOND_ANY_END
    if timeline.stamps is Stamps.PRESENTATION and stream.duration:
        stated = timeline.time((stream.start_time or 0) + stream.duration)
        if not decoder.infers_stamps:
            return stated
        near_end = stated - _SEVERAL_GOPS
    if timeline.stamps is Stamps.DECODING:
        # Pictures leave the decoder a fixed few packets late, which the origin includes.
        timeline = replace(timeline, origin=first.dts or 0)
    last_packets = decoder.packets_near(timeline.stamp(near_end))
    return _end(last_packets, timeline) or _end(decoder.packets_from_start(), timeline)


def _by_packets(decoder: Decoder, timeline: Timeline) -> Fraction | None:
    """The sum of the packets' lengths, if decoding the first few shows that it can be believed.

    A dump may begin with packets that give no picture, so those are decoded and not counted.
    """
    packets = decoder.packets_from_start()
    settling = [*_to_key_frame(packets), *islice(packets, _PACKETS_TO_SETTLE)]
    compared = list(islice(packets, _PACKETS_COMPARED))
    for number, packet in enumerate(settling + compared):
        packet.pts = number  # A picture carries this from the packet that began it.
    total = of_compared = Fraction(0)
    for picture in decoder.decode(settling + compared):
        total += timeline.length_of(picture)
        of_compared += timeline.length_of(picture) * ((picture.pts or 0) >= len(settling))
    expected = sum(map(timeline.length_of_packet, compared))
    if abs(of_compared - expected) >= timeline.period:
        return None
    total += expected - of_compared + sum(map(timeline.length_of_packet, packets))
    # Half a frame is left over if the comparison began at a second field.
    return math.floor(total / timeline.period) * timeline.period


def _by_pictures(decoder: Decoder, timeline: Timeline) -> Fraction:
    pictures = decoder.decode(decoder.packets_from_start())
    return sum(map(timeline.length_of, pictures), Fraction(0))


def _to_key_frame(packets: Iterator[Packet]) -> Iterator[Packet]:
    for packet in packets:
        yield packet
        if packet.is_keyframe:
            return


def _promised(stream: VideoStream, timeline: Timeline) -> Fraction:
    """The length in the header, for the formats whose packets are measured instead."""
    match stream.container.format.name:
        case "avi":
            return stream.frames * timeline.tick
        case "mxf":
            return (stream.duration or 0) * timeline.tick
        case "matroska,webm":
            with suppress(SavlError):
                end = Clock(1 / timeline.period).parse(stream.metadata.get("DURATION", ""))
                return end - timeline.origin * timeline.tick
    return Fraction(0)


def _end(packets: Iterable[Packet], timeline: Timeline) -> Fraction:
    end = Fraction(0)
    for packet in packets:
        stamp = timeline.stamps.of(packet)
        if stamp is not None:
            end = max(end, timeline.time(stamp) + timeline.length_of_packet(packet))
    return end
