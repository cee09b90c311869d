"""The last minute of a live source's sound, kept as it came."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Self, cast

import av
from av import AudioCodecContext, AudioFrame, AudioStream

from savl.media.live.coded import padded_packet
from savl.media.live.memory import SECONDS_KEPT
from savl.media.opening import AnyPacket

_TICK = Fraction(1, av.time_base)


@dataclass(frozen=True, slots=True)
class SoundCoding:
    codec: str
    headers: bytes | None
    sample_rate: int
    layout: str

    def decoder(self) -> AudioCodecContext:
        context = cast(AudioCodecContext, av.CodecContext.create(self.codec, "r"))
        context.extradata, context.layout = self.headers, self.layout
        context.sample_rate = self.sample_rate
        return context


@dataclass(frozen=True, slots=True)
class CodedSound:
    data: bytes
    time: Fraction
    """On the tape."""
    coding: SoundCoding

    @classmethod
    def of(cls, packet: AnyPacket, time: Fraction) -> Self:
        context = cast(AudioStream, packet.stream).codec_context
        facts = context.name, context.extradata, context.sample_rate, context.layout.name
        return cls(bytes(packet), time, SoundCoding(*facts))

    def packet(self) -> AnyPacket:
        packet = padded_packet(self.data)
        packet.pts, packet.time_base = round(self.time / _TICK), _TICK
        return packet


def decode_sound(sounds: Iterable[CodedSound]) -> Iterator[AudioFrame]:
    """Less whatever does not decode."""
    for coding, alike in groupby(sounds, lambda sound: sound.coding):
        decoder = coding.decoder()
        for sound in alike:
            with suppress(av.FFmpegError):
                yield from decoder.decode(sound.packet())


class SoundMemory:
    """Packets in order of time. It takes no lock."""

    def __init__(self) -> None:
        self._sounds: deque[CodedSound] = deque()

    @property
    def start(self) -> Fraction | None:
        return self._sounds[0].time if self._sounds else None

    def add(self, sound: CodedSound) -> None:
        while self._sounds and self._sounds[-1].time >= sound.time:
            self._sounds.pop()  # The last take's sound ran on past its pictures.
        self._sounds.append(sound)
        while sound.time - self._sounds[0].time > SECONDS_KEPT:
            self._sounds.popleft()

    def after(self, time: Fraction) -> CodedSound | None:
        index = bisect_right(self._sounds, time, key=lambda sound: sound.time)
        return self._sounds[index] if index < len(self._sounds) else None
