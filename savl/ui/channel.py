"""One socket to one page, with a thread for the work that must not hold up the event loop."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from fastapi import WebSocket, WebSocketDisconnect
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from savl.ui.limits import MAX_MESSAGES_A_SECOND

_SECONDS_OF_BURST = 1
_SECONDS_BETWEEN_BEATS = 0.25
HEARTBEAT = '{"kind":"heartbeat"}'
"""A page sends this once, and is then sent it steadily, so that it can tell when the link hangs."""


class Channel:
    """Sending waits for a slow page, so nothing piles up for it and no other page is delayed."""

    def __init__(self, websocket: WebSocket) -> None:
        self._websocket = websocket
        self._thread = ThreadPoolExecutor(1, "Console")
        self._next_turn = 0.0
        self._wants_heartbeat = asyncio.Event()

    async def serve(
        self, *duties: Callable[[], Coroutine[None, None, None]], finish: Callable[[], None]
    ) -> None:
        """Run `duties` together until the page goes, and then `finish` on the channel's thread."""
        await self._websocket.accept()
        try:
            async with asyncio.TaskGroup() as group:
                for duty in (*duties, self._beat):
                    group.create_task(duty())
        except* WebSocketDisconnect:
            pass
        finally:
            finished = self.on_thread(finish)
            self._thread.shutdown(wait=False)
            await finished

    def on_thread[T](self, work: Callable[..., T], *arguments: object) -> asyncio.Future[T]:
        """Do work in the order given, on a thread that nothing else can keep busy."""
        return asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)

    async def receive[T](self, expected: TypeAdapter[T]) -> T:
        """The next message that is as `expected`. Others are refused, but cost none behind them."""
        while True:
            await self._wait_for_turn()
            message = await self._websocket.receive()
            if message["type"] == "websocket.disconnect":
                raise WebSocketDisconnect
            if message.get("text") == HEARTBEAT:
                self._wants_heartbeat.set()
                continue
            try:
                return expected.validate_json(message.get("text") or "")
            except ValidationError:
                await self.send("problem", problem="A message from this page was not understood.")

    async def send(self, kind: str, /, **fields: object) -> None:
        await self._deliver(text=to_json({"kind": kind, **fields}).decode())

    async def send_bytes(self, data: bytes) -> None:
        await self._deliver(bytes=data)

    async def _beat(self) -> None:
        while await self._wants_heartbeat.wait():
            await self._deliver(text=HEARTBEAT)
            await asyncio.sleep(_SECONDS_BETWEEN_BEATS)

    async def _deliver(self, **content: str | bytes) -> None:
        """Only `receive` learns that the page has gone, so its last messages are still read."""
        # Both Starlette and uvicorn raise the second for a socket that they have closed.
        with suppress(WebSocketDisconnect, RuntimeError):
            await self._websocket.send({"type": "websocket.send", **content})

    async def _wait_for_turn(self) -> None:
        """A flood is slowed rather than dropped, since a key press may be in the midst of it."""
        now = asyncio.get_running_loop().time()
        self._next_turn = max(self._next_turn, now - _SECONDS_OF_BURST) + 1 / MAX_MESSAGES_A_SECOND
        await asyncio.sleep(self._next_turn - now)
