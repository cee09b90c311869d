"""A take while it is being laid on a tape and written to its file."""

from copy import copy
from dataclasses import dataclass, field
from fractions import Fraction

from savl.media.live.arrival import Arrival
from savl.media.live.coded import Coded, Coding
from savl.media.live.restamper import Restamper
from savl.media.live.sound_memory import CodedSound
from savl.media.live.sound_track import TakeSound
from savl.media.live.sound_watch import FURTHEST_SOUND
from savl.media.live.take_file import TakeFile
from savl.media.live.tape import Tape


@dataclass
class RollingTake:
    """Raises `UnwritableError` if its file fails, but only once the tape has the packet."""

    tape: Tape
    start: Fraction
    coding: Coding
    sound: TakeSound
    clock: Restamper
    file: TakeFile | None
    end: Fraction | None = None
    """When the next take's key frame is shown, once that is known."""
    _last_sounds: dict[int, Fraction] = field(default_factory=dict)

    @property
    def length(self) -> Fraction:
        return self.tape.manifest.duration - self.start

    def time_of(self, key: Coded) -> Fraction:
        """When on the tape a key frame would be shown, were it this take's next picture."""
        return self.start + (copy(self.clock).restamp(key).pts or 0) * self.coding.tick

    def add_picture(self, coded: Coded) -> None:
        coded, tick = self.clock.restamp(coded), self.coding.tick
        if coded.pts is None or coded.pts < 0:
            return  # It refers to pictures from before the take.
        if self.end is not None and self.start + coded.pts * tick >= self.end:
            self.tape.add_reference(coded)
        else:
            self.tape.add(coded, coded.pts * tick, self.coding.period * tick)
        if self.file:
            self.file.add_picture(coded)

    def wants(self, sound: Arrival) -> bool:
        """Whether sound is the next of one of its tracks, and goes with its pictures."""
        if (track := self.sound.track_of(sound)) is None:
            return False  # It has only just started, and the next key frame will make room for it.
        offset, last = self._offset(sound), self._last_sounds.get(track)
        limit = self.length + FURTHEST_SOUND if self.end is None else self.end - self.start
        return (offset >= 0 if last is None else offset > last) and offset < limit

    def add_sound(self, sound: Arrival) -> None:
        if (track := self.sound.track_of(sound)) is not None:
            self._last_sounds[track] = offset = self._offset(sound)
            time, tracks = self.start + offset, self.sound.tracks
            self.tape.add_sound(CodedSound.of(sound.packet, time, track, tracks))
            if self.file:
                self.file.add_sound(track, sound, offset)

    def _offset(self, sound: Arrival) -> Fraction:
        return self.clock.time((sound.packet.pts or 0) * sound.packet.time_base)
