"""Lays one connection after another on a tape, as takes."""

import math
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from itertools import count
from pathlib import Path
from uuid import uuid4

from savl.errors import SavlError
from savl.files import UnwritableError
from savl.media.live import clock
from savl.media.live.address import Address
from savl.media.live.arrival import Arrival
from savl.media.live.backlog import Backlog
from savl.media.live.coded import Coded, Coding
from savl.media.live.coders import Coder, coder_for
from savl.media.live.connection import Connection
from savl.media.live.disk import DiskGauge
from savl.media.live.handover import Handover
from savl.media.live.manifest import Manifest, Take
from savl.media.live.restamper import LONGEST_SOUND_LAG, Restamper
from savl.media.live.rolling import RollingTake
from savl.media.live.sound_track import TakeSound
from savl.media.live.take_file import EXTENSION, TakeFile
from savl.media.live.tape import Tape
from savl.media.metadata import stated_timecode, with_orientation
from savl.media.rates import exact
from savl.media.source import Anamorphic, MediaInfo
from savl.media.start_timecode import restated
from savl.media.timecode import Clock, time_of_day

LONGEST_TAKE = Fraction(3600)
"""A file's index is held in memory until it is closed."""
SECONDS_BEFORE_RESUMING = 30.0
"""A disk that has failed is tried again this often, if it has room."""

_SECONDS_BETWEEN_SAVES = 0.5
_ROUNDING = Fraction(1, 500)
"""Senders that count in milliseconds can seem to overrun a frame by this much."""
_LEAST_DOWNTIME = 1.0
"""A restart or an outage is a gap, even if the sender had run ahead of the clock."""
_LONGEST_NAME = 60
_WARNING_HOURS = 0.5


