"""What is kept about a project outside its folder, for one user alone: projects are passed on."""

import hashlib
import hmac
import os
import secrets
import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import platformdirs
from pydantic import TypeAdapter, ValidationError

from savl.files import made_once, written_whole

_OWNER_ONLY = 0o700
_KEY_BYTES = 32
_NAME_DIGITS = 32


def private_folder() -> Path:
    """Made if need be, or `OSError`. `SAVL_STATE` moves it."""
    folder = Path(os.environ.get("SAVL_STATE") or platformdirs.user_state_path("savl")) / "private"
    folder.mkdir(_OWNER_ONLY, parents=True, exist_ok=True)
    folder.chmod(_OWNER_ONLY)  # This also refuses a folder that another user has made.
    return folder


def fingerprint(secret: str) -> str:
    """The same for the same text, but no help in guessing it without this user's own key."""
    key = private_folder() / "key"
    with made_once(key) as draft:
        if draft:
            draft.write_bytes(secrets.token_bytes(_KEY_BYTES))
    return hmac.new(key.read_bytes(), os.fsencode(secret), "sha256").hexdigest()


class PrivateRecords[Record]:
    """A project's records of one kind. Each is a file, so programs need no lock.

    They are a convenience, so one that cannot be written or read is simply not there.

    Args:
        life: How long a record lasts after it was last saved.
    """

    def __init__(self, project: Path, kind: type[Record], life: timedelta) -> None:
        place = hashlib.sha256(os.fsencode(project.resolve())).hexdigest()[:_NAME_DIGITS]
        self._kind = kind.__name__.lower()
        self._prefix = f"{self._kind}-{place}-"
        self._adapter = TypeAdapter(kind)
        self._life = life

    def all(self) -> list[Record]:
        """The latest first. Whatever has lapsed is deleted, whichever project's it is."""
        dated = []
        with suppress(OSError):
            for file in private_folder().glob(f"{self._kind}-*.json"):
                with suppress(OSError, ValidationError):
                    age = time.time() - file.stat().st_mtime
                    if age > self._life.total_seconds():
                        file.unlink()
                    elif file.name.startswith(self._prefix):
                        dated.append((age, self._adapter.validate_json(file.read_bytes())))
        return [record for _, record in sorted(dated, key=lambda each: each[0])]

    def save(self, name: str, record: Record) -> None:
        with suppress(OSError), written_whole(self._file(name)) as draft:
            draft.write_bytes(self._adapter.dump_json(record))

    def discard(self, name: str) -> None:
        with suppress(OSError):
            self._file(name).unlink()

    def _file(self, name: str) -> Path:
        return private_folder() / f"{self._prefix}{name}.json"
