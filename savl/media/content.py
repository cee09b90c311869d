"""Knowing a file by what it holds, whatever it is called.

A content id is quick to take, and finds the one file that another could be. A `FileVersion` then
settles whether the two are the same in every byte, and reads them only if it must.
"""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from operator import xor
from pathlib import Path
from typing import NamedTuple, Self

from xxhash import xxh3_128_intdigest

from savl.errors import SavlError
from savl.media.opening import check_readable

SMALL_FILE_BYTES = 64 << 20
"""Nobody notices the time that it takes to read so much."""

_BLOCKS = 5
_ID_BYTES = 16
_DIGEST_BLOCK_BYTES = 1 << 20
_SAMPLE_BYTES = 4096
_BYTES_FOR_EACH_SAMPLE = 8 << 20
_MOST_SAMPLES = 256


def content_id(path: Path, block_bytes: int = 64 * 1024) -> str:
    """Identify a file by its size and a few blocks from start to end."""
    check_readable(path)
    size = path.stat().st_size
    digest = hashlib.blake2b(str(size).encode(), digest_size=_ID_BYTES)
    last_offset = max(0, size - block_bytes)
    with _explained(path), path.open("rb") as file:
        for block in range(_BLOCKS):
            file.seek(last_offset * block // (_BLOCKS - 1))
            digest.update(file.read(block_bytes))
    return digest.hexdigest()


class Stamp(NamedTuple):
    """What the system says of a file. While that stays the same, nobody has written to it."""

    size: int
    modified: int
    changed: int
    """Unlike `modified`, it cannot be set back. A move or a copy changes it too."""

    @classmethod
    def of(cls, path: Path) -> Self:
        with _explained(path):
            status = path.stat()
        return cls(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@dataclass(frozen=True)
class FileVersion:
    """A file's bytes as they were at one time.

    Attributes:
        stamp: As it was before any of them were read.
        head: A hash of the first few.
        sample: A hash of short runs of them, spread evenly.
        digest: A hash of them all, or None if the file has yet to be read through.
    """

    stamp: Stamp
    head: str | None = None
    sample: str | None = None
    digest: str | None = field(default=None, compare=False)

    @classmethod
    def of(cls, path: Path) -> Self:
        """A large file's digest is left to be taken as it is analysed."""
        stamp = Stamp.of(path)
        digest = digest_of(path, stamp) if stamp.size <= SMALL_FILE_BYTES else None
        return cls(stamp, _head(path), _sample(path, stamp), digest)

    def is_untouched(self, path: Path) -> bool:
        """The head tells apart two files of one size from a camera whose clock was never set."""
        return Stamp.of(path) == self.stamp and _head(path) == self.head

    def is_in(self, path: Path, *, trust_date: bool = False) -> bool:
        """Whether a file with the same content id has these very bytes, as far as can be told.

        Args:
            trust_date: Whether the same time of modification spares reading it through.
        """
        if (stamp := Stamp.of(path)) == self.stamp:
            return True
        if self.sample and _sample(path, stamp) != self.sample:
            return False
        if self.digest is None or (trust_date and stamp.modified == self.stamp.modified):
            return True
        return digest_of(path, stamp) == self.digest

    def may_be_outdated_by(self, later: FileVersion) -> bool:
        """Whether the file has been written to, and there is no digest to say if that mattered."""
        return self.digest is None and self.stamp.modified != later.stamp.modified


@lru_cache(maxsize=1024)
def digest_of(path: Path, stamp: Stamp, part: int = 0, parts: int = 1) -> str:
    """A hash of every byte in a file, or in one of some equal parts of it."""
    size = _DIGEST_BLOCK_BYTES
    blocks = -(-stamp.size // size)
    numbers = range(blocks * part // parts, blocks * (part + 1) // parts)
    return _hash(path, (number * size for number in numbers), size)


def joined(digests: Iterable[str]) -> str:
    """A file's digest from those of its parts, in any order."""
    return _written(int(digest, 16) for digest in digests)


def _head(path: Path) -> str:
    return _hash(path, [0], _SAMPLE_BYTES)


def _sample(path: Path, stamp: Stamp) -> str:
    count = min(stamp.size // _BYTES_FOR_EACH_SAMPLE, _MOST_SAMPLES)
    middles = (stamp.size * (2 * n + 1) // (2 * count) for n in range(count))
    return _hash(path, middles, _SAMPLE_BYTES)


def _hash(path: Path, offsets: Iterable[int], length: int) -> str:
    """Each block's hash is seeded with its offset, so that exchanging two changes the whole."""
    hashes = []
    with _explained(path), path.open("rb") as file:
        for offset in offsets:
            file.seek(offset)
            hashes.append(xxh3_128_intdigest(file.read(length), seed=offset))
    return _written(hashes)


def _written(hashes: Iterable[int]) -> str:
    return f"{reduce(xor, hashes, 0):032x}"


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SavlError(f"{path} cannot be read: {error.strerror}.") from error