class Recorder:
    """One thread at a time may use it. Its tape begins with the first picture.

    Args:
        address: The source's.
        parent: Where to make the tape's folder.
        record: Whether takes are written to the disk, and not only remembered for a while.
        feed: The fingerprint by which the recording can be resumed.
        tape: An earlier recording to go on with.
    """

    def __init__(
        self, address: Address, parent: Path, *, record: bool, feed: str | None, tape: Tape | None
    ) -> None:
        self._backlog = Backlog.of(address.growing) if address.growing else None
        self._address = address
        self._feed = feed
        self._parent = parent
        self._input: tuple[Connection, Coder] | None = None
        self._take: RollingTake | None = None
        self._ending: RollingTake | None = None
        """The take before, for as long as its sound may still come."""
        self._handover: Handover | None = None
        self._has_slept = False
        self._disk = DiskGauge(parent)
        self._began = self._save_due = self._failed = 0.0
        self._bytes = 0
        self._failure: str | None = None
        self._records, self._may_resume = record, False
        self._reread = Fraction(0) if tape and address.growing else None
        """How far a growing file has been read again, until that reaches what is new."""
        self.tape = tape
        if tape:
            # The date is the only clock that outlasts a program, or a restart of the computer.
            elapsed = (datetime.now(UTC) - tape.manifest.began).total_seconds()
            self._began = clock.now() - max(elapsed, tape.resumed_at + _LEAST_DOWNTIME)
            tape.amend(name=address.label or tape.manifest.name)

    @property
    def _title(self) -> str:
        return (self.tape and self.tape.manifest.name) or self._address.title

    @property
    def recording(self) -> bool:
        return self._records and self._failure is None

    @property
    def hours_left(self) -> float | None:
        return self._disk.hours_left if self.recording else None

    @property
    def problem(self) -> str | None:
        if self._failure:
            return (
                f"The recording of {self._title} has stopped, but logging goes on. {self._failure}"
            )
        if self.hours_left is not None and self.hours_left < _WARNING_HOURS:
            return f"The disk is nearly full: the recording of {self._title} will soon stop."
        return None

    def add(self, connection: Connection, arrival: Arrival) -> None:
        if self._has_already(connection, arrival):
            return
        if self._input is None or self._input[0] is not connection:
            self._input = connection, coder_for(connection)
        if arrival.packet.stream is not connection.video:
            self._add_sound(arrival)
            return
        coder = self._input[1]
        if arrival.follows_sleep:
            self._has_slept = True
            coder.request_key_frame()
        for coded in coder.code(arrival.packet, arrival.heard):
            self._add_picture(coded, self._shot(arrival), connection)

    def end_take(self) -> None:
        self._hand_over()
        self._close_ending()
        take, self._take = self._take, None
        if take and self.tape:
            self._close(take)
            if self._failure:
                self.tape.salvage()
            self.tape.save()

    def note_silence(self) -> None:
        """Save how long a lost signal has been waited for, as SAVL may stop before it returns."""
        if (tape := self.tape) and tape.signal_lost and tape.silence > tape.slack:
            waited = max(clock.now() - self._began, tape.manifest.duration + tape.silence)
            tape.amend(silent_until=round(waited * tape.info.rate) / tape.info.rate)

    def close(self) -> None:
        try:
            self.end_take()
        finally:
            if self.tape:
                self.tape.close()

    def _has_already(self, connection: Connection, arrival: Arrival) -> bool:
        """A growing file goes on from its first key frame after what an earlier run recorded."""
        if self._reread is None or self.tape is None:
            return False
        if (packet := arrival.packet).stream is not connection.video:
            return True
        if packet.is_keyframe and self._reread >= self.tape.resumed_at - _ROUNDING:
            self._began, self._reread = self._shot(arrival) - float(self._reread), None
            return False
        tick = exact(packet.time_base) or Fraction(0)
        self._reread += (packet.duration or 0) * tick or 1 / self.tape.info.rate
        return True

    def _shot(self, picture: Arrival) -> float:
        """When the next picture was taken, as nearly as is known."""
        reached = self.tape.manifest.duration if self.tape else Fraction(0)
        shot = self._backlog.shot(reached) if self._backlog else None
        return picture.heard if shot is None else shot

    def _add_sound(self, sound: Arrival) -> None:
        if self._handover:
            self._handover.sounds.append(sound)
        elif take := next((t for t in (self._ending, self._take) if t and t.wants(sound)), None):
            self._bytes += sound.packet.size
            with self._writing():
                take.add_sound(sound)

    def _add_picture(self, coded: Coded, heard: float, connection: Connection) -> None:
        if self._handover and self._handover.includes(coded):
            self._handover.following.append(coded)
            return
        self._hand_over()
        if self._take and not self._take.clock.follows(coded, heard):
            self.end_take()
        if coded.coding and not self._suits_take(coded.coding, connection):
            self._handover = Handover(coded, coded.coding, heard)
            if self._take is None:
                self._hand_over()
        else:
            self._lay(coded)

    def _lay(self, coded: Coded) -> None:
        if self._take is None or self.tape is None:
            return  # Nothing can be decoded until a key frame comes.
        self._bytes += len(coded.data)
        with self._writing():
            self._take.add_picture(coded)
        if self._ending and self._take.length > LONGEST_SOUND_LAG:
            self._close_ending()
        if (now := time.monotonic()) >= self._save_due:
            self._save_due = now + _SECONDS_BETWEEN_SAVES
            self.tape.save()
            self._check_disk(now)

    def _suits_take(self, coding: Coding, connection: Connection) -> bool:
        take = self._take
        if take is None or self._has_slept or take.length >= LONGEST_TAKE:
            return False
        if (take.coding, take.sound) != (coding, TakeSound.of(connection.sounds)):
            return False
        return self.recording if take.file else not self._may_resume

    def _hand_over(self) -> None:
        """End the take with the pictures that are owed to it, and begin the next."""
        handover, self._handover = self._handover, None
        if handover is None or self._input is None:
            return
        due = Fraction(handover.heard - self._began)
        if take := self._take:
            take.end = take.time_of(handover.key)
            for coded in handover.owed_to(take.coding):
                self._lay(coded)
            due = due if self._has_slept else take.end
            self._close_ending()
            self._ending, self._take = take, None
            if self._failure:
                self._close_ending()
                take.tape.salvage()
        elif self._follows_outage(self._input[0]) and self.tape:
            due = max(due, self.tape.info.duration + Fraction(_LEAST_DOWNTIME))
        self._begin_take(handover, due, *self._input)
        for coded in (handover.key, *handover.following):
            self._lay(coded)
        for sound in handover.sounds:
            self._add_sound(sound)

    def _follows_outage(self, connection: Connection) -> bool:
        """A growing file and a playlist keep what is sent meanwhile, so they lose nothing."""
        keeps_footage = self._backlog is not None or connection.is_playlist
        return self.tape is not None and self.tape.signal_lost and not keeps_footage

    def _begin_take(
        self, handover: Handover, due: Fraction, connection: Connection, coder: Coder
    ) -> None:
        coding, sound = handover.coding, TakeSound.of(connection.sounds)
        info = _facts(coding, sound)
        if self.tape is None:
            self.tape, due = self._begin_tape(info, handover, connection), Fraction(0)
        tape, rate = self.tape, self.tape.info.rate
        # On a whole frame, so that the take's own timecode agrees with the tape's.
        start = max(round(due * rate), math.ceil((tape.info.duration - _ROUNDING) * rate)) / rate
        timecode = tape.manifest.timecode(start, coding.rate)
        name = _new_file_name(tape)
        file = None
        if self._may_resume:
            self._failure, self._may_resume = None, False
        if self.recording:
            with self._writing():
                file = TakeFile(tape.folder / name, coder, coding, sound, timecode)
        info = replace(info, start_timecode=timecode)
        tape.begin_take(Take(start, start, name if file else None, info, sound.tracks))
        restamper = Restamper(handover.key, coding, handover.heard)
        self._take = RollingTake(tape, start, coding, sound, restamper, file)
        self._save_due, self._has_slept = 0.0, False

    def _close_ending(self) -> None:
        ending, self._ending = self._ending, None
        if ending:
            self._close(ending)

    def _close(self, take: RollingTake) -> None:
        if take.file:
            with self._writing():
                take.file.close()

    def _begin_tape(self, info: MediaInfo, first: Handover, connection: Connection) -> Tape:
        self._began, rate = first.heard, info.rate
        began = datetime.now(UTC) - timedelta(seconds=clock.now() - first.heard)
        timecode = stated_timecode(connection.video, rate)
        with suppress(SavlError):
            own = restated(first.coding.timecode or "", rate)
            # An encoder that is given no timecode counts from zero.
            timecode = own if Clock(rate, own).start_frame else timecode
        info = replace(info, start_timecode=timecode or time_of_day(began.astimezone(), rate))
        info = replace(info, codec=connection.video.codec_context.codec.canonical_name)
        address, feed = self._address, None if connection.is_finished else self._feed
        manifest = Manifest(
            uuid4().hex, address.name, began, info, (), name=address.label, feed=feed
        )
        return Tape.begin(_new_folder(self._parent, address.title, began), manifest)

    def _check_disk(self, now: float) -> None:
        if not self._records:
            return
        try:
            self._disk.read(now, self._bytes)
        except OSError as error:
            self._stop_recording(f"The disk cannot be used: {error.strerror}.")
        if self._disk.full:
            self._stop_recording("The disk is full.")
        has_waited = self._failure is not None and now - self._failed >= SECONDS_BEFORE_RESUMING
        self._may_resume = has_waited and self._disk.has_room

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except UnwritableError as error:
            self._stop_recording(str(error))

    def _stop_recording(self, reason: str) -> None:
        """The next key frame then begins a take with no file."""
        if self._failure is None:
            self._failure, self._failed = reason, time.monotonic()


