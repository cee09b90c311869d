"""Serves the console, on loopback unless told otherwise, until it is told to stop."""

import logging
import os
import secrets
import socket
import threading
from collections.abc import Callable, Collection
from types import FrameType

import uvicorn
from starlette.types import ASGIApp

from savl.errors import SavlError
from savl.ui.guard import Guard
from savl.ui.last_call import LastCall
from savl.ui.limits import MAX_MESSAGE_BYTES, Limited

_LOOPBACK = "127.0.0.1"
_EVERY_ADDRESS = "0.0.0.0"
_SECRET_BYTES = 24
_SECONDS_TO_FINISH = 3
_UVICORN_LOG = logging.getLogger("uvicorn.error")


def listen(port: int, host: str | None = None) -> socket.socket:
    """Claim a port, or with 0 any that is free, on loopback or on the IPv4 address `host`."""
    try:
        listener = socket.create_server((host or _LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        where, options = (f" on {host}", "--port or --host") if host else ("", "--port")
        raise SavlError(
            f"Port {port} cannot be used{where}: {cause}. Give another with {options}."
        ) from error
    # Connections inherit this. asyncio sets it only on sockets of its own making, and without it
    # a small message waits 40 ms for the one before to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


class Console:
    """A session's console, or a start page. Whoever has its `url` can use it, and nobody else.

    Args:
        earlier: The secrets of pages that were opened before a restart.
    """

    def __init__(
        self, app: ASGIApp, listener: socket.socket, earlier: Collection[str] = ()
    ) -> None:
        address, port = listener.getsockname()
        self.secret = secret = secrets.token_urlsafe(_SECRET_BYTES)
        if address == _EVERY_ADDRESS:
            address = socket.gethostname().lower()
        self.url = f"http://{address}:{port}/{secret}/"
        last_call = LastCall(app)
        guard = Guard(Limited(last_call), secret, {address, "localhost"}, earlier)
        self.invitation = f"http://{address}:{port}{guard.invitation.path}"
        """Leads to `url` once. Unlike that, it may be put in a browser's command line."""
        self._listener = listener
        self._server = _Server(
            uvicorn.Config(
                guard,
                ws="websockets-sansio",
                ws_max_size=MAX_MESSAGE_BYTES,
                ws_per_message_deflate=False,
                lifespan="off",
                log_config=None,
                log_level="error",
                access_log=False,
                proxy_headers=False,
                server_header=False,
                timeout_graceful_shutdown=_SECONDS_TO_FINISH,
            )
        )
        self._server.last_call = last_call

    def run(self, on_ready: Callable[[str], None]) -> None:
        """Serve until Ctrl-C, SIGTERM or `stop`. `on_ready` is given the URL once it answers."""
        # On a thread of its own, since opening a browser may wait for the page to load.
        self._server.on_started = threading.Thread(
            target=on_ready, args=[self.url], daemon=True
        ).start
        _UVICORN_LOG.addFilter(self._is_a_fault)
        try:
            self._server.run([self._listener])
        finally:
            _UVICORN_LOG.removeFilter(self._is_a_fault)

    def stop(self) -> None:
        """Make `run` return. Any thread may call this."""
        self._server.should_exit = True

    def _is_a_fault(self, error: logging.LogRecord) -> bool:
        """Stopping cuts off a stuck page or a long export, which uvicorn reports as errors."""
        return not self._server.should_exit


class _Server(uvicorn.Server):
    on_started: Callable[[], None]
    last_call: LastCall

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self.on_started()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for server in self.servers:  # Or a page that has hung up would connect again.
            server.close()
        await self.last_call.make(_SECONDS_TO_FINISH)
        await super().shutdown(sockets)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Stop without raising the signal again, so that the caller can close the project."""
        self.should_exit = True
