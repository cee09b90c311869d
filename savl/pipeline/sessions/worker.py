"""A background thread that yields to playback and survives its own faults."""

import os
import sys
import threading
from collections.abc import Callable, Iterator

from savl.errors import StorageError, explanation

_NICENESS = 10
_SECONDS_BETWEEN_TRIES = 2


class Worker:
    """Runs `work` whenever it is woken. `work` yields wherever it can be abandoned.

    However many times it is woken while busy, it runs once more, so no queue can build up.
    Work that the disk has failed is tried again until it succeeds.
    """

    def __init__(
        self, name: str, work: Callable[[], Iterator[object]], on_change: Callable[[], None]
    ) -> None:
        self._work = work
        self._on_change = on_change
        self._state = threading.Condition()
        self._woken = self._running = self._closing = False
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self.problem: str | None = None
        """Why the last run failed."""

    @property
    def busy(self) -> bool:
        return self._woken or self._running

    @property
    def woken(self) -> bool:
        """Whether something has changed since this run began."""
        return self._woken

    @property
    def closing(self) -> bool:
        return self._closing

    def start(self) -> None:
        self.wake()
        self._thread.start()

    def wake(self) -> None:
        with self._state:
            self._woken = True
            self._state.notify_all()

    def wait_until_idle(self, timeout: float) -> bool:
        with self._state:
            return self._state.wait_for(lambda: not self.busy, timeout)

    def close(self) -> None:
        with self._state:
            self._closing = True
            self._state.notify_all()
        self._thread.join()

    def check_open(self) -> None:
        """Abandon the run, from code that cannot yield, if the worker is closing."""
        if self._closing:
            raise _ClosingError

    def _run(self) -> None:
        if sys.platform == "linux":  # Elsewhere a priority belongs to the whole process.
            os.nice(_NICENESS)
        pause = None
        while self._await_work(pause):
            try:
                for _ in self._work():
                    self.check_open()
                self.problem = pause = None
            except _ClosingError:
                return
            except Exception as error:
                self.problem = explanation(error, self._thread.name)
                pause = _SECONDS_BETWEEN_TRIES if isinstance(error, StorageError) else None
            with self._state:
                self._running = False
                self._state.notify_all()
            try:
                self._on_change()
            except Exception as error:
                self.problem = explanation(error, self._thread.name)

    def _await_work(self, timeout: float | None) -> bool:
        with self._state:
            self._state.wait_for(lambda: self._woken or self._closing, timeout)
            self._running, self._woken = True, False
            return not self._closing


class _ClosingError(Exception):
    pass
