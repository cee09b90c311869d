"""The address that a browser is started with, which other users can read in its command line."""

import os
import secrets
from pathlib import Path

from starlette.types import Scope

_SOCKET_TABLES = Path("/proc/net/tcp"), Path("/proc/net/tcp6")
_ESTABLISHED = "01"
_ROOT = 0


class Invitation:
    """A path that leads to the console once, and on Linux only for the user who runs SAVL."""

    def __init__(self) -> None:
        self.path = f"/{secrets.token_urlsafe()}"
        self._is_used = False

    def redeem(self, scope: Scope) -> bool:
        """Whether this request is the one to be let in."""
        if self._is_used or not secrets.compare_digest(scope["raw_path"], self.path.encode()):
            return False
        self._is_used = _is_own_user(scope["client"][1], scope["server"][1])
        return self._is_used


def _is_own_user(client_port: int, server_port: int) -> bool:
    """Another user could otherwise be quicker than the browser."""
    if not (tables := [table for table in _SOCKET_TABLES if table.exists()]):
        return True  # macOS and Windows hand a browser its address out of others' sight.
    wanted = f"{client_port:04X}", f"{server_port:04X}", _ESTABLISHED
    rows = (line.split() for table in tables for line in table.read_text().splitlines()[1:])
    owners = {
        int(user)
        for _, local, remote, state, _, _, _, user, *_ in rows
        if (local[-4:], remote[-4:], state) == wanted
    }
    return bool(owners) and owners <= {os.getuid(), _ROOT}
