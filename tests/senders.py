"""Live sources on loopback, for tests to control."""

import queue
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tests.videos import numbered_video

LOOPBACK = "127.0.0.1"
TS_PACKET = 188
PATIENCE_SECONDS = 60
_DATAGRAM = 7 * TS_PACKET


def until[T](condition: Callable[[], T]) -> T:
    """Wait for something to become true, and return it."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return result


def free_port(kind: socket.SocketKind = socket.SOCK_STREAM) -> int:
    with socket.socket(type=kind) as probe:
        probe.bind((LOOPBACK, 0))
        return probe.getsockname()[1]


def transport_stream(folder: Path, count: int = 100, **details: object) -> bytes:
    """Numbered pictures as MPEG-TS. The details are those of `numbered_video`."""
    return numbered_video(folder / "sent.ts", count, **details).read_bytes()


class Sender:
    """A TCP server that sends what it is given, in order, to whoever is connected."""

    def __init__(self, port: int = 0) -> None:
        self._listener = socket.create_server((LOOPBACK, port))
        self.url = f"tcp://{LOOPBACK}:{self._listener.getsockname()[1]}"
        self._orders: queue.SimpleQueue[tuple[bytes, float] | None] = queue.SimpleQueue()
        threading.Thread(target=self._serve, daemon=True).start()

    def send(self, data: bytes, over_seconds: float = 0) -> None:
        for first in range(0, len(data), _DATAGRAM):
            self._orders.put(
                (data[first : first + _DATAGRAM], over_seconds * _DATAGRAM / len(data))
            )

    def hang_up(self, for_seconds: float = 0) -> None:
        self._orders.put(None)
        self._orders.put((b"", for_seconds))

    def cancel(self) -> None:
        """Forget whatever has not been sent yet."""
        with suppress(queue.Empty):
            while True:
                self._orders.get_nowait()

    def close(self) -> None:
        self.cancel()
        self._listener.close()
        self._orders.put(None)

    def _serve(self) -> None:
        with suppress(OSError):
            while True:
                with self._listener.accept()[0] as connection:
                    for data, pause in iter(self._orders.get, None):
                        connection.sendall(data)
                        time.sleep(pause)
