"""A page's actions, saved in the order that they came, however long the disk takes to have them."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable

from savl.errors import StorageError

_SECONDS_BETWEEN_TRIES = 1
_MOST_HELD = 100_000
"""Past this, the rest wait in the page, which keeps them all anyway."""


class Inbox[Item]:
    """Later actions wait behind one that the disk has failed, since they may refer to it.

    Args:
        save: Saves an action and answers it, or raises `StorageError`.
        on_delay: Told why actions are being held, and then None once they are not.
    """

    def __init__(
        self,
        save: Callable[[Item], Awaitable[None]],
        on_delay: Callable[[str | None], Awaitable[None]],
    ) -> None:
        self._save = save
        self._on_delay = on_delay
        self._held: deque[Item] = deque()
        self._is_delayed = asyncio.Event()

    async def take(self, action: Item) -> None:
        """While all is well it is saved before this returns, so a page may close straight after."""
        while len(self._held) >= _MOST_HELD:
            await asyncio.sleep(_SECONDS_BETWEEN_TRIES)
        self._held.append(action)
        if not self._is_delayed.is_set():
            await self._save_held()

    async def keep_trying(self) -> None:
        while await self._is_delayed.wait():
            await asyncio.sleep(_SECONDS_BETWEEN_TRIES)
            await self._save_held()
            if not self._held:
                self._is_delayed.clear()
                await self._on_delay(None)

    async def _save_held(self) -> None:
        try:
            while self._held:
                await self._save(self._held[0])
                self._held.popleft()
        except StorageError as error:
            self._is_delayed.set()
            await self._on_delay(str(error))
