"""A background thread that yields to playback and survives its own faults."""

import logging
import os
import sys
import threading
from collections.abc import Callable, Iterator

from savl.errors import SavlError

_NICENESS = 10


class Worker:
    """Runs `work` whenever it is woken. `work` yields wherever it can be abandoned.

    However many times it is woken while busy, it runs once more, so no queue can build up.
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
        while self._await_work():
            try:
                for _ in self._work():
                    self.check_open()
                self.problem = None
            except _ClosingError:
                return
            except SavlError as error:
                self.problem = str(error)
            except Exception as error:
                logging.getLogger(__name__).exception("%s failed", self._thread.name)
                self.problem = f"{self._thread.name} failed: {error!r}. Tags are still saved."
            with self._state:
                self._running = False
                self._state.notify_all()
            self._on_change()

    def _await_work(self) -> bool:
        with self._state:
            self._state.wait_for(lambda: self._woken or self._closing)
            self._running, self._woken = True, False
            return not self._closing


class _ClosingError(Exception):
    pass
