"""Whether a source's sound is really coming, since senders announce some that never does."""

import math
from contextlib import suppress

import av
from av import AudioFrame, AudioStream

from savl.media.live.restamper import LONGEST_SOUND_LAG
from savl.media.opening import AnyPacket

FURTHEST_SOUND = 5
"""Sound that is more seconds than this from the picture is on another clock."""

_MUTE_SECONDS = 5.0
_LONGEST_STEP = 1.0
_COPIED = "aac"


class SoundWatch:
    """It keeps time by the pictures, since a playlist is silent between one segment and the next.

    Attributes:
        can_copy: Whether the packets can be recorded as they are, under the stream's headers.
    """

    def __init__(self, stream: AudioStream) -> None:
        self.stream = stream
        self.can_copy = stream.codec_context.name == _COPIED
        self._announced = self._format
        self._picture_time = math.inf
        self._last_jump = math.inf, 0.0
        """The time that the pictures left, and when. Sound may still be there."""
        self._next_stamp: int | None = None
        self._elapsed = 0.0
        self._heard = self._refused = -math.inf

    @property
    def is_coming(self) -> bool:
        return self._elapsed - self._heard < _MUTE_SECONDS

    @property
    def is_unusable(self) -> bool:
        """Whether packets are coming, but none that can be played with the pictures."""
        is_refused = self._elapsed - self._refused < _MUTE_SECONDS <= self._elapsed
        return is_refused and not self.is_coming

    def see(self, picture: AnyPacket) -> None:
        if (stamp := picture.pts if picture.dts is None else picture.dts) is not None:
            time = stamp * float(picture.time_base)
            if (step := abs(time - self._picture_time)) > _LONGEST_STEP:
                self._last_jump = self._picture_time, self._elapsed
            self._elapsed += min(step, _LONGEST_STEP)
            self._picture_time = time

    def hear(self, packet: AnyPacket) -> list[AudioFrame]:
        """A packet's samples, if it is undamaged and near enough to the pictures."""
        if not packet.size:
            return []
        if packet.pts is None:  # FFmpeg times only some of a stream that it could not study.
            packet.pts = self._next_stamp
        if packet.pts is None or not (samples := self._decoded(packet, packet.pts)):
            self._refused = self._elapsed
            return []
        seconds = sum(each.samples / each.sample_rate for each in samples)
        self._next_stamp = packet.pts + round(seconds / packet.time_base)
        self._heard = self._elapsed
        self.can_copy &= self._format == self._announced
        return samples

    @property
    def _format(self) -> tuple[int, int]:
        return self.stream.codec_context.sample_rate, self.stream.codec_context.channels

    def _decoded(self, packet: AnyPacket, stamp: int) -> list[AudioFrame]:
        time, (left, jumped) = stamp * float(packet.time_base), self._last_jump
        trails = self._elapsed - jumped < LONGEST_SOUND_LAG and abs(time - left) < _LONGEST_STEP
        if trails or abs(time - self._picture_time) < FURTHEST_SOUND:
            with suppress(av.FFmpegError):
                return self.stream.decode(packet)
        return []
