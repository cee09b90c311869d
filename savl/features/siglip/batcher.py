"""Gathering work from any number of threads into batches, without ever waiting for one to fill."""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor

_BATCHES_IN_HAND = 2


class Batcher[Item, Result]:
    """Each batch is whatever arrived while the last one ran, so batches grow with the load.

    Args:
        run: Gives a result for each item. One thread makes all the calls.
        largest: The most items in a batch.
        threads: How many make the items that are submitted.
    """

    def __init__(
        self, run: Callable[[list[Item]], Iterable[Result]], largest: int, threads: int
    ) -> None:
        self._run = run
        self._largest = largest
        self._makers = ThreadPoolExecutor(threads, "Framing")
        self._runner = ThreadPoolExecutor(1, "Batches")
        # An item yet to be made may hold a whole decoded frame, so far fewer of those may wait.
        self._room_to_make = threading.Semaphore(2 * threads)
        self._room_to_wait = threading.Semaphore(_BATCHES_IN_HAND * largest)
        self._waiting: deque[tuple[Item, Future[Result]]] = deque()

    def submit(self, make: Callable[[], Item]) -> Future[Result]:
        """Return at once, unless too much is in hand already."""
        future: Future[Result] = Future()
        self._room_to_wait.acquire()
        future.add_done_callback(lambda _: self._room_to_wait.release())
        self._room_to_make.acquire()
        self._makers.submit(self._make, make, future)
        return future

    def hurry(self, item: Item) -> Result:
        """Go into the very next batch, ahead of everything submitted, and wait for it."""
        future: Future[Result] = Future()
        self._waiting.appendleft((item, future))
        self._runner.submit(self._run_next_batch)
        return future.result()

    def _make(self, make: Callable[[], Item], future: Future[Result]) -> None:
        try:
            self._waiting.append((make(), future))
            self._runner.submit(self._run_next_batch)
        except Exception as error:
            future.set_exception(error)
        finally:
            self._room_to_make.release()

    def _run_next_batch(self) -> None:
        """Asked for once for each item, so it often finds that an earlier batch took them all."""
        batch = [self._waiting.popleft() for _ in range(min(len(self._waiting), self._largest))]
        if not batch:
            return
        try:
            results = list(self._run([item for item, _ in batch]))
        except Exception as error:
            for _, future in batch:
                future.set_exception(error)
        else:
            for (_, future), result in zip(batch, results, strict=True):
                future.set_result(result)
