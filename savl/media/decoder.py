"""Packets and pictures from a file's video stream, past any damage."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import chain, dropwhile
from pathlib import Path

import av
from av import VideoCodecContext, VideoFrame
from av.video.stream import VideoStream

from savl.cores import usable_cores
from savl.media.alpha import context_with_alpha
from savl.media.damage import Damage
from savl.media.framing import ContainerFraming, Framer
from savl.media.hardware import chosen_hardware
from savl.media.late_sei import with_timely_sei
from savl.media.opening import ByteRange, demux, open_video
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

    def __init__(self, path: Path, threads: int, within: ByteRange | None = None) -> None:
        self._path, self._within = path.absolute(), within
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
    def infers_stamps(self) -> bool:
        """Whether FFmpeg works out timestamps from those before, and so wrongly after a seek."""
        return self.container.format.name in _SETTLING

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
        self.context.flush_buffers()  # Seeking flushes only a stream's own.
        settled = _SETTLING.get(self.container.format.name, iter)
        return _from_key_frame(settled(self._packets()))

    def decode(self, packets: Iterable[Packet]) -> Iterator[VideoFrame]:
        packets = with_timely_sei(self.context, packets)
        return self.damage.watch_pictures(decode(self.context, packets, self.damage))

    def framer(self) -> Framer:
        """A new one, for a run of pictures from a key frame."""
        return Framer(self.context, self._framing)

    def decode_alone(self, key: list[Packet]) -> VideoFrame | None:
        """A key frame's picture, from any reader of the same file, unless it is damaged."""
        pictures = list(decode(self.context, with_timely_sei(self.context, key)))
        self.context.flush_buffers()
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
        hardware = chosen_hardware() if self.hurried else None
        self.container, self.stream = open_video(path, hardware, self._within)
        self._opened_hurried, self._framing = self.hurried, ContainerFraming.of(self.stream)
        self.context = context = context_with_alpha(self.stream)
        context.thread_type = "AUTO"
        context.thread_count = self._threads or min(usable_cores() + _SPARE_THREADS, _MOST_THREADS)
        if self.hurried and min(context.width, context.height) >= _LINES_THAT_HIDE_BLOCKS:
            context.options |= {"skip_loop_filter": "nokey"}

    def _packets(self) -> Iterator[Packet]:
        # MPEG-TS calls the last packet before any join corrupt, although it is whole.
        failures, keeps_corrupt = 0, self.container.format.name == "mpegts"
        while failures < _MOST_FAILED_READS_IN_A_ROW:
            try:
                for packet in self._demuxed():
                    failures = 0
                    self.damage.faults += packet.is_corrupt
                    if packet.size and (keeps_corrupt or not packet.is_corrupt):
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
    context: VideoCodecContext,
    packets: Iterable[Packet],
    damage: Damage | None = None,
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


def _from_stamp_after_key_frame(packets: Iterator[Packet]) -> Iterator[Packet]:
    """In MPEG-PS, as on a DVD, only the packets with a position have a timestamp of their own."""
    return dropwhile(lambda packet: packet.pos is None, _from_key_frame(packets))


def _from_next_second(packets: Iterator[Packet]) -> Iterator[Packet]:
    """Dahua's recorders date pictures to the second, and any read begins at .000."""
    next(packets, None)
    return dropwhile(lambda packet: (packet.pts or 0) * packet.time_base % 1 != 0, packets)


_SETTLING: dict[str, Callable[[Iterator[Packet]], Iterator[Packet]]] = {
    "mpeg": _from_stamp_after_key_frame,
    "dhav": _from_next_second,
}
"""By format, how to pass over the packets whose timestamps are wrong after a seek."""
