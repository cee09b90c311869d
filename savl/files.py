"""Where derived files are cached, and how any file is written."""

import glob
import hashlib
import os
import secrets
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from savl.errors import SavlError

_CHECKSUM_BYTES = 4
_DRAFT = ".savl-"
_LOCK = ".lock"


class UnwritableError(SavlError, OSError):
    """Clear enough for a user, and still an `OSError` for caches that can do without the file."""


def cache_folder() -> Path:
    """Holds only what can be made again. `SAVL_CACHE` moves it."""
    return Path(os.environ.get("SAVL_CACHE") or platformdirs.user_cache_path("savl"))


def remembered(shelf: Path, key: bytes, make: Callable[[], bytes]) -> bytes:
    """What `make` returned when this `key` was first seen, unless that was nothing or is damaged.

    Each entry is a file of its own, so processes need no lock.
    """
    name = hashlib.sha256(key).hexdigest()
    entry = shelf / name[:2] / name  # Writing a file lists its folder, which must stay small.
    with suppress(OSError), entry.open("rb") as file:
        checksum, content = file.read(_CHECKSUM_BYTES), file.read()
        if content and checksum == _checksum(content):
            return content
    content = make()
    # A full or read-only disk costs only the time to do the work again on the next run.
    with suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        with written_whole(entry, synced=False) as draft, draft.open("wb") as copy:
            copy.writelines([_checksum(content), content])
    return content


def version_of(path: Path) -> bytes:
    """A key for what is worked out from a file, which changes when the file does."""
    status = path.stat()
    return os.fsencode(f"{path.resolve()}\0{status.st_size}\0{status.st_mtime_ns}")


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(_CHECKSUM_BYTES)


@contextmanager
def written_whole(destination: Path, *, synced: bool = True) -> Iterator[Path]:
    """Yield a path to write to, which replaces `destination` only if the block succeeds.

    A link is followed, and a pipe or a device is written to directly: neither is ever replaced.

    Args:
        synced: Whether to wait until it would outlast a power cut, which a cache need not.
    """
    with _explained(destination):
        if destination.exists() and not destination.is_file():
            yield destination
            return
        target = Path(os.path.realpath(destination))
        with _draft_in(target.parent, destination.suffix) as draft:
            yield draft
            if synced:
                _sync(draft)
            with suppress(OSError):  # A private file stays private, where the disk has modes.
                shutil.copymode(target, draft)
            draft.replace(target)
        if synced:
            _sync(target.parent)


@contextmanager
def made_once(destination: Path) -> Iterator[Path | None]:
    """As `written_whole`, but yield None if the file exists. Programs that race take turns."""
    lock = destination.with_name(f".making-{destination.name}{_LOCK}")
    with ExitStack() as held:
        held.callback(_remove, lock)
        with suppress(OSError, NotImplementedError):  # Some network disks have no locks.
            held.enter_context(FileLock(lock, thread_local=False))
        yield None if destination.exists() else held.enter_context(written_whole(destination))


@contextmanager
def folder_written_whole(destination: Path) -> Iterator[Path]:
    """Yield a folder to fill, whose files reach `destination` only if the block succeeds.

    Whatever else is in `destination` stays there.
    """
    target = Path(os.path.realpath(destination))
    parent = target if target.exists() else target.parent
    with _explained(destination), _draft_in(parent) as draft:
        draft.mkdir()
        yield draft
        for path in [*draft.rglob("*"), draft]:
            _sync(path)
        if parent == target:
            _move_up(draft)
        else:
            draft.rename(target)
        _sync(parent)


@contextmanager
def holding(folder: Path, prefix: str) -> Iterator[Path]:
    """A new lock, whose name begins with `prefix`. The system lifts it if its holder dies."""
    lock = folder / f"{prefix}{secrets.token_hex(8)}{_LOCK}"
    lock.touch()  # Unlike locking, this refuses to make a folder that is missing.
    with ExitStack() as held:
        held.callback(_remove, lock)
        with suppress(OSError, NotImplementedError):  # Some network disks have no locks.
            held.enter_context(FileLock(lock, thread_local=False))
        yield lock


def sweep(folder: Path, prefix: str) -> list[Path]:
    """Remove the locks whose holders have died, with their drafts. Returns those still held."""
    held = []
    for lock in folder.glob(f"{prefix}*{_LOCK}"):
        try:
            with FileLock(lock, blocking=False):
                for draft in folder.glob(f"{glob.escape(lock.stem)}-draft*"):
                    _remove(draft)
            _remove(lock)
        except Timeout:
            held.append(lock)
        except OSError, NotImplementedError:
            pass  # It is another user's, or the disk has no locks.
    return held


@contextmanager
def _explained(destination: Path) -> Iterator[None]:
    try:
        yield
    except UnwritableError:
        raise
    except OSError as error:
        raise UnwritableError(f"{destination} cannot be written: {error.strerror}.") from error


@contextmanager
def _draft_in(folder: Path, suffix: str = "") -> Iterator[Path]:
    """A hidden name, locked while it is in use. Drafts whose writers have died are removed."""
    sweep(folder, _DRAFT)
    with holding(folder, _DRAFT) as lock:
        draft = lock.with_name(f"{lock.stem}-draft{suffix}")
        try:
            yield draft
        finally:
            _remove(draft)


def _remove(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def _move_up(draft: Path) -> None:
    moves = {file: draft.parent / file.name for file in draft.iterdir()}
    for place in moves.values():
        if place.is_dir():
            raise UnwritableError(f"{place} cannot be written: it is a folder.")
    for file, place in moves.items():
        file.replace(place)


def _sync(path: Path) -> None:
    """A new name reaches the disk with its folder, which not every system can be asked to write."""
    if path.is_dir():
        with suppress(OSError):
            _fsync(path, os.O_RDONLY)
    else:
        _fsync(path, os.O_RDWR)


def _fsync(path: Path, access: int) -> None:
    descriptor = os.open(path, access)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
