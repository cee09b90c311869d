"""Reading pieces on this machine, one to a core."""

import threading
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from queue import SimpleQueue

from savl.cores import usable_cores
from savl.pipeline.archive.intake import Failure
from savl.pipeline.archive.pieces import Piece, Reading, read_piece
from savl.pipeline.logbook import cap_threads
from savl.recognisers import Recogniser

_EVERY_CORE = 0


class Lanes:
    """A `Crew` of threads. They share one copy of the model, and one GPU's batches."""

    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser = recogniser

    def read(self, pieces: Iterable[Piece], count: int) -> Generator[Reading | Failure]:
        cores = usable_cores()
        lanes = min(cores, count)
        cap_threads()
        self._recogniser.use_threads(cores // lanes)
        arrivals: SimpleQueue[Reading | Failure | Future[None]] = SimpleQueue()
        stopping = threading.Event()

        def work(place: int, piece: Piece) -> None:
            for outcome in read_piece(piece, self._recogniser, decoders(place, count, cores)):
                if stopping.is_set():
                    return
                if outcome:
                    arrivals.put(outcome)

        waiting, busy = enumerate(pieces), 0
        with ThreadPoolExecutor(lanes, "Scanning") as pool:
            try:
                while True:
                    # A lane is refilled only once its last piece is stored, which bounds memory.
                    for placed in islice(waiting, lanes - busy):
                        pool.submit(work, *placed).add_done_callback(arrivals.put)
                        busy += 1
                    if not busy:
                        break
                    while not isinstance(arrival := arrivals.get(), Future):
                        yield arrival
                    arrival.result()
                    busy -= 1
            finally:
                stopping.set()
        self._recogniser.use_threads(cores)


def decoders(place: int, count: int, cores: int) -> int:
    """A piece decodes on one thread, unless too few are left to give every core one.

    >>> [decoders(place, 6, cores=4) for place in range(6)]
    [1, 1, 1, 1, 2, 2]
    """
    left_over = count % cores
    if place < count - left_over:
        return 1
    return _EVERY_CORE if left_over == 1 else cores // left_over
