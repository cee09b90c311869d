"""One take's file: QuickTime, readable after a crash up to its last half second."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import BinaryIO

import av

from savl.files import UnwritableError
from savl.media.live.arrival import Arrival
from savl.media.live.coded import Coded, Coding
from savl.media.live.coders import Coder
from savl.media.live.sound_track import TakeSound, add_track

EXTENSION = ".mov"

_HALF_A_SECOND = str(av.time_base // 2)
_OPTIONS = {
    # In fragments while it is written, and indexed as an ordinary file when it is closed.
    "movflags": "hybrid_fragmented+delay_moov",
    "frag_duration": _HALF_A_SECOND,
    "max_interleave_delta": _HALF_A_SECOND,
    "flush_packets": "1",
}


class TakeFile:
    """Raises `UnwritableError` if the disk fails. A packet that is merely damaged is left out."""

    def __init__(
        self, path: Path, coder: Coder, coding: Coding, sound: TakeSound, timecode: str
    ) -> None:
        self._sink = _Sink(path)
        self._coding = coding
        self._container = av.open(self._sink, "w", "mov", container_options=_OPTIONS)
        self._video = coder.add_stream(self._container, coding)
        self._video.metadata["timecode"] = timecode
        tracks = zip(sound.formats, sound.tracks, strict=True)
        self._tracks = [add_track(self._container, *track) for track in tracks]
        self._waiting: Coded | None = None
        self._end = 0
        try:
            self._container.start_encoding()
        except av.FFmpegError as error:
            self._sink.close()
            raise UnwritableError(f"{path} cannot hold this source: {error.strerror}.") from error

    def add_picture(self, coded: Coded) -> None:
        earlier, self._waiting = self._waiting, coded
        self._end = max(self._end, (coded.pts or 0) + self._coding.period)
        if earlier:
            self._write_picture(earlier, self._coding.period)

    def add_sound(self, track: int, sound: Arrival, time: Fraction) -> None:
        with self._writing():
            self._tracks[track].add(sound, time)

    def close(self) -> None:
        with self._writing(), closing(self._sink), self._container:
            if last := self._waiting:
                # FFmpeg may end the film with the last picture written, even if others show later.
                self._write_picture(last, self._end - (last.pts or 0))
            for track in self._tracks:
                track.finish()

    def _write_picture(self, coded: Coded, ticks: int) -> None:
        packet = coded.packet()
        packet.stream, packet.time_base, packet.duration = self._video, self._coding.tick, ticks
        with self._writing():
            self._container.mux(packet)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with suppress(av.FFmpegError, ValueError):
            yield
        self._sink.check()


class _Sink:
    """A file that keeps the disk's failure from FFmpeg, which can crash on one, and then stops."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file: BinaryIO | None = None
        self._failure: OSError | None = None
        self._position = 0

    def write(self, data: bytes) -> int:
        if self._failure is None:
            try:
                self._file = self._file or self._path.open("wb")
                self._file.seek(self._position)
                self._file.write(data)
                self._file.flush()
            except OSError as error:
                self._failure = error
        self._position += len(data)
        return len(data)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        """FFmpeg's muxers count only from the start."""
        self._position = offset
        return offset

    def tell(self) -> int:
        return self._position

    def close(self) -> None:
        with suppress(OSError):  # Every write was flushed, so any failure is known already.
            if self._file:
                self._file.close()

    def check(self) -> None:
        if self._failure:
            raise UnwritableError(f"{self._path} cannot be written: {self._failure.strerror}.")
