"""Packets and pictures from a file's video stream, past any damage."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, dropwhile
from pathlib import Path
from typing import TypeAlias

import av
from av import VideoFrame
from av.video.stream import VideoStream

from savl.media.opening import open_video

Packet: TypeAlias = "av.Packet[VideoStream]"

_MOST_FAILED_READS_IN_A_ROW = 100


class Decoder:
    """A position in a file's video stream. Moving it spoils the iterators it gave before."""

    def __init__(self, path: Path, threads: int) -> None:
        self._path = path.absolute()
        self._threads = threads
        self._open(path)

    def close(self) -> None:
        """Close the file."""
        self.container.close()

    @property
    def tick(self) -> Fraction:
        """The seconds in one unit of the stream's timestamps."""
        return self.stream.time_base or Fraction(1, av.time_base)

    def packets_from_start(self) -> Iterator[Packet]:
        """Every packet. The file is reopened, as not all formats can seek to their start."""
        if self._moved:
            self.close()
            self._open(self._path)
        self._moved = True
        return self._packets()

    def packets_near(self, stamp: int) -> Iterator[Packet]:
        """Packets from a key frame near `stamp`, or none if seeking fails.

        The key frame should be at or before `stamp`, but formats with no index overshoot.
        """
        self._moved = True
        try:
            self.container.seek(stamp, stream=self.stream)
        except av.FFmpegError:
            return iter(())
        return dropwhile(lambda packet: not packet.is_keyframe, self._packets())

    def decode(self, packets: Iterable[Packet]) -> Iterator[VideoFrame]:
        """The pictures in `packets`, in presentation order, less those that do not decode."""
        drain = [None]
        for packet in chain(packets, drain):
            with suppress(av.FFmpegError):
                yield from self.stream.codec_context.decode(packet)

    def _open(self, path: Path) -> None:
        self.container, self.stream = open_video(path)
        self.stream.codec_context.thread_type = "AUTO"
        self.stream.codec_context.thread_count = self._threads
        self._moved = False

    def _packets(self) -> Iterator[Packet]:
        failures = 0
        while failures < _MOST_FAILED_READS_IN_A_ROW:
            try:
                for packet in self.container.demux(self.stream):
                    failures = 0
                    if packet.size and not packet.is_corrupt:
                        yield packet
            except av.FFmpegError:
                failures += 1
            else:
                return
