"""A tape, played or sought to the exact frame."""

from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import count, takewhile
from pathlib import Path
from typing import Self

from savl.errors import SavlError
from savl.media.decoder import Packet, decode
from savl.media.file import SLACK, FileSource
from savl.media.frame import Frame
from savl.media.framing import Framer
from savl.media.live.cadence import LEAST_SLACK_SECONDS
from savl.media.live.coded import decoder_for
from savl.media.live.manifest import Take
from savl.media.live.sound_memory import decode_sound
from savl.media.live.tape import Tape
from savl.media.sound import Sound
from savl.media.source import MediaInfo
from savl.media.timeline import Stamps, Timeline

_UNSETTLED = Fraction(2)
"""This near the end of a file that is being written, pictures may be missing between others."""
_SOUND_RUN_UP = Fraction(1, 4)


class TapeSource:
    """Plays recent pictures from memory and older ones from the disk, with the same times.

    One thread at a time may use it, but any may `interrupt` it.
    """

    def __init__(self, tape: Tape, *, threads: int = 0) -> None:
        self._tape = tape
        self._threads = threads
        self._interruptions = 0
        self._open: tuple[Take, FileSource, Fraction | None] | None = None
        """A take, its file, and how far that could be trusted if it was still being written."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def info(self) -> MediaInfo:
        return self._tape.info

    def frames(self, start: Fraction = Fraction(0)) -> Iterator[Frame]:
        """Yield frames from `start`, over any gaps, and then as they arrive until the tape stops.

        A time with no picture begins at the next there is, or failing that at the last.
        """
        return self._follow(start, self._until_interrupted())

    def frame_at(self, time: Fraction) -> Frame:
        """The frame on screen at `time`, or `SavlError` if there was none or it was not kept."""
        moment = time + SLACK
        frames = self._run_from(moment, lambda: False) if self._tape.holds(moment) else ()
        for frame in frames:
            return frame
        raise SavlError(f"{self._tape.folder.name} has no picture at {float(time):.2f} s.")

    def sound(self, start: Fraction) -> Iterator[Sound]:
        """Yield the sound from `start`, and then as it arrives until the tape stops."""
        return self._follow_sound(start, self._until_interrupted())

    def is_behind(self, frame: Frame) -> bool:
        tape = self._tape
        return tape.live and tape.manifest.duration - frame.end > tape.slack

    def interrupt(self) -> None:
        self._interruptions += 1
        self._tape.rouse()

    def close(self) -> None:
        if self._open:
            self._open[1].close()
        self._open = None

    def _until_interrupted(self) -> Callable[[], bool]:
        interruptions = self._interruptions
        return lambda: self._interruptions != interruptions

    def _follow_sound(self, start: Fraction, interrupted: Callable[[], bool]) -> Iterator[Sound]:
        tape, recorded = self._tape, self._recorded_sound(start)
        while not tape.remembers_sound(start - _SOUND_RUN_UP) and (sound := next(recorded, None)):
            yield sound
            start = sound.end
        recorded.close()
        for sound in decode_sound(tape.sounds_after(start - _SOUND_RUN_UP, interrupted)):
            if sound.end > start:
                yield sound.since(start)

    def _recorded_sound(self, start: Fraction) -> Generator[Sound]:
        for number in count():
            takes = self._tape.manifest.takes
            if number == len(takes):
                return
            take = takes[number]
            if take.file and start < take.end:
                with suppress(SavlError):  # Its first fragment may not be written yet.
                    for sound in _growing_sound(self._tape.folder / take.file, start - take.start):
                        yield _described(sound, take).delayed(take.start)

    def _follow(self, start: Fraction, interrupted: Callable[[], bool]) -> Iterator[Frame]:
        tape = self._tape
        last = tape.last_held(tape.manifest.duration)
        if last is None and not tape.live:
            raise SavlError(f"{tape.folder.name} was not recorded, so it cannot be played.")
        moment = min(max(start, Fraction(0)) + SLACK, last or tape.manifest.duration)
        shown = None

        def give_up() -> bool:
            """A decoder holds its last pictures back for the next, which may be long in coming."""
            return interrupted() or (shown is None and tape.silence >= LEAST_SLACK_SECONDS)

        while (held := tape.await_held(moment, interrupted)) is not None:
            moment = held + 1 / self.info.rate  # If nothing decodes there, try a little later.
            for frame in self._run_from(held, give_up):
                if interrupted():
                    return
                if shown is None or frame.time > shown:
                    yield frame
                shown, moment = frame.time, frame.end

    def _run_from(self, moment: Fraction, give_up: Callable[[], bool]) -> Iterator[Frame]:
        """As many frames as one decoder can give, from the one on screen at a moment."""
        take = self._tape.manifest.take_at(moment)

        def is_in_take(frame: Frame) -> bool:
            """After an open GOP, a take is decoded up to the key frame that begins the next."""
            now = self._tape.manifest.take_at(moment)
            return now is not None and frame.time + SLACK < now.end

        if (key := self._tape.key_before(moment)) is not None:
            frames = self._from_memory(key, give_up)
        elif take and take.file:
            frames = self._from_disk(take, take.file, moment)
        else:
            frames = iter(())
        return (frame for frame in takewhile(is_in_take, frames) if frame.end > moment)

    def _from_memory(self, serial: int, give_up: Callable[[], bool]) -> Iterator[Frame]:
        key = self._tape.remembered(serial, give_up)
        if key is None or (coding := key.coded.coding) is None:
            return

        def rest_of_take() -> Iterator[Packet]:
            for following in count(serial):
                picture = self._tape.remembered(following, give_up)
                if picture is None or picture.take_start != key.take_start:
                    return
                yield picture.coded.packet()

        decoder = decoder_for(coding.codec, coding.headers, self._threads)
        pictures, framer = decode(decoder, rest_of_take()), Framer(decoder, coding.framing)
        timeline = Timeline(Stamps.PRESENTATION, 0, coding.tick, coding.period * coding.tick)
        for frame in timeline.frames(pictures, framer.geometry_of):
            # In an open GOP, those before the key frame refer to pictures that were skipped.
            if frame.time + key.take_start >= key.time:
                yield frame.delayed(key.take_start)

    def _from_disk(self, take: Take, file: str, moment: Fraction) -> Iterator[Frame]:
        source, trusted = self._file_of(take, file, moment)
        # The file allows for rounding too, which must not be allowed for twice.
        frames = (each.delayed(take.start) for each in source.frames(moment - take.start - SLACK))
        return takewhile(lambda frame: trusted is None or frame.time < trusted, frames)

    def _file_of(self, take: Take, file: str, at: Fraction) -> tuple[FileSource, Fraction | None]:
        if self._open:
            opened, source, trusted = self._open
            if opened.file == file and (trusted is None or at < trusted):
                return source, trusted
        self.close()
        growing = self._tape.is_growing(take)
        source = FileSource(self._tape.folder / file, threads=self._threads)
        trusted = take.start + source.info.duration - _UNSETTLED if growing else None
        self._open = take, source, trusted
        return source, trusted


def at_or_before(tape: Tape, time: Fraction) -> Fraction:
    """Where to seek so that a time with no picture finds the one before, if there is one."""
    held = tape.last_held(time + SLACK)
    return time if held is None else held - SLACK


def _described(sound: Sound, take: Take) -> Sound:
    is_whole = sum(track.channels for track in take.tracks) == len(sound.samples)
    return replace(sound, tracks=take.tracks) if is_whole else sound


def _growing_sound(path: Path, start: Fraction) -> Iterator[Sound]:
    """A file is read again for as long as that gives more, since it may have grown meanwhile."""
    read_from = None
    while read_from != start:
        read_from = start
        with FileSource(path, threads=1) as file:
            for sound in file.sound(read_from):
                yield sound
                start = sound.end
