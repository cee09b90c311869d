"""The timestamps that a file stores, each with its place among the bytes. Nothing is decoded."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from numpy.typing import NDArray

from savl.media.opening import demux, open_container

MPEG_CLOCK_RATE = 90_000

_AS_STORED = {"fflags": "+noparse+nofillin"}
BLOCK_BYTES = 1 << 20
# The layout of ISO/IEC 13818-1: a packet's header, and then a PES header.
_PACKET_BYTES, _SYNC_BYTE = 188, 0x47
_START_CODE = (0, 0, 1)
_PRIVATE_ID, _FIRST_AUDIO_ID, _FIRST_VIDEO_ID, _LAST_VIDEO_ID = 0xBD, 0xC0, 0xE0, 0xEF
_PTS_AT, _DTS_AT, _STAMP_BYTES = 9, 14, 5
_OVERLAP = 2 * _PACKET_BYTES


class StoredStamp(NamedTuple):
    """When a packet is to be decoded, in seconds by the file's own clock."""

    stream: int
    is_video: bool
    position: int
    time: float


def stored_stamps(path: Path, format_name: str) -> Iterator[StoredStamp]:
    """Those of picture and sound, in order within each stream."""
    return _of_transport_stream(path) if format_name == "mpegts" else _demuxed(path)


def _demuxed(path: Path) -> Iterator[StoredStamp]:
    with open_container(path, options=_AS_STORED) as container, suppress(av.FFmpegError):
        kinds = [stream.type for stream in container.streams]
        for packet in demux(container):
            stamp, stream = packet.pts if packet.dts is None else packet.dts, packet.stream_index
            if stamp is not None and packet.pos is not None and kinds[stream] in ("video", "audio"):
                time = stamp * float(packet.time_base)
                yield StoredStamp(stream, kinds[stream] == "video", packet.pos, time)


def _of_transport_stream(path: Path) -> Iterator[StoredStamp]:
    """Read here because PyAV drops streams that begin midway, as another recording's may."""
    for start, block in blocks_of(path):
        yield from _in_block(np.frombuffer(block, np.uint8), start)


def blocks_of(path: Path) -> Iterator[tuple[int, bytes]]:
    """Each `BLOCK_BYTES` of a file with its position, and a little of what follows, or padding."""
    with path.open("rb") as file:
        for start in range(0, path.stat().st_size, BLOCK_BYTES):
            file.seek(start)
            yield start, file.read(BLOCK_BYTES + _OVERLAP).ljust(BLOCK_BYTES + _OVERLAP, b"\xff")


def _in_block(data: NDArray[np.uint8], start: int) -> Iterator[StoredStamp]:
    """Any sync byte may begin a packet, so that neither packet sizes nor a torn packet matter."""
    packets = np.flatnonzero(data[:BLOCK_BYTES] == _SYNC_BYTE)
    packets = packets[data[packets + 1] & 0xC0 == 0x40]  # It has no error, and begins a payload.
    adaptation = np.where(data[packets + 3] & 0x20, data[packets + 4].astype(int) + 1, 0)
    headers = data[(packets + 4 + adaptation)[:, np.newaxis] + np.arange(_DTS_AT + _STAMP_BYTES)]
    is_stamped = (headers[:, :3] == _START_CODE).all(axis=1) & (headers[:, 7] & 0x80 != 0)
    for packet, header in zip(
        packets[is_stamped].tolist(), headers[is_stamped].tolist(), strict=True
    ):
        if header[3] == _PRIVATE_ID or _FIRST_AUDIO_ID <= header[3] <= _LAST_VIDEO_ID:
            stream = int.from_bytes(data[packet + 1 : packet + 3]) & 0x1FFF
            at = _DTS_AT if header[7] & 0x40 else _PTS_AT
            time = _stamp(bytes(header[at : at + _STAMP_BYTES])) / MPEG_CLOCK_RATE
            yield StoredStamp(stream, header[3] >= _FIRST_VIDEO_ID, start + packet, time)


def _stamp(field: bytes) -> int:
    """33 bits, in runs of 3, 15 and 15 that each end with a marker bit."""
    bits = int.from_bytes(field)
    return (bits >> 33 & 0x7) << 30 | (bits >> 17 & 0x7FFF) << 15 | bits >> 1 & 0x7FFF
