"""Reading pieces on a cluster's workers."""

import pickle
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import islice
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

from savl.errors import SavlError
from savl.pipeline.archive.cluster import Cluster
from savl.pipeline.archive.intake import Failure
from savl.pipeline.archive.pieces import Piece, Reading
from savl.pipeline.archive.remote import UnseenError, pack_recogniser, scan_piece
from savl.recognisers import Recogniser

if TYPE_CHECKING:
    from distributed import Future

type _Sent = Future[list[Reading | Failure]]

_PIECES_FOR_EACH_THREAD = 2
"""One is being read, and the next is there for when that ends."""
_SECONDS_BETWEEN_COUNTS = 2


class Workers:
    """A `Crew` on a cluster. Dask gives a dead worker's pieces to the others."""

    def __init__(
        self,
        cluster: Cluster,
        recogniser: Recogniser,
        device: str,
        on_problem: Callable[[str], object],
    ) -> None:
        self._cluster = cluster
        self._recogniser = pack_recogniser(recogniser, device)
        self._on_problem = on_problem
        self._had_workers = True

    def read(self, pieces: Iterable[Piece], count: int) -> Generator[Reading | Failure]:
        waiting = iter(pieces)
        # Dask blames a death on every piece that the worker held, so each is tried again alone.
        while suspects := (yield from self._until_a_death(waiting)):
            fatal = set[str]()
            for piece in suspects:
                clip = piece.clip
                if clip.id not in fatal and (yield from self._until_a_death(iter([piece]))):
                    fatal.add(clip.id)
                    cause = f"Every worker that tried to read {clip.path} died."
                    yield Failure.of(clip, SavlError(cause))

    def _until_a_death(
        self, waiting: Iterator[Piece]
    ) -> Generator[Reading | Failure, None, list[Piece]]:
        """Once Dask gives a piece up, no more are sent. Returns all that it gave up."""
        from distributed import KilledWorker

        in_flight: dict[_Sent, Piece] = {}
        ended: SimpleQueue[_Sent] = SimpleQueue()
        given_up: list[Piece] = []
        while True:
            threads = self._cluster.threads()
            if self._had_workers and not threads:
                self._on_problem("Every worker has left the cluster. Waiting for one to join.")
            self._had_workers = bool(threads)
            room = max(threads, 1) * _PIECES_FOR_EACH_THREAD - len(in_flight)
            for piece in islice(waiting, 0 if given_up else max(room, 0)):
                in_flight[future := self._submit(piece)] = piece
                future.add_done_callback(ended.put)
            if not in_flight:
                return given_up
            try:
                future = ended.get(timeout=_SECONDS_BETWEEN_COUNTS)
            except Empty:
                continue
            piece = in_flight.pop(future)
            try:
                yield from self._outcomes(future, piece)
            except KilledWorker:
                given_up.append(piece)

    def _submit(self, piece: Piece) -> _Sent:
        arguments = self._cluster.release, self._recogniser, pickle.dumps(piece)
        with self._cluster.reaching():
            future: _Sent = self._cluster.client.submit(scan_piece, *arguments, pure=False)
        return future

    def _outcomes(self, future: _Sent, piece: Piece) -> list[Reading | Failure]:
        clip, path = piece.clip, piece.clip.path
        try:
            with self._cluster.reaching():
                return list(future.result())
        except UnseenError as error:
            if clip.is_offline():
                return [Failure.of(clip, SavlError(f"{path} has been moved or replaced."))]
            # A worker that fails each piece at once would soon be given, and fail, them all.
            advice = "Every worker needs the same files at the same paths."
            raise SavlError(f"{error} {advice}") from None
        except ImportError as error:
            raise SavlError(f"A worker that has joined cannot run SAVL: {error}.") from error


@contextmanager
def workers_at(
    scheduler: str | Cluster | None,
    recogniser: Recogniser,
    device: str,
    on_problem: Callable[[str], object],
) -> Iterator[Workers | None]:
    """Given an address, it connects for the length of the block."""
    with Cluster(scheduler) if isinstance(scheduler, str) else nullcontext(scheduler) as cluster:
        yield Workers(cluster, recogniser, device, on_problem) if cluster else None
