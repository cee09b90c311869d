"""A video file, played or sought to the exact frame on one timeline."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Self

from savl.media.decoder import Packet
from savl.media.frame import Frame
from savl.media.opening import check_readable, open_video
from savl.media.part_reader import SLACK as SLACK
from savl.media.part_reader import PartReader
from savl.media.sound import Sound, read_sound
from savl.media.sound_tracks import SAMPLE_RATE
from savl.media.source import MediaInfo
from savl.media.survey import Part, survey

type _Read = Callable[[PartReader, Fraction], Iterator[Frame]]


class FileSource:
    """A local video file. Recordings that were joined to make it follow on without a gap.

    One thread at a time may use it.

    Args:
        path: The file. `SavlError` says why if it holds no video.
        threads: How many threads decode, or 0 to use every core.
        keep_leaps: Whether a leap forward in its timestamps is time that passed, and not a join.
    """

    def __init__(self, path: Path, *, threads: int = 0, keep_leaps: bool = False) -> None:
        check_readable(path)
        self.path = path
        self.threads = threads
        self._keep_leaps = keep_leaps
        self._survey = survey(path, keep_leaps=keep_leaps)
        self._parts = self._survey.parts
        self._reader = PartReader(path, self._parts[0], threads)
        self._lost_elsewhere: set[tuple[Fraction, Fraction]] = set()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def info(self) -> MediaInfo:
        """The file's size, rate, duration and timecode."""
        return self._survey.info

    @property
    def times_every_packet(self) -> bool:
        """Whether `packets` can stand for the whole file, with most of them left undecoded."""
        return len(self._parts) == 1 and self._reader.times_every_packet

    @property
    def lost(self) -> set[tuple[Fraction, Fraction]]:
        """The spans, in what has been read so far, whose pictures damage has taken."""
        offset = self._reader.part.start
        return self._lost_elsewhere | {(a + offset, b + offset) for a, b in self._reader.lost}

    def reopened(self) -> FileSource:
        """Another reader of the same file, with a position of its own."""
        return FileSource(self.path, threads=self.threads, keep_leaps=self._keep_leaps)

    def frames(self, start: Fraction = Fraction(0)) -> Iterator[Frame]:
        """Yield frames from `frame_at(start)` to the end, even if other reads come between."""
        return self._across_parts(PartReader.frames, start)

    def some_frames(self, start: Fraction = Fraction(0)) -> Iterator[Frame]:
        """As `frames`, less most that nothing refers to. No other read may come between.

        They are for analysis: large ones lack the codec's smoothing, and hardware may decode them.
        """
        return self._across_parts(PartReader.some_frames, start)

    def packets(self, start: Fraction) -> Iterator[tuple[Fraction, Packet]]:
        """Timed packets from a key frame at or before `start`, if it `times_every_packet`."""
        return self._reader.packets(start)

    def frame_at(self, time: Fraction) -> Frame:
        """The frame on screen at `time`, or the first or last frame for a time outside them."""
        part = self._parts_from(time)[0]
        return _placed(self._reader_of(part).frame_at(time - part.start), part)

    def sound(self, start: Fraction) -> Iterator[Sound]:
        """Yield the sound from `start`, without disturbing the pictures."""
        for part in self._parts_from(start):
            open_part = partial(open_video, self.path, within=part.sound_within)
            blocks = read_sound(open_part, part.clock_start, max(start - part.start, Fraction(0)))
            yield from (block.delayed(part.start) for block in _until(part.timeline.end, blocks))

    def is_behind(self, frame: Frame) -> bool:
        """Never, since a file waits for its reader."""
        return False

    def interrupt(self) -> None:
        """There is nothing to interrupt, since reading a file never waits."""

    def close(self) -> None:
        """Close the file. Frames already yielded stay usable."""
        self._closed = True
        self._reader.close()

    def _parts_from(self, time: Fraction) -> tuple[Part, ...]:
        following = bisect_right(self._parts, time + SLACK, key=lambda part: part.start)
        return self._parts[max(following - 1, 0) :]

    def _reader_of(self, part: Part) -> PartReader:
        """Only one is open at a time, since a file may have hundreds of parts."""
        if part is not self._reader.part and not self._closed:
            self._lost_elsewhere, left = self.lost, self._reader
            self._reader = PartReader(self.path, part, self.threads)
            left.close()
        return self._reader

    def _across_parts(self, read: _Read, start: Fraction) -> Iterator[Frame]:
        for part in self._parts_from(start):
            yield from self._through_part(read, part, start - part.start)

    def _through_part(self, read: _Read, part: Part, start: Fraction) -> Iterator[Frame]:
        reader = self._reader_of(part)
        frames = read(reader, start)
        while frame := next(frames, None):
            yield _placed(frame, part)
            if reader is not self._reader:  # Another read has been to another part.
                reader = self._reader_of(part)
                frames = islice(read(reader, frame.time), 1, None)


def _placed(frame: Frame, part: Part) -> Frame:
    return frame.delayed(part.start) if part.start else frame


def _until(end: Fraction | None, blocks: Iterator[Sound]) -> Iterator[Sound]:
    for block in blocks:
        if end is None or block.end < end:
            yield block
            continue
        if (count := int((end - block.time) * SAMPLE_RATE)) > 0:
            yield replace(block, samples=block.samples[:, :count])
        return
