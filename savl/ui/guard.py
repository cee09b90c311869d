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
from savl.ui.peers import is_own_user, is_this_machine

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

    Args:
        earlier: Secrets from before a restart. Pages went on sending them to whoever had the port
            meanwhile, so they let in no other user of this machine.
    """

    def __init__(
        self, app: ASGIApp, secret: str, hosts: Collection[str], earlier: Collection[str] = ()
    ) -> None:
        self._app = app
        self._root = f"/{secret}"
        self._earlier_roots = [f"/{each}" for each in earlier]
        self._hosts = hosts
        self.invitation = Invitation()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        is_expected = self._is_expected(scope)
        if is_expected and (root := self._root_of(scope)):
            await self._app({**scope, "root_path": root}, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        elif is_expected and self.invitation.redeem(scope):
            await RedirectResponse(f"{self._root}/")(scope, receive, send_with_headers)
        else:
            refusal = PlainTextResponse(_REFUSAL, HTTPStatus.FORBIDDEN)
            await refusal(scope, receive, send_with_headers)

    def _root_of(self, scope: Scope) -> str | None:
        """The secret part of the path, if it lets this request in."""
        if _is_under(self._root, scope):
            return self._root
        root = next((each for each in self._earlier_roots if _is_under(each, scope)), None)
        return root if root and (not is_this_machine(scope) or is_own_user(scope)) else None

    def _is_expected(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        reached, _ = scope["server"]
        # Browsers name the origin of every socket, but not of a plain request from the page itself.
        origins = {f"http://{host}"} if scope["type"] == "websocket" else {f"http://{host}", None}
        return (
            host.partition(":")[0] in {*self._hosts, reached} and headers.get("origin") in origins
        )


def _is_under(root: str, scope: Scope) -> bool:
    prefix = f"{root}/".encode()
    return secrets.compare_digest(scope["raw_path"][: len(prefix)], prefix)
