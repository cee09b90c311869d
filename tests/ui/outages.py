"""A camera and a network on loopback, which fail as real ones do when a test says so."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import httpx

from tests.media.live.tapes import pid_of
from tests.senders import LOOPBACK, TS_PACKET, transport_stream
from tests.videos import RATE

GOP = 12
_VIDEO_PID = 0x100
_STARTS_A_PICTURE = 0x40


def coded_pictures(folder: Path, count: int) -> list[bytes]:
    """Numbered pictures as MPEG-TS, in the order that they are sent, with B-frames."""
    options = {"preset": "veryfast", "x264-params": f"keyint={GOP}:scenecut=0:b-adapt=0"}
    stream = transport_stream(folder, count, size=(160, 90), options=options)
    starts = [
        at
        for at in range(0, len(stream), TS_PACKET)
        if pid_of(stream[at : at + 3]) == _VIDEO_PID and stream[at + 1] & _STARTS_A_PICTURE
    ]
    tables = stream[: starts[0]]
    pictures = (stream[start:end] for start, end in pairwise([*starts, len(stream)]))
    return [each if number % GOP else tables + each for number, each in enumerate(pictures)]


def _accepted(listener: socket.socket) -> Iterator[socket.socket]:
    with suppress(OSError):
        while True:
            yield listener.accept()[0]


def _hang_up(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    connection.close()


class Camera:
    """Sends pictures as they happen. Those of an outage are never sent.

    Attributes:
        numbers: The pictures that it shoots.
        sent: The time of day at which each picture went out, and its number.
    """

    def __init__(self, pictures: list[bytes], numbers: range) -> None:
        self.numbers = numbers
        self.sent: list[tuple[float, int]] = []
        self._pictures = pictures
        self._listener = socket.create_server((LOOPBACK, 0))
        self.url = f"tcp://{LOOPBACK}:{self._listener.getsockname()[1]}"
        self._state = "sending"
        threading.Thread(target=self._serve, daemon=True).start()

    def fall_silent(self) -> None:
        """As when its cable is pulled, which leaves the connection open."""
        self._state = "silent"

    def hang_up(self) -> None:
        self._state = "off"

    def resume(self) -> None:
        self._state = "sending"

    def close(self) -> None:
        self.hang_up()
        _hang_up(self._listener)

    def _serve(self) -> None:
        began = None
        for connection in _accepted(self._listener):
            began = began or time.monotonic()
            threading.Thread(target=self._send, args=[connection, began], daemon=True).start()

    def _send(self, connection: socket.socket, began: float) -> None:
        decodes = False
        with connection, suppress(OSError):
            for index in range(int((time.monotonic() - began) * RATE), len(self.numbers)):
                time.sleep(max(began + index / RATE - time.monotonic(), 0))
                if self._state == "off":
                    return
                number = self.numbers[index]
                decodes = self._state == "sending" and (decodes or number % GOP == 0)
                if decodes:
                    connection.sendall(self._pictures[number])
                    self.sent.append((time.time(), number))


class Network:
    """Lies between the browser and a console. Its `url` leads to the console's."""

    def __init__(self, console: str) -> None:
        self._console = LOOPBACK, httpx.URL(console).port
        self._listener = socket.create_server((LOOPBACK, 0))
        self.url = str(httpx.URL(console).copy_with(port=self._listener.getsockname()[1]))
        self._connections: list[socket.socket] = []
        self._working = threading.Event()
        self._working.set()
        threading.Thread(target=self._serve, daemon=True).start()

    def hang(self) -> None:
        """Nothing gets through, and neither end is told."""
        self._working.clear()

    def drop(self) -> None:
        """Every connection is broken, and new ones hang."""
        self.hang()
        while self._connections:
            _hang_up(self._connections.pop())

    def restore(self) -> None:
        self._working.set()

    def close(self) -> None:
        _hang_up(self._listener)
        self.drop()
        self.restore()

    def _serve(self) -> None:
        for near in _accepted(self._listener):
            far = socket.create_connection(self._console)
            self._connections += [near, far]
            for ends in ((near, far), (far, near)):
                threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source: socket.socket, sink: socket.socket) -> None:
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            while (data := source.recv(1 << 16)) and self._working.wait():
                sink.sendall(data)
        self._working.wait()
        _hang_up(sink)
