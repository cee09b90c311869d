"""Files that appear whole or not at all."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def written_whole(destination: Path) -> Iterator[Path]:
    """Yield a path to write to, which replaces `destination` only if the block succeeds."""
    draft = destination.with_name(f".savl-{secrets.token_hex(4)}{destination.suffix}")
    try:
        yield draft
        draft.replace(destination)
    finally:
        draft.unlink(missing_ok=True)
