"""Who is at the other end of a connection."""

import os
from ipaddress import ip_address
from pathlib import Path

from starlette.types import Scope

_SOCKET_TABLES = Path("/proc/net/tcp"), Path("/proc/net/tcp6")
_ESTABLISHED = "01"
_ROOT = 0


def is_this_machine(scope: Scope) -> bool:
    (client, _), (server, _) = scope["client"], scope["server"]
    return ip_address(client).is_loopback or client == server


def is_own_user(scope: Scope) -> bool:
    """Whether it is the user who runs SAVL. Only Linux can tell, and elsewhere anyone is."""
    if not (tables := [table for table in _SOCKET_TABLES if table.exists()]):
        return True
    wanted = f"{scope['client'][1]:04X}", f"{scope['server'][1]:04X}", _ESTABLISHED
    rows = (line.split() for table in tables for line in table.read_text().splitlines()[1:])
    owners = {
        int(user)
        for _, local, remote, state, _, _, _, user, *_ in rows
        if (local[-4:], remote[-4:], state) == wanted
    }
    return bool(owners) and owners <= {os.getuid(), _ROOT}
