"""The last minute of a live source, kept compressed."""

from bisect import bisect_right
from collections import deque
from dataclasses import dataclass
from fractions import Fraction

from savl.media.live.coded import Coded

SECONDS_KEPT = 60
_MOST_BYTES = 256 * 2**20


@dataclass(frozen=True, slots=True)
class Remembered:
    coded: Coded
    take_start: Fraction
    time: Fraction


class Memory:
    """Pictures in decoding order, each with a serial number that outlasts it. It takes no lock."""

    def __init__(self) -> None:
        self._pictures: dict[int, Remembered] = {}
        self._keys: deque[int] = deque()
        self._bytes = self._oldest = 0
        self.next_serial = 0

    @property
    def start(self) -> Fraction | None:
        """The earliest time that can be decoded."""
        return self._pictures[self._keys[0]].time if self._keys else None

    def add(self, picture: Remembered) -> None:
        if picture.coded.coding:
            self._keys.append(self.next_serial)
        self._pictures[self.next_serial] = picture
        self._bytes += len(picture.coded.data)
        self.next_serial += 1
        while self._is_over_full(picture.time):
            self._bytes -= len(self._pictures.pop(self._oldest).coded.data)
            if self._keys and self._keys[0] == self._oldest:
                self._keys.popleft()
            self._oldest += 1

    def get(self, serial: int) -> Remembered | None:
        return self._pictures.get(serial)

    def key_before(self, time: Fraction) -> int | None:
        """The serial number of the last key frame at or before `time`."""
        count = bisect_right(self._keys, time, key=lambda serial: self._pictures[serial].time)
        return self._keys[count - 1] if count else None

    def _is_over_full(self, now: Fraction) -> bool:
        return self._bytes > _MOST_BYTES or now - self._pictures[self._oldest].time > SECONDS_KEPT
