"""RTSP and RTMP over TLS: FFmpeg speaks the plain protocol, and this encrypts it."""

import re
import selectors
import socket
import ssl
from contextlib import suppress
from urllib.parse import urlsplit

from savl.media.live.loopback import Relay
from savl.media.live.refusals import Refusals
from savl.media.live.trust import Trust

_URL = re.compile(r"(rtsp|rtmp)s://([^/?#]*@)?([^/?#@:][^/?#@]*)([/?#].*)?")
_SECURE_PORTS = {"rtsp": 322, "rtmp": 443}
_CHUNK_BYTES = 2**16  # More than a TLS record, so that none is left half read.
_RTMP_APPLICATION = re.compile(r"/[^/]*(/[^/:]*(?=/))?")
"""The start of a path, as FFmpeg divides it from the stream's key."""


class Tunnel(Relay):
    """It holds no password, so another user who connects to it gains nothing."""

    def __init__(self, url: str, trust: Trust, refusals: Refusals, timeout: float) -> None:
        """Raises `ValueError` if the URL has no valid host and port."""
        if not (parts := _URL.fullmatch(url)):
            raise ValueError("There is no host.")
        protocol, login, self._server, rest = parts.groups("")
        place = urlsplit(f"//{self._server}")
        self._host = (place.hostname or "").encode("idna").decode()
        self._port = place.port or _SECURE_PORTS[protocol]
        super().__init__(refusals)
        self._trust = trust
        self._timeout = timeout
        self.url = f"{protocol}://{login}{self._where}{rest}"
        self.options = {}
        if protocol == "rtmp" and (application := _RTMP_APPLICATION.match(rest)):
            # A server that has many names tells them apart by this.
            self.options["rtmp_tcurl"] = f"rtmps://{self._server}{application[0]}"

    def _serve(self, caller: socket.socket) -> None:
        try:
            server = self._trust.connect(self._server, self._connect)
        except OSError as error:
            raise self._refusals.of_network(error) from None
        with server, selectors.DefaultSelector() as selector:
            selector.register(caller, selectors.EVENT_READ, (caller, server))
            selector.register(server, selectors.EVENT_READ, (server, caller))
            while all(self._pass_on(*key.data) for key, _ in selector.select()):
                pass

    def _connect(self, context: ssl.SSLContext) -> ssl.SSLSocket:
        with socket.create_connection((self._host, self._port), self._timeout) as plain:
            plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            return context.wrap_socket(plain, server_hostname=self._host)

    def _pass_on(self, origin: socket.socket, destination: socket.socket) -> bool:
        """Whether `origin` is still open."""
        origin.setblocking(False)
        with suppress(ssl.SSLWantReadError):  # What came was part of a record, or TLS's own.
            if not (data := origin.recv(_CHUNK_BYTES)):
                return False
            destination.settimeout(None if isinstance(origin, ssl.SSLSocket) else self._timeout)
            destination.sendall(data)
        return True
