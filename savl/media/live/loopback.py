"""A server on loopback through which FFmpeg reaches a source, for as long as one connection."""

import socket
import threading
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Self

from savl.errors import SavlError
from savl.media.live.refusals import Refusals

_HOST = "127.0.0.1"


class Relay(ABC):
    """Serves each caller on a thread. A `SavlError` is noted in `refusals`, and hangs up.

    Attributes:
        url: What FFmpeg is to open in place of the source.
        options: What it must be told besides.
    """

    url: str
    options: dict[str, str]

    def __init__(self, refusals: Refusals) -> None:
        self._refusals = refusals
        self._listener = socket.create_server((_HOST, 0))
        self._where = f"{_HOST}:{self._listener.getsockname()[1]}"
        self._closed = False

    def __enter__(self) -> Self:
        threading.Thread(target=self._listen, name="Relaying", daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._closed = True
        # Closing a socket does not wake a thread that is waiting on it, but a caller does.
        with suppress(OSError):
            socket.create_connection(self._listener.getsockname()).close()

    @abstractmethod
    def _serve(self, caller: socket.socket) -> None: ...

    def _listen(self) -> None:
        with self._listener:
            while True:
                caller, _ = self._listener.accept()
                if self._closed:
                    return caller.close()
                threading.Thread(target=self._answer, args=[caller], daemon=True).start()

    def _answer(self, caller: socket.socket) -> None:
        with caller, suppress(OSError):  # Either end may hang up.
            caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            try:
                self._serve(caller)
            except SavlError as error:
                self._refusals.note(error)
