"""Packets and pictures from a file's video stream, past any damage."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, dropwhile
from pathlib import Path

import av
from av import VideoCodecContext, VideoFrame
from av.video.stream import VideoStream

from savl.cores import usable_cores
from savl.media.damage import Damage
from savl.media.hardware import chosen_hardware
from savl.media.opening import demux, open_video
from savl.media.rates import exact

type Packet = av.Packet[VideoStream]

_SPARE_THREADS, _MOST_THREADS = 4, 16
"""More than FFmpeg would take, so that decoding goes on while a frame is being described."""
_MOST_FAILED_READS_IN_A_ROW = 100
_FORMATS_THAT_SKIP_DAMAGE = {"matroska,webm", "mpegts", "mxf"}
_LINES_THAT_HIDE_BLOCKS = 720
"""Samples are scaled down so far from this that the edges of coded blocks average away."""


class Decoder:
    """A position in a file's video stream. Moving it spoils the iterators it gave before."""

    def __init__(self, path: Path, threads: int) -> None:
        self._path = path.absolute()
        self._threads = threads
        self._moved = self._closed = False
        self._opened_hurried = False
        self.hurried = False
        """Whether pictures are only for analysis, from the next move on."""
        self.damage = Damage()
        self._open(path)

    def close(self) -> None:
        """Close the file for good."""
        self._closed = True
        self.container.close()

    @property
    def tick(self) -> Fraction:
        """The seconds in one unit of the stream's timestamps."""
        return exact(self.stream.time_base) or Fraction(1, av.time_base)

    @property
    def is_program_stream(self) -> bool:
        """Whether this is MPEG-PS, as on a DVD, where only some pictures have a timestamp."""
        return self.container.format.name == "mpeg"

    def packets_from_start(self) -> Iterator[Packet]:
        """Every packet. The file is reopened, as not all formats can seek to their start."""
        self._prepare_to_move(reopen=self._moved)
        return self._packets()

    def packets_near(self, stamp: int) -> Iterator[Packet]:
        """Packets from a key frame near `stamp`, or none if seeking fails.

        The key frame should be at or before `stamp`, but formats with no index overshoot.
        """
        self._prepare_to_move(reopen=False)
        try:
            self.container.seek(stamp, stream=self.stream)
        except av.FFmpegError:
            return iter(())
        packets = _from_key_frame(self._packets())
        if self.is_program_stream:
            # FFmpeg infers the timestamps that are missing, and wrongly until it has met a
            # key frame's header and then a packet with a place and a timestamp of its own.
            packets = _from_key_frame(dropwhile(lambda packet: packet.pos is None, packets))
        return packets

    def decode(self, packets: Iterable[Packet]) -> Iterator[VideoFrame]:
        return self.damage.watch_pictures(decode(self.stream.codec_context, packets, self.damage))

    def decode_alone(self, key: Packet) -> VideoFrame | None:
        """A key frame's picture, from any reader of the same file, unless it is damaged."""
        context = self.stream.codec_context
        pictures = list(decode(context, [key]))
        context.flush_buffers()
        return pictures[0] if pictures else None

    def _prepare_to_move(self, *, reopen: bool) -> None:
        if self._closed:
            raise ValueError(f"{self._path} has been closed.")
        if reopen or self.hurried != self._opened_hurried:
            stale = self.container
            self._open(self._path)
            stale.close()
        self._moved = True

    def _open(self, path: Path) -> None:
        self.container, self.stream = open_video(path, chosen_hardware() if self.hurried else None)
        self._opened_hurried, context = self.hurried, self.stream.codec_context
        context.thread_type = "AUTO"
        context.thread_count = self._threads or min(usable_cores() + _SPARE_THREADS, _MOST_THREADS)
        if self.hurried and min(context.width, context.height) >= _LINES_THAT_HIDE_BLOCKS:
            context.options |= {"skip_loop_filter": "nokey"}

    def _packets(self) -> Iterator[Packet]:
        failures = 0
        while failures < _MOST_FAILED_READS_IN_A_ROW:
            try:
                for packet in self._demuxed():
                    failures = 0
                    self.damage.faults += packet.is_corrupt
                    if packet.size and not packet.is_corrupt:
                        yield packet
            except av.FFmpegError:
                failures += 1
                self.damage.faults += 1
            else:
                return

    def _demuxed(self) -> Iterator[Packet]:
        if self.container.format.name not in _FORMATS_THAT_SKIP_DAMAGE:
            return demux(self.container, self.stream)
        every_stream = self.damage.watch_bytes(demux(self.container))
        return (p for p in every_stream if p.stream_index == self.stream.index)


def decode(
    context: VideoCodecContext, packets: Iterable[Packet], damage: Damage | None = None
) -> Iterator[VideoFrame]:
    """The pictures in `packets`, in presentation order, less those that do not decode."""
    drain = [None]
    for packet in chain(packets, drain):
        try:
            yield from context.decode(packet)
        except av.FFmpegError:
            if damage:
                damage.faults += 1


def _from_key_frame(packets: Iterator[Packet]) -> Iterator[Packet]:
    return dropwhile(lambda packet: not packet.is_keyframe, packets)
