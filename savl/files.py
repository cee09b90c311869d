"""Where derived files are cached, and how any file is written."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from savl.errors import SavlError


class UnwritableError(SavlError, OSError):
    """Clear enough for a user, and still an `OSError` for caches that can do without the file."""


def cache_folder() -> Path:
    """Holds only what can be made again. `SAVL_CACHE` moves it."""
    return Path(os.environ.get("SAVL_CACHE") or platformdirs.user_cache_path("savl"))


@contextmanager
def written_whole(destination: Path) -> Iterator[Path]:
    """Yield a path to write to, which replaces `destination` only if the block succeeds.

    A link is followed, and a pipe or a device is written to directly: neither is ever replaced.
    """
    try:
        if destination.exists() and not destination.is_file():
            yield destination
        else:
            yield from _by_way_of_a_draft(Path(os.path.realpath(destination)), destination.suffix)
    except OSError as error:
        raise UnwritableError(f"{destination} cannot be written: {error.strerror}.") from error


def _by_way_of_a_draft(target: Path, suffix: str) -> Iterator[Path]:
    draft = target.with_name(f".savl-{secrets.token_hex(4)}{suffix}")
    try:
        yield draft
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()
