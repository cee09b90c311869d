"""Compressed pictures that outlive the connection they came by, and how to decode them."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import cast

import av
from av import VideoCodecContext

from savl.media.framing import ContainerFraming
from savl.media.geometry import Geometry
from savl.media.limits import DECODER_LIMITS
from savl.media.opening import AnyPacket
from savl.media.source import FieldOrder


@dataclass(frozen=True)
class Coding:
    """What a key frame says of the pictures that follow it. One file can hold only one coding."""

    codec: str
    headers: bytes | None
    """What the decoder must be told first, if key frames do not say it themselves."""
    stored_size: tuple[int, int]
    geometry: Geometry
    rate: Fraction
    tick: Fraction
    """The seconds in one unit of timestamp."""
    timecode: str | None = field(compare=False)
    """The key frame's own."""
    tag: str | None = None
    """What a file is to call the codec, if not what FFmpeg would."""
    framing: ContainerFraming = field(default_factory=ContainerFraming)
    field_order: FieldOrder | None = field(default=None, compare=False)

    def continues(self, earlier: Coding) -> bool:
        """Whether a file of an earlier coding can hold these pictures, if only for reference."""
        return earlier == replace(self, geometry=earlier.geometry, rate=earlier.rate)

    @property
    def period(self) -> int:
        """The ticks in a frame."""
        return max(round(1 / (self.rate * self.tick)), 1)


@dataclass(frozen=True, slots=True)
class Coded:
    data: bytes
    pts: int | None
    dts: int | None
    coding: Coding | None = None
    """Set on key frames alone."""

    def packet(self) -> AnyPacket:
        packet = padded_packet(self.data)
        packet.pts, packet.dts, packet.is_keyframe = self.pts, self.dts, self.coding is not None
        return packet


def padded_packet(data: bytes) -> AnyPacket:
    """Allocated and then filled, since decoders read into the padding that this adds."""
    packet = av.Packet(len(data))
    packet.update(data)
    return packet


def decoder_for(codec: str, headers: bytes | None, threads: int = 1) -> VideoCodecContext:
    context = cast(VideoCodecContext, av.CodecContext.create(codec, "r"))
    context.extradata, context.options = headers, dict(DECODER_LIMITS)
    # Threads that each take a frame would each hold one back.
    context.thread_type, context.thread_count = "SLICE", threads
    return context
