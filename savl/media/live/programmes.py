"""Noticing in the bytes of MPEG-TS that a programme has gone, or has new picture or sound."""

import re
import zlib
from collections.abc import Iterator

_PACKET_BYTES = 188

_PAT_PID, _PAT_TABLE, _PMT_TABLE = 0, 0, 2
_PID_BITS, _LENGTH_BITS = 0x1FFF, 0xFFF
_STARTS_SECTION, _HAS_ADAPTATION = 0x40, 0x20
_VIDEO_TYPES = {0x01, 0x02, 0x10, 0x1B, 0x24, 0x33, 0xEA}
_SOUND_TYPES = {0x03, 0x04, 0x0F, 0x11, 0x1C, 0x80, 0x81, 0x82, 0x83, 0x87}
_PRIVATE_TYPE = 0x06
_REGISTRATION = 0x05
_SOUND_DESCRIPTORS = {0x6A, 0x7A, 0x7B, 0x7C}  # AC-3, E-AC-3, DTS and AAC.
_SOUND_REGISTRATIONS = {b"AC-3", b"EAC3", b"BSSD", b"Opus"}
_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class ProgrammeWatch:
    """Reads the programme tables, which their checksums tell from anything else in the bytes.

    Attributes:
        chosen: The number of the one programme that matters, once that is known.
    """

    def __init__(self) -> None:
        self.chosen: int | None = None
        self._streams: dict[int, set[tuple[int, int]]] = {}
        """By programme, the types and PIDs that it first had."""
        self._sections: dict[int, bytes] = {}
        self._table_packet = _packets_of([_PAT_PID])
        self._unfinished = b""
        """The last bytes, in which a packet may have begun."""

    def change_in(self, data: bytes) -> bytes | None:
        """Take the next bytes. If they hold a change, return all from the packet that tells it."""
        data, position = self._unfinished + data, 0
        while match := self._table_packet.search(data, position):
            position = match.start() + 1
            if self._tells_of_change(match[0]):
                return data[match.start() :]
        self._unfinished = data[-(_PACKET_BYTES - 1) :]
        return None

    def _tells_of_change(self, packet: bytes) -> bool:
        pid = _field(packet, 1, _PID_BITS)
        section = self._completed_section(pid, packet)
        if section is None:
            return False
        if pid == _PAT_PID and section[0] == _PAT_TABLE:
            return self._lacks_programme(section)
        return section[0] == _PMT_TABLE and self._has_new_streams(section)

    def _completed_section(self, pid: int, packet: bytes) -> bytes | None:
        payload = packet[5 + packet[4] :] if packet[3] & _HAS_ADAPTATION else packet[4:]
        if payload and packet[1] & _STARTS_SECTION:
            section = payload[1 + payload[0] :]
        else:
            section = self._sections.pop(pid, b"") + payload
        if len(section) < (size := 3 + _field(section, 1, _LENGTH_BITS)):
            self._sections[pid] = section
            return None
        # MPEG's CRC is zlib's with the bits reversed.
        is_intact = zlib.crc32(section[:size].translate(_REVERSED_BITS)) == 0xFFFFFFFF
        return section[: size - 4] if is_intact and size >= 12 else None

    def _lacks_programme(self, pat: bytes) -> bool:
        entries = range(8, len(pat), 4)
        pids = {_field(pat, at): _field(pat, at + 2, _PID_BITS) for at in entries}
        self._table_packet = _packets_of([_PAT_PID, *pids.values()])
        is_whole = pat[7] == 0
        return is_whole and any(self._matters(each) for each in self._streams.keys() - pids)

    def _has_new_streams(self, pmt: bytes) -> bool:
        number, streams = _field(pmt, 3), set(_picture_and_sound(pmt))
        return not streams <= self._streams.setdefault(number, streams) and self._matters(number)

    def _matters(self, programme: int) -> bool:
        return self.chosen in (None, programme)


def _packets_of(pids: list[int]) -> re.Pattern[bytes]:
    """A whole packet with a payload, of any of these PIDs."""
    heads = (
        re.escape((flag << 8 | pid).to_bytes(2)) for pid in pids for flag in (0, _STARTS_SECTION)
    )
    return re.compile(rb"G(?:%b)[\x10-\x1f\x30-\x3f].{184}" % b"|".join(heads), re.S)


def _picture_and_sound(pmt: bytes) -> Iterator[tuple[int, int]]:
    at = 12 + _field(pmt, 10, _LENGTH_BITS)
    while at < len(pmt):
        kind, end = pmt[at], at + 5 + _field(pmt, at + 3, _LENGTH_BITS)
        is_private_sound = kind == _PRIVATE_TYPE and _describes_sound(pmt[at + 5 : end])
        if kind in _VIDEO_TYPES or kind in _SOUND_TYPES or is_private_sound:
            yield kind, _field(pmt, at + 1, _PID_BITS)
        at = end


def _describes_sound(descriptors: bytes) -> bool:
    while len(descriptors) > 1:
        tag, length = descriptors[:2]
        is_registered = tag == _REGISTRATION and descriptors[2:6] in _SOUND_REGISTRATIONS
        if is_registered or tag in _SOUND_DESCRIPTORS:
            return True
        descriptors = descriptors[2 + length :]
    return False


def _field(data: bytes, at: int, bits: int = 0xFFFF) -> int:
    return int.from_bytes(data[at : at + 2]) & bits
