"""The last minute of a live source's sound, kept as it came."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Self, cast

import av
from av import AudioCodecContext, AudioStream

from savl.media.live.coded import padded_packet
from savl.media.live.memory import SECONDS_KEPT
from savl.media.opening import AnyPacket
from savl.media.sound import Sound, TrackFrame, sound_blocks
from savl.media.sound_tracks import SoundTrack

_TICK = Fraction(1, av.time_base)
_BLOCK_SECONDS = Fraction(1, 25)
"""A block is held until it is whole, and at the live edge the picture waits for it."""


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
    track: int
    tracks: tuple[SoundTrack, ...]
    """All those of its take."""

    @classmethod
    def of(
        cls, packet: AnyPacket, time: Fraction, track: int, tracks: tuple[SoundTrack, ...]
    ) -> Self:
        context = cast(AudioStream, packet.stream).codec_context
        facts = context.name, context.extradata, context.sample_rate, context.layout.name
        return cls(bytes(packet), time, SoundCoding(*facts), track, tracks)

    def packet(self) -> AnyPacket:
        packet = padded_packet(self.data)
        packet.pts, packet.time_base = round(self.time / _TICK), _TICK
        return packet


def decode_sound(sounds: Iterable[CodedSound]) -> Iterator[Sound]:
    """Every track side by side, less whatever does not decode."""
    for tracks, alike in groupby(sounds, lambda sound: sound.tracks):
        yield from sound_blocks(_decoded(alike), tracks, _BLOCK_SECONDS, live=True)


def _decoded(sounds: Iterable[CodedSound]) -> Iterator[TrackFrame]:
    decoders: dict[int, tuple[SoundCoding, AudioCodecContext]] = {}
    for sound in sounds:
        if sound.track not in decoders or decoders[sound.track][0] != sound.coding:
            decoders[sound.track] = sound.coding, sound.coding.decoder()
        with suppress(av.FFmpegError):
            for frame in decoders[sound.track][1].decode(sound.packet()):
                yield sound.track, frame


class SoundMemory:
    """Packets in order of arrival, each with a serial number that outlasts it. It takes no lock."""

    def __init__(self) -> None:
        self._sounds: dict[int, CodedSound] = {}
        self._oldest = self.next_serial = 0
        self.start: Fraction | None = None
        """The time after which it has every track's sound."""

    def add(self, sound: CodedSound) -> None:
        last = self._sounds.get(self.next_serial - 1)
        if last and last.tracks != sound.tracks and sound.time < last.time:
            return  # Two takes' sound overlaps, and blocks can hold only one's tracks.
        self._sounds[self.next_serial] = sound
        self.next_serial += 1
        if self.start is None:
            self.start = sound.time
        while sound.time - self._sounds[self._oldest].time > SECONDS_KEPT:
            self.start = max(self.start, self._sounds.pop(self._oldest).time)
            self._oldest += 1

    def first_after(self, time: Fraction) -> int:
        """The serial number from which on lies all the sound that is later than `time`."""
        later = (serial for serial, sound in self._sounds.items() if sound.time > time)
        return next(later, self.next_serial)

    def since(self, serial: int) -> tuple[int, CodedSound] | None:
        """The packet with this number, or if that is forgotten the oldest, and its number."""
        serial = max(serial, self._oldest)
        return (serial, self._sounds[serial]) if serial < self.next_serial else None
