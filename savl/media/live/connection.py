"""One connection to a live source, from opening it until it ends or falls silent."""

import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing, nullcontext
from dataclasses import replace
from fractions import Fraction
from typing import Self

import av
from av.stream import Discard

from savl.errors import SavlError
from savl.media.live import clock
from savl.media.live.address import Address
from savl.media.live.arrival import Arrival
from savl.media.live.byte_stream import ByteStream, is_byte_stream, open_bytes
from savl.media.live.interleaving import Interleaver
from savl.media.live.microphone import Microphone
from savl.media.live.opening import ANALYSED_SECONDS, open_address
from savl.media.live.sound_watch import SoundWatch
from savl.media.opening import AnyPacket, demux, main_video
from savl.media.rates import exact, nominal_rate
from savl.media.survey import has_no_timestamps

_OPENING_PICTURES = 90
_OPENING_SPAN = ANALYSED_SECONDS + Fraction(1, 4)
"""A little more than FFmpeg holds back, so that the last of it is known to be fresh."""
_SECONDS_BETWEEN_POLLS = 0.005
_MOST_FAILED_READS_IN_A_ROW = 100


class Connection:
    """Raises `SavlError`, without the address's secrets, if it cannot be made or has no video.

    Attributes:
        is_playlist: Whether it is HLS.
        is_finished: Whether it is a playlist or file to which the server will add nothing.
        reached_end: Whether it has ended as a stream should, and not by failing or falling silent.
    """

    def __init__(self, address: Address, *, sound: bool, stream: ByteStream | None = None) -> None:
        self.address = address
        self.reached_end = False
        self.sounds: list[SoundWatch] = []
        self._microphone: Microphone | None = None
        self._mute_because: str | None = None
        self._held = ExitStack()
        with self._held:
            opened = stream.demuxer() if stream else open_address(address)
            self._container = container = self._held.enter_context(opened)
            self.video = main_video(container, address.name)
            self._programme = next((p for p in container.programs if self.video in p.streams), None)
            if stream:
                stream.follow(self._programme)
            self.tick = exact(self.video.time_base) or Fraction(1, av.time_base)
            self.is_timed = not has_no_timestamps(container.format)
            self.is_playlist = container.format.name == "hls"
            self.is_finished = bool(container.duration if self.is_playlist else container.size)
            if sound:
                self._find_sound()
            self._watches: dict[object, SoundWatch] = {each.stream: each for each in self.sounds}
            for each in container.streams:
                if each is not self.video and each not in self._watches:
                    each.discard = Discard.all  # Or every variant of a playlist is fetched.
            sounds, is_mp4 = [each.stream for each in self.sounds], "mp4" in container.format.name
            interleaver = Interleaver(self.video, sounds, fragmented=is_mp4)
            self._arrivals = self._with_samples(interleaver.interleaved(self._read()))
            self._opening = deque(self._read_opening())
            stamps = (each.packet.pts for each in self._opening if self._is_picture(each))
            self._opening_times = [stamp * self.tick for stamp in stamps if stamp is not None]
            self._held = self._held.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._held.close()

    @property
    def problem(self) -> str | None:
        """A failure of the sound, which never stops the pictures."""
        cause = self._microphone.problem if self._microphone else self._mute_because
        if not cause and any(sound.is_unusable for sound in self.sounds):
            cause = "What it sends does not decode, or is seconds away from the picture."
        if cause and not self._microphone and any(sound.is_coming for sound in self.sounds):
            return f"{self.address.name} lacks some of its sound. {cause}"
        return cause and f"{self.address.name} has no sound. {cause}"

    def arrivals(self) -> Iterator[Arrival]:
        """Packets of picture and sound for as long as they come, then an empty one to flush."""
        while self._opening:
            yield self._opening.popleft()  # A camera's packets are its driver's few buffers.
        yield from self._arrivals

    def rate(self, *, interlaced: bool) -> Fraction:
        video = self.video
        declared, average = exact(video.guessed_rate), exact(video.average_rate)
        return nominal_rate(declared, average, self._opening_times, interlaced)

    def _find_sound(self) -> None:
        """Not that of another programme, or of another of a playlist's variants."""
        streams = [each for each in self._container.streams.audio if each.codec_context]
        if self._programme:
            streams = [each for each in streams if each in self._programme.streams]
        if microphone := self.address.microphone:
            try:
                self._microphone = self._held.enter_context(closing(Microphone(microphone)))
                streams = [self._microphone.stream]
            except SavlError as error:
                self._mute_because = str(error)
        self.sounds = [SoundWatch(stream) for stream in streams]

    def _is_picture(self, arrival: Arrival) -> bool:
        return arrival.packet.stream is self.video and arrival.packet.size > 0

    def _read_opening(self) -> list[Arrival]:
        """What FFmpeg held back while it studied the streams, dated to when it really came."""
        opening: list[Arrival] = []
        times: list[Fraction] = []
        for arrival in self._arrivals:
            opening.append(arrival)
            if self._is_picture(arrival):
                times.append((arrival.packet.dts or arrival.packet.pts or 0) * self.tick)
                if abs(times[-1] - times[0]) > _OPENING_SPAN or len(times) == _OPENING_PICTURES:
                    break
        pictures = [index for index, each in enumerate(opening) if self._is_picture(each)]
        for index, sent in zip(pictures, times, strict=True):
            age = min(abs(times[-1] - sent), _OPENING_SPAN)
            opening[index] = replace(opening[index], heard=opening[-1].heard - age)
        return opening

    def _with_samples(self, arrivals: Iterable[Arrival]) -> Iterator[Arrival]:
        """The pictures, and such sound as can be played with them."""
        for arrival in arrivals:
            if arrival.packet.stream is self.video:
                for sound in self.sounds:
                    sound.see(arrival.packet)
                yield arrival
            elif samples := self._watches[arrival.packet.stream].hear(arrival.packet):
                yield replace(arrival, samples=samples)

    def _read(self) -> Iterator[Arrival]:
        """Until the picture has gone, even if other streams go on."""
        sleep = clock.SleepWatch()
        seen = time.monotonic()  # Sleep is not silence.
        for packet in self._packets():
            now, arrival = time.monotonic(), None
            if packet is not None and packet.stream is self.video:
                has_slept = sleep.has_slept() and not self.is_finished
                seen, arrival = now, Arrival(packet, clock.now(), follows_sleep=has_slept)
            elif now - seen > self.address.silence:
                return
            elif packet is not None and packet.stream in self._watches:
                arrival = Arrival(packet, clock.now())
            if arrival:
                yield arrival
                seen += time.monotonic() - now  # A disk that stalls is not a silent sender.

    def _packets(self) -> Iterator[AnyPacket | None]:
        """Those of every stream, as PyAV never times out while it passes over some, or None."""
        failures = 0
        while failures < _MOST_FAILED_READS_IN_A_ROW and not self.reached_end:
            try:
                for packet in demux(self._container):
                    failures, sounds = 0, []
                    if self._microphone and packet.stream is self.video:
                        sounds = list(self._microphone.alongside(packet, time.monotonic()))
                    yield from (packet, *sounds)
                self.reached_end = True
            except av.BlockingIOError:  # Cameras on macOS say this between frames.
                time.sleep(_SECONDS_BETWEEN_POLLS)
                yield None
            except av.InvalidDataError:
                failures += 1
            except av.FFmpegError:
                return


def connections(address: Address, *, sound: bool) -> Generator[Connection]:
    """One connection, and then another over the same bytes each time that its programme changes."""
    with open_bytes(address) if is_byte_stream(address) else nullcontext() as stream:
        while True:
            try:
                with Connection(address, sound=sound, stream=stream) as connection:
                    yield connection
            except SavlError:
                if not (stream and stream.has_changed):
                    raise  # Otherwise a programme was too brief to open.
            if not (stream and stream.has_changed):
                return
