"""How vectors and times are written into columns."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import cast, overload

import cv2
import numpy as np
import zstandard

from savl.arrays import Floats

_HALF = np.dtype("<f2")


class DamagedVectorsError(Exception):
    """They do not match their checksum, and have to be made again."""


def pack_vectors(vectors: Floats) -> bytes:
    """Half precision, low bytes before high ones because each compresses better alone.

    >>> unpack_vectors(pack_vectors(np.float32([[1, 0.5], [0, -2]])), 2).tolist()
    [[1.0, 0.5], [0.0, -2.0]]
    """
    planes = vectors.astype(_HALF).reshape(-1, 1).view(np.uint8).T
    return zstandard.ZstdCompressor(level=1, write_checksum=True).compress(planes.tobytes())


def unpack_vectors(packed: bytes, count: int, width: int | None = None) -> Floats:
    """Raises `DamagedVectorsError` unless they are so many, and as long as any `width` given."""
    if not count:
        return np.empty((0, 0), np.float32)
    try:
        planes = zstandard.decompress(packed)
    # Their stated size may be what is wrong.
    except (zstandard.ZstdError, MemoryError, OverflowError, TypeError) as error:
        raise DamagedVectorsError from error
    length, left_over = divmod(len(planes), count * _HALF.itemsize)
    if left_over or not length or length != (width or length):
        raise DamagedVectorsError
    low, high = np.frombuffer(planes, np.uint8).reshape(2, 1, -1)
    halves = cv2.merge([low, high]).view(_HALF).reshape(1, -1)
    # OpenCV uses the processor's own conversion, which is thirty times as quick as numpy's.
    return cast(Floats, cv2.add(halves, np.zeros_like(halves), dtype=cv2.CV_32F)).reshape(count, -1)


def halved(vector: Floats) -> Floats:
    """The same numbers in half the memory, for a vector that is held for long."""
    return cast(Floats, vector.astype(np.float16))


class PackedTimes(Sequence[Fraction]):
    """Times that stay as text until they are asked for, which most of an archive's never are.

    >>> times = PackedTimes("0 1/4 3/2")
    >>> len(times), times[-1], times.seconds()
    (3, Fraction(3, 2), [0.0, 0.25, 1.5])
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self._count = text.count(" ") + bool(text)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Fraction]:
        return iter(self._all)

    @overload
    def __getitem__(self, index: int) -> Fraction: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence[Fraction]: ...

    def __getitem__(self, index: int | slice) -> Fraction | Sequence[Fraction]:
        return self._all[index] if isinstance(index, slice) else unpack_time(self._words[index])

    def seconds(self) -> list[float]:
        """Exactly the floats that the fractions would give."""
        parts = (word.partition("/") for word in self.text.split())
        return [int(numerator) / int(denominator or 1) for numerator, _, denominator in parts]

    @property
    def _words(self) -> list[str]:
        return self.text.split()

    @cached_property
    def _all(self) -> tuple[Fraction, ...]:
        return tuple(map(unpack_time, self._words))


def pack_times(times: Iterable[Fraction]) -> str:
    return times.text if isinstance(times, PackedTimes) else " ".join(map(str, times))


def unpack_time(packed: str) -> Fraction:
    # Several times quicker than Fraction's own parser, which allows for decimals and exponents.
    return Fraction(*map(int, packed.split("/")))
