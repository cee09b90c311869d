"""A source's bytes, read apart from its demuxer so that a new one can take over midway.

PyAV passes over any stream that it did not meet on opening, without a word or a timeout. So where
MPEG-TS changes its programme, one demuxer's input ends and the next begins with the same bytes.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

import av
from av.container import InputContainer
from av.container.input import Program

from savl.errors import SavlError
from savl.media.limits import DECODER_LIMITS
from savl.media.live.address import Address
from savl.media.live.opening import ANALYSED_SECONDS, OPENING_SECONDS, open_address
from savl.media.live.programmes import ProgrammeWatch

_PROTOCOLS = "udp:", "tcp:", "pipe:"
# FFmpeg's `data` format would not wait for the first bytes. Unparsed, this one is just as raw.
_RAW_FORMAT = "mjpeg"
_RAW = {
    "fflags": "+noparse",
    "codec_whitelist": "none",
    "probesize": "32",
    "raw_packet_size": str(2**16),
}


def is_byte_stream(address: Address) -> bool:
    return address.growing is not None or address.url.startswith(_PROTOCOLS)


class ByteStream:
    """A file for one demuxer after another to read."""

    def __init__(self, address: Address, raw: InputContainer) -> None:
        self._address = address
        self._chunks = _chunks(raw)
        self._unread = b""
        self._after_change: bytes | None = None
        self._programmes: ProgrammeWatch | None = None

    @property
    def has_changed(self) -> bool:
        """Whether the last demuxer was stopped by a change of programme, and more is to come."""
        return self._after_change is not None

    def demuxer(self) -> InputContainer:
        """One for what comes next. Raises `SavlError` if that cannot be read."""
        self._programmes = ProgrammeWatch()
        self._unread = self._before_change(self._after_change or b"")
        analysis = {"analyzeduration": str(ANALYSED_SECONDS * av.time_base)}
        try:
            return av.open(
                self,
                "r",
                options=DECODER_LIMITS,
                container_options={**analysis, **self._address.options},
                timeout=(OPENING_SECONDS, self._address.silence),
            )
        except av.FFmpegError:
            cause = "what it sends is not video that SAVL can read"
            raise SavlError(f"{self._address.name} cannot be opened: {cause}.") from None

    def follow(self, programme: Program | None) -> None:
        """From now on, let only a change of this programme stop the demuxer."""
        if programme and self._programmes:
            self._programmes.chosen = programme.program_num
        else:
            self._programmes = None

    def read(self, size: int) -> bytes:
        """For the demuxer: whatever has arrived, or nothing at the end or at a change."""
        if not self._unread and not self.has_changed:
            self._unread = self._before_change(next(self._chunks, b""))
        data, self._unread = self._unread[:size], self._unread[size:]
        return data

    def _before_change(self, chunk: bytes) -> bytes:
        self._after_change = later = self._programmes.change_in(chunk) if self._programmes else None
        return chunk[: -len(later)] if later else chunk


@contextmanager
def open_bytes(address: Address) -> Iterator[ByteStream]:
    raw = replace(address, format=_RAW_FORMAT, options={**address.options, **_RAW})
    with open_address(raw) as container:
        yield ByteStream(address, container)


def _chunks(raw: InputContainer) -> Iterator[bytes]:
    with suppress(av.FFmpegError):
        yield from (bytes(packet) for packet in raw.demux() if packet.size)
