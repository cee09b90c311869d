"""A live source's one timeline, while it grows and afterwards."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from savl.errors import SavlError
from savl.files import UnwritableError
from savl.media.file import SLACK
from savl.media.live.cadence import LEAST_SLACK_SECONDS, Cadence
from savl.media.live.coded import Coded
from savl.media.live.manifest import Manifest, Take
from savl.media.live.memory import Memory, Remembered
from savl.media.live.sound_memory import CodedSound, SoundMemory
from savl.media.source import MediaInfo

_LOCK_NAME = ".recording.lock"
_SECONDS_TO_SALVAGE = 3
"""A program that only reads a crashed recording holds it for as long as that takes."""
_OPEN_TAKES = 2
"""A file stays open for its last sound after the next has begun."""


class Tape:
    """One thread may lay pictures on it while any number read it."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder = folder
        self.manifest = manifest
        self._memory = Memory()
        self._sound_memory = SoundMemory()
        self._changed = threading.Condition()
        self._ownership = FileLock(folder / _LOCK_NAME, blocking=False, thread_local=False)
        self._cadence = Cadence(time.monotonic())
        self.resumed_at = Fraction(0)
        """How long it was already when this program took it up."""

    @classmethod
    def begin(cls, folder: Path, manifest: Manifest) -> Self:
        tape = cls(folder, manifest)
        tape._ownership.acquire()
        return tape

    @classmethod
    def resume(cls, folder: Path) -> Self | None:
        """A recording that is to grow again, or None if a running program holds it."""
        tape = cls(folder, Manifest.read(folder))
        try:
            tape._ownership.acquire(_SECONDS_TO_SALVAGE, blocking=True)
        except Timeout, OSError:
            return None
        tape.manifest = Manifest.read(folder)
        if not tape.manifest.closed:
            tape.salvage(crashed=True)
        tape.resumed_at = tape.manifest.duration
        tape.amend(closed=False)
        return tape

    @classmethod
    def load(cls, folder: Path) -> Self:
        """A recording as it now stands on the disk, put in order if its recorder crashed."""
        tape = cls(folder, Manifest.read(folder))
        if not tape.manifest.closed:
            # The system lifts the lock when its holder dies, however it dies.
            with suppress(Timeout, OSError), tape._ownership:
                tape.manifest = Manifest.read(folder)
                tape.salvage(crashed=True)
                tape.close()
        tape._set_takes(*(take.with_info(folder) for take in tape.manifest.takes))
        return tape

    @classmethod
    def of_copy(cls, folder: Path, copy: Manifest) -> Self:
        """A recording by a copy of its manifest, unless its folder has more to tell."""
        may_have_grown = not copy.closed or copy.feed
        if may_have_grown or any(take.lacks_info for take in copy.takes):
            with suppress(SavlError):
                if (tape := cls.load(folder)).manifest.id == copy.id:
                    return tape
        return cls(folder, copy)

    @property
    def info(self) -> MediaInfo:
        return self.manifest.info

    @property
    def live(self) -> bool:
        """Whether this very tape may still grow. One that was loaded never does."""
        return self._ownership.is_locked

    @property
    def slack(self) -> float:
        """How many seconds behind the edge is still live, since some sources come in bursts."""
        return self._cadence.slack

    @property
    def silence(self) -> float:
        """The seconds since the last picture."""
        return time.monotonic() - self._cadence.heard

    @property
    def signal_lost(self) -> bool:
        has_yet_to_return = self.manifest.duration == self.resumed_at
        return self.live and (has_yet_to_return or self._cadence.is_lost(time.monotonic()))

    def is_growing(self, take: Take) -> bool:
        """Whether its file may still be being written."""
        is_last = take.file == self.manifest.takes[-1].file
        return is_last and not self.manifest.closed and take.end > self.resumed_at

    def first_held(self, moment: Fraction) -> Fraction | None:
        """The earliest time from `moment` on whose picture is on the disk or in memory."""
        with self._changed:
            takes, remembered = self.manifest.takes, self._memory.start
        for take in takes:
            if (held_from := take.start if take.file else remembered) is not None:
                earliest = max(moment, take.start, held_from)
                if earliest < take.end:
                    return earliest
        return None

    def last_held(self, moment: Fraction) -> Fraction | None:
        """The latest time up to `moment` whose picture is on the disk or in memory."""
        for take in reversed(self.manifest.takes):
            if take.start <= moment and self.holds(latest := min(moment, take.end - SLACK)):
                return latest
        return None

    def await_held(self, moment: Fraction, give_up: Callable[[], bool]) -> Fraction | None:
        """Wait until `first_held` has an answer, which it never will if the tape has stopped."""
        self._wait(lambda: self.first_held(moment) is not None or give_up())
        return None if give_up() else self.first_held(moment)

    def holds(self, moment: Fraction) -> bool:
        return self.first_held(moment) == moment

    def key_before(self, moment: Fraction) -> int | None:
        """Where in memory to start decoding for a moment, if it is that recent."""
        with self._changed:
            return self._memory.key_before(moment)

    def remembered(self, serial: int, give_up: Callable[[], bool]) -> Remembered | None:
        """A picture from memory, waiting for it unless it is overdue."""
        # Nothing rouses a reader when the pictures pause, so `give_up` is asked again then.
        for patience in (LEAST_SLACK_SECONDS, 2 * self.slack):
            timeout = patience - self.silence
            self._wait(lambda: serial < self._memory.next_serial or give_up(), timeout)
        with self._changed:
            return self._memory.get(serial)

    def remembers_sound(self, moment: Fraction) -> bool:
        """Whether all the sound that there is from a moment on is in memory."""
        with self._changed:
            start = self._sound_memory.start
        return start is not None and start <= moment

    def sounds_after(self, moment: Fraction, give_up: Callable[[], bool]) -> Iterator[CodedSound]:
        """The packets of sound in memory, and then those that arrive until the tape stops."""
        with self._changed:
            serial = self._sound_memory.first_after(moment)
        while found := self._sound_since(serial, give_up):
            serial, sound = found[0] + 1, found[1]
            yield sound

    def rouse(self) -> None:
        """Have those who wait look again."""
        with self._changed:
            self._changed.notify_all()

    def begin_take(self, new: Take) -> None:
        self._cadence.restart(time.monotonic())
        takes = self.manifest.takes
        last = (replace(take, end=min(take.end, new.start)) for take in takes[-1:])
        self._set_takes(*takes[:-1], *last, new)

    def add(self, coded: Coded, offset: Fraction, length: Fraction) -> None:
        """Add a picture that is shown `offset` seconds into the last take."""
        *earlier, take = self.manifest.takes
        shown = take.start + offset
        end = max(take.end, shown + length)
        self._cadence.hear(time.monotonic(), float(end - take.end))
        with self._changed:
            self._memory.add(Remembered(coded, take.start, shown))
            takes = (*earlier, replace(take, end=end))
            self.manifest = replace(self.manifest, takes=takes, silent_until=None)
            self._changed.notify_all()

    def add_reference(self, coded: Coded) -> None:
        """Add a picture that the last take does not show, but needs in order to decode others."""
        take = self.manifest.takes[-1]
        with self._changed:
            self._memory.add(Remembered(replace(coded, coding=None), take.start, take.end))
            self._changed.notify_all()

    def add_sound(self, sound: CodedSound) -> None:
        with self._changed:
            self._sound_memory.add(sound)
            self._changed.notify_all()

    def salvage(self, *, crashed: bool = False) -> None:
        """Cut the claims of the takes that may have been open back to what is in their files.

        After a failed write the rest is still in memory. After a crash it is gone, and is left out.
        """
        takes = self.manifest.takes
        parts = [
            (part, crashed and take.file and not part.file)
            for take in takes[-_OPEN_TAKES:]
            for part in take.salvaged(self.folder, was_growing=crashed and take is takes[-1])
        ]
        kept = [*takes[:-_OPEN_TAKES], *(part for part, is_gone in parts if not is_gone)]
        self._set_takes(*kept or (part for part, _ in parts))

    def amend(self, **facts: Any) -> None:
        """Change some of the manifest, and save it."""
        self.manifest = replace(self.manifest, **facts)
        self.save()

    def save(self) -> None:
        # A full disk must not stop the pictures, and it is reported where the takes are written.
        with suppress(UnwritableError):
            self.manifest.write(self.folder)

    def close(self) -> None:
        self.amend(closed=True)
        self._ownership.release(force=True)
        self.rouse()

    def _sound_since(
        self, serial: int, give_up: Callable[[], bool]
    ) -> tuple[int, CodedSound] | None:
        self._wait(lambda: serial < self._sound_memory.next_serial or give_up())
        with self._changed:
            return None if give_up() else self._sound_memory.since(serial)

    def _wait(self, until: Callable[[], bool], timeout: float | None = None) -> None:
        with self._changed:
            self._changed.wait_for(lambda: until() or not self.live, timeout)

    def _set_takes(self, *takes: Take) -> None:
        self.manifest = replace(self.manifest, takes=takes)
