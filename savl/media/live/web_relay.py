"""HTTP and HTTPS: FFmpeg asks this for whatever it wants, and a `WebClient` fetches it.

Each address in a playlist or a redirect is rewritten to lead back here, so all are checked alike.
"""

import re
import secrets
import socket
from collections.abc import Iterator, Mapping
from contextlib import closing
from http import HTTPStatus
from http.client import parse_headers
from itertools import chain

import httpx2
from httpx2 import URL, Response

from savl.media.live.loopback import Relay
from savl.media.live.refusals import PIPE_ADVICE, Refusals
from savl.media.live.trust import Trust
from savl.media.live.web import WebClient

_ASKED = "Accept", "Range", "User-Agent"
_ABOUT_BYTES = "Accept-Ranges", "Content-Length", "Content-Range"
_TELLING_BYTES = 1024
"""Enough of a response to tell what it is."""
_LONGEST_REQUEST_LINE = 2**16
_LARGEST_PLAYLIST = 2**26

_PLAYLIST = re.compile(rb"(\xef\xbb\xbf)?\s*#EXTM3U")
_DASH = re.compile(rb"(\xef\xbb\xbf)?\s*(<.*)?<(\w+:)?MPD\b", re.DOTALL)
_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*(<.*)?<(!doctype html|html|head|body)\b", re.I | re.DOTALL)
_URI_ATTRIBUTE = re.compile(r'(?<=[:,])\s*URI="([^"]*)"')


class WebRelay(Relay):
    """It knows the source's password, so it serves only those who know its own secret."""

    def __init__(self, url: str, trust: Trust, refusals: Refusals, timeout: float) -> None:
        self._client = WebClient(URL(url), trust, refusals, timeout)
        super().__init__(refusals)
        self._root = f"/{secrets.token_urlsafe()}/"
        self.url = self._relayed(self._client.source)
        self.options = {"http_proxy": "none", "http_persistent": "0"}

    def __exit__(self, *exception: object) -> None:
        super().__exit__(*exception)
        self._client.close()

    def _relayed(self, url: URL) -> str:
        return f"http://{self._where}{self._root}{url}"

    def _serve(self, caller: socket.socket) -> None:
        with caller.makefile("rb") as request:
            target = request.readline(_LONGEST_REQUEST_LINE).removeprefix(b"GET ")
            if not secrets.compare_digest(target[: len(self._root)], self._root.encode()):
                return
            asked = parse_headers(request)
        url = target[len(self._root) :].rpartition(b" ")[0].decode()
        headers = {name: asked[name] for name in _ASKED if name in asked}
        try:
            with closing(self._client.get(URL(url), headers)) as response:
                for data in self._reply(response):
                    caller.sendall(data)
        except httpx2.InvalidURL:
            raise self._refusals.because("it leads to an address that is not valid") from None
        except httpx2.HTTPError, ValueError:
            raise self._refusals.because("its answer was cut short or garbled") from None

    def _reply(self, response: Response) -> Iterator[bytes]:
        """What it is goes by its content, since names and stated types are often wrong."""
        if response.has_redirect_location:
            location = self._relayed(response.url.join(response.headers["Location"]))
            return iter([_head(response.status_code, {"Location": location, "Content-Length": 0})])
        body = response.iter_bytes()
        start = _read(body, _TELLING_BYTES)
        if _PLAYLIST.match(start):
            playlist = self._rewritten(start + _read(body, _LARGEST_PLAYLIST), response.url)
            headers = {"Content-Type": "application/x-mpegurl", "Content-Length": len(playlist)}
            return iter([_head(HTTPStatus.OK, headers), playlist])
        if _DASH.match(start[:_TELLING_BYTES]):
            raise self._refusals.because(
                f"it is MPEG-DASH, which SAVL cannot read. {PIPE_ADVICE}, or use its HLS address"
            )
        if _PAGE.match(start[:_TELLING_BYTES]):
            raise self._refusals.because(
                "it sends a web page. Give the address of the stream itself"
            )
        is_as_sent = response.headers.get("Content-Encoding", "identity") == "identity"
        names = "Content-Type", *(_ABOUT_BYTES if is_as_sent else ())
        kept = {name: response.headers[name] for name in names if name in response.headers}
        return chain([_head(response.status_code, kept), start], body)

    def _rewritten(self, playlist: bytes, base: URL) -> bytes:
        if len(playlist) >= _LARGEST_PLAYLIST:
            raise self._refusals.because(f"its playlist is over {_LARGEST_PLAYLIST >> 20} MB")

        def rewritten(line: str) -> str:
            if line.startswith("#"):
                return _URI_ATTRIBUTE.sub(lambda m: f'URI="{self._relayed(base.join(m[1]))}"', line)
            return self._relayed(base.join(line))

        lines = (line.decode("utf-8-sig", "replace").strip() for line in playlist.splitlines())
        return "".join(f"{rewritten(line)}\n" for line in lines if line).encode()


def _read(body: Iterator[bytes], at_least: int) -> bytes:
    """Or all that there is."""
    data = bytearray()
    while len(data) < at_least and (more := next(body, None)) is not None:
        data += more
    return bytes(data)


def _head(status: int, headers: Mapping[str, object]) -> bytes:
    lines = f"HTTP/1.1 {status} ", "Connection: close", *(f"{n}: {v}" for n, v in headers.items())
    return "\r\n".join([*lines, "", ""]).encode()
