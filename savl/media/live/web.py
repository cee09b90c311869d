"""Fetching a source's playlists, segments and keys, and keeping its password to its own server."""

import ssl
import threading
from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus
from urllib.request import getproxies, proxy_bypass

import httpx2
from httpx2 import URL, Request, Response

from savl.media.live.refusals import Refusals
from savl.media.live.trust import Trust

type _Origin = tuple[str, str, int | None]


class WebClient:
    """Threads may share it. It uses httpx's transports, since httpx's own client logs each URL."""

    def __init__(self, source: URL, trust: Trust, refusals: Refusals, timeout: float) -> None:
        self._trust = trust
        self._refusals = refusals
        self._timeouts = httpx2.Timeout(timeout).as_dict()
        self._cookies = httpx2.Cookies()
        self._logins: dict[_Origin, tuple[str, str]] = {}
        self._transports: dict[tuple[int, str | None], httpx2.HTTPTransport] = {}
        self._choosing = threading.Lock()
        self.source = self._without_login(source)

    def close(self) -> None:
        with self._choosing:
            for transport in self._transports.values():
                transport.close()

    def get(self, url: URL, headers: Mapping[str, str]) -> Response:
        """A success or a redirect, whose body is yet to be read. Otherwise raises `SavlError`."""
        if url.scheme not in ("http", "https"):
            raise self._refusals.because("it leads to something that is not on the web")
        response = self._get_logged_in(self._without_login(url), headers)
        if response.is_success or response.has_redirect_location:
            return response
        response.close()
        is_own = _origin(url) == _origin(self.source)
        raise self._refusals.of_status(response.status_code, None if is_own else _host(url))

    def _without_login(self, url: URL) -> URL:
        """A login is kept for the server whose address it was in, and for that host's HTTPS."""
        if url.userinfo:
            self._logins[_origin(url)] = login = url.username, url.password
            if url.port is None:
                self._logins.setdefault(("https", url.host, None), login)
        return url.copy_with(userinfo=b"", fragment=None)

    def _get_logged_in(self, url: URL, headers: Mapping[str, str]) -> Response:
        """A password is sent only when asked for, and as a digest if that will do."""
        response = self._send(request := self._request(url, headers))
        login = self._logins.get(_origin(url))
        if response.status_code != HTTPStatus.UNAUTHORIZED or not login:
            return response
        response.close()
        challenges = response.headers.get_list("WWW-Authenticate")
        request = self._request(url, headers)
        if any(each.lower().startswith("digest ") for each in challenges):
            next(flow := httpx2.DigestAuth(*login).auth_flow(request))
            return self._send(flow.send(response))
        return self._send(next(httpx2.BasicAuth(*login).auth_flow(request)))

    def _request(self, url: URL, headers: Mapping[str, str]) -> Request:
        extensions = {"timeout": self._timeouts}
        return Request("GET", url, headers=headers, cookies=self._cookies, extensions=extensions)

    def _send(self, request: Request) -> Response:
        def attempt(context: ssl.SSLContext | None = None) -> Response:
            transport = self._transport(context, request.url)
            try:
                # A connection that was kept open may be closed by its server just as it is used.
                with suppress(httpx2.ReadError, httpx2.RemoteProtocolError):
                    return transport.handle_request(request)
                return transport.handle_request(request)
            except httpx2.TransportError as error:
                raise _system_error(error) from None

        try:
            is_plain = request.url.scheme == "http"
            response = attempt() if is_plain else self._trust.connect(_host(request.url), attempt)
        except OSError as error:
            raise self._refusals.of_network(error) from None
        response.request = request
        self._cookies.extract_cookies(response)
        return response

    def _transport(self, context: ssl.SSLContext | None, url: URL) -> httpx2.HTTPTransport:
        proxy = _proxy(url)
        with self._choosing:
            if (key := (id(context), proxy)) not in self._transports:
                # One for plain HTTP is given a context that trusts nobody.
                verify = context or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
                self._transports[key] = httpx2.HTTPTransport(verify, proxy=proxy)
            return self._transports[key]


def _origin(url: URL) -> _Origin:
    return url.scheme, url.host, url.port


def _host(url: URL) -> str:
    return url.netloc.decode()


def _proxy(url: URL) -> str | None:
    """Only one that speaks plain HTTP, as with FFmpeg. Through others a pin would go unchecked."""
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("http", "")
    return proxy if proxy.startswith("http://") and not proxy_bypass(_host(url)) else None


def _system_error(error: BaseException | None) -> OSError:
    """The one that httpx has wrapped, if there is one."""
    while error and not isinstance(error, OSError):
        error = error.__cause__ or error.__context__
    return error if isinstance(error, OSError) else OSError(None, "it does not answer in HTTP")