def _facts(coding: Coding, sound: TakeSound) -> MediaInfo:
    geometry, channels = coding.geometry, tuple(track.channels for track in sound.tracks)
    is_stretched = geometry.pixel_aspect != 1 and not geometry.transposed
    info = MediaInfo(
        width=geometry.width,
        height=geometry.height,
        rate=coding.rate,
        duration=Fraction(0),
        start_timecode=None,
        codec=coding.codec,
        sound_channels=sum(channels),
        sound_tracks=channels,
        anamorphic=Anamorphic(coding.stored_size[0], geometry.pixel_aspect)
        if is_stretched
        else None,
        field_order=coding.field_order,
    )
    return with_orientation(info, geometry)


def _new_file_name(tape: Tape) -> str:
    """A crash may have left a file that the manifest does not list."""
    names = (f"{tape.folder.name}-{n:03}{EXTENSION}" for n in count(len(tape.manifest.takes) + 1))
    return next(name for name in names if not os.path.lexists(tape.folder / name))


def _new_folder(parent: Path, source: str, began: datetime) -> Path:
    words = "-".join(re.findall(r"[0-9A-Za-z]+", source))[:_LONGEST_NAME]
    name = f"{words or 'live'}-{began.astimezone():%Y%m%d-%H%M%S}"
    for number in count(1):
        folder = parent / (name if number == 1 else f"{name}-{number}")
        try:
            parent.mkdir(exist_ok=True)
            with suppress(FileExistsError):
                folder.mkdir()
                break
        except OSError as error:
            raise UnwritableError(f"{folder} cannot be made: {error.strerror}.") from error
    return folder
