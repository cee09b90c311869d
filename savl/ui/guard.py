"""Lets in only the console's own page, and tells the browser to trust nothing else."""

import secrets
from collections.abc import Collection
from http import HTTPStatus

from fastapi.datastructures import Headers
from fastapi.responses import PlainTextResponse, RedirectResponse
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from savl.ui.invitation import Invitation

_CONTENT_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_CONTENT_POLICY),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_REFUSAL = "Open the whole address that SAVL printed when it started."


class Guard:
    """Serves `app` under `/secret/`, to requests that name one of `hosts` or the address reached.

    Checking Host defeats DNS rebinding, and checking Origin keeps other sites' pages out. Any port
    may be named, since a tunnel has its own and browsers leave out port 80.
    """

    def __init__(self, app: ASGIApp, secret: str, hosts: Collection[str]) -> None:
        self._app = app
        self._root = f"/{secret}"
        self._hosts = hosts
        self.invitation = Invitation()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        is_expected = self._is_expected(scope)
        if is_expected and self._has_secret(scope):
            await self._app({**scope, "root_path": self._root}, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        elif is_expected and self.invitation.redeem(scope):
            await RedirectResponse(f"{self._root}/")(scope, receive, send_with_headers)
        else:
            refusal = PlainTextResponse(_REFUSAL, HTTPStatus.FORBIDDEN)
            await refusal(scope, receive, send_with_headers)

    def _has_secret(self, scope: Scope) -> bool:
        prefix = f"{self._root}/".encode()
        return secrets.compare_digest(scope["raw_path"][: len(prefix)], prefix)

    def _is_expected(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        reached, _ = scope["server"]
        # Browsers name the origin of every socket, but not of a plain request from the page itself.
        origins = {f"http://{host}"} if scope["type"] == "websocket" else {f"http://{host}", None}
        return (
            host.partition(":")[0] in {*self._hosts, reached} and headers.get("origin") in origins
        )
