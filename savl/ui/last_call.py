"""Gives each page a moment to finish what it is logging, before the server stops."""

import asyncio
from contextlib import suppress

from starlette.types import ASGIApp, Receive, Scope, Send

_STOPPING = {"type": "websocket.send", "text": '{"kind":"stopping"}'}


class LastCall:
    """Only a page knows the last frame that it showed, on which its open latches end."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._pages: dict[Send, asyncio.Event] = {}
        """For each control socket, an event that is set once it has closed."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket" or not scope["path"].endswith("/control"):
            await self._app(scope, receive, send)
            return
        self._pages[send] = asyncio.Event()
        try:
            await self._app(scope, receive, send)
        finally:
            self._pages.pop(send).set()

    async def make(self, seconds: float) -> None:
        """Tell the pages, and wait for each to hang up, which it does once all is saved."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await asyncio.gather(*(_see_off(*page) for page in self._pages.items()))


async def _see_off(send: Send, gone: asyncio.Event) -> None:
    with suppress(OSError, RuntimeError):  # The socket is not open yet, or no longer.
        await send(_STOPPING)
        await gone.wait()
