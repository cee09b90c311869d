"""How much a page may send, and how many pages may watch."""

from http import HTTPStatus

from fastapi import WebSocket, status
from fastapi.datastructures import Headers
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

MAX_MESSAGE_BYTES = 256_000
MAX_MESSAGES_A_SECOND = 1000
MAX_REQUEST_BYTES = 8_000_000
MAX_VIEWERS = 32

_TOO_LARGE = f"That is too much to send: a request may have {MAX_REQUEST_BYTES:,} bytes."
_FULL = f"This console already has {MAX_VIEWERS} pages open. Close one, and this one will join."


class Limited:
    """Refuses a request before its body is read, and a viewer before any work is done for it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._sockets: list[str] = []
        """The path of each that is open. A viewer has one of each kind."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await self._seat(scope, receive, send)
        elif _may_be_too_large(Headers(scope=scope)):
            refusal = JSONResponse({"problem": _TOO_LARGE}, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
            await refusal(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    async def _seat(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"].removeprefix(scope["root_path"])
        if self._sockets.count(path) >= MAX_VIEWERS:
            # A browser tells a page why a socket was closed, but not why one was never opened.
            websocket = WebSocket(scope, receive, send)
            await websocket.accept()
            await websocket.close(status.WS_1013_TRY_AGAIN_LATER, _FULL)
            return
        self._sockets.append(path)
        try:
            await self._app(scope, receive, send)
        finally:
            self._sockets.remove(path)


def _may_be_too_large(headers: Headers) -> bool:
    stated = int(headers.get("content-length", 0))
    return stated > MAX_REQUEST_BYTES or "transfer-encoding" in headers
