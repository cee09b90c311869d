"""A console's port and secrets, kept so that its open pages find it again after a restart."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from savl.errors import SavlError
from savl.project.private import PrivateRecords
from savl.ui.server import listen

_LIFE = timedelta(days=1)
_SECONDS_BETWEEN_RENEWALS = 600
_SECRETS_KEPT = 20


@dataclass(frozen=True)
class _Served:
    host: str | None
    port: int
    secrets: tuple[str, ...]
    """One for each start, the latest first."""


class WayBack:
    """Listens where a project's console last did, unless that port is taken or another is given.

    Args:
        forget: Whether to shut out every page that was opened before.

    Attributes:
        secrets: Those that pages on this port were given.
        is_blocked: Whether there may be such pages on a port that could not be had.
    """

    def __init__(self, project: Path, port: int, host: str | None, *, forget: bool) -> None:
        self._records = PrivateRecords(project, _Served, _LIFE)
        self._host = host
        if forget:
            for each in self._records.all():
                self._records.discard(str(each.port))
        earlier = {each.port: each.secrets for each in self._records.all() if each.host == host}
        self.listener = listen(port, host) if port else _listen_again(list(earlier), host)
        self._port: int = self.listener.getsockname()[1]
        self.secrets = earlier.get(self._port, ())
        self.is_blocked = bool(earlier) and not (port or self.secrets)

    @contextmanager
    def keeping(self, secret: str) -> Iterator[None]:
        """Remember this start's secret too, until a day after the block ends, however it does."""
        served = _Served(self._host, self._port, (secret, *self.secrets)[:_SECRETS_KEPT])
        ended = threading.Event()

        def renew() -> None:
            while not ended.wait(_SECONDS_BETWEEN_RENEWALS):
                self._records.save(str(self._port), served)

        self._records.save(str(self._port), served)
        threading.Thread(target=renew, name="Keeping the address", daemon=True).start()
        try:
            yield
        finally:
            ended.set()


def _listen_again(ports: list[int], host: str | None) -> socket.socket:
    for port in ports:
        with suppress(SavlError):
            return listen(port, host)
    return listen(0, host)
