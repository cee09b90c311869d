"""A packet as it came from a live source."""

from collections.abc import Sequence
from dataclasses import dataclass

from av import AudioFrame

from savl.media.opening import AnyPacket


@dataclass(frozen=True, slots=True)
class Arrival:
    packet: AnyPacket
    heard: float
    """When it came, by `clock.now`."""
    samples: Sequence[AudioFrame] = ()
    """What a packet of sound decodes to."""
    follows_sleep: bool = False
    """Whether it is the first picture since the computer woke."""
