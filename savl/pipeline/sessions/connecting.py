"""Reaching a feed in the background, so that one which is down holds up no other."""

import threading
import time
from collections.abc import Callable, Sequence
from uuid import uuid4

from savl.errors import explanation
from savl.media.live.address import Address
from savl.media.live.feed import Feed

_SECONDS_BETWEEN_TRIES = 2
_SECONDS_FOR_STRAGGLERS = 5
_SECONDS_BETWEEN_LOOKS = 0.02


class Connecting:
    """Tries until there is a `feed`, or it is cancelled. A pipe or a file is tried only once.

    Attributes:
        problem: Why the last try failed.
    """

    def __init__(self, address: Address, connect: Callable[[Address], Feed]) -> None:
        self.id = uuid4().hex
        self.address = address
        self.feed: Feed | None = None
        self.problem: str | None = None
        self._connect = connect
        self._turn = threading.Lock()
        self._cancelled = threading.Event()
        self._thread = threading.Thread(target=self._run, name="Connecting", daemon=True)
        self._thread.start()

    @property
    def may_connect(self) -> bool:
        return self._thread.is_alive() or self.feed is not None

    def cancel(self) -> None:
        """Stop trying, and close any feed that has come of it."""
        with self._turn:
            self._cancelled.set()
        if self.feed:
            self.feed.close()

    def _run(self) -> None:
        while (feed := self._try()) is None:
            if not self.address.reconnects or self._cancelled.wait(_SECONDS_BETWEEN_TRIES):
                return
        with self._turn:
            if self._cancelled.is_set():
                feed.close()
            else:
                self.feed = feed

    def _try(self) -> Feed | None:
        try:
            return self._connect(self.address)
        except Exception as error:
            self.problem = explanation(error, f"Opening {self.address.title}")
            return None


def await_first_tries(attempts: Sequence[Connecting]) -> None:
    """Wait until each has connected or failed, but for only a little once one has connected."""
    deadline = None
    while not all(each.feed or each.problem for each in attempts):
        if deadline is None and any(each.feed for each in attempts):
            deadline = time.monotonic() + _SECONDS_FOR_STRAGGLERS
        if deadline and time.monotonic() > deadline:
            return
        time.sleep(_SECONDS_BETWEEN_LOOKS)
