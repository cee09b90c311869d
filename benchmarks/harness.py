"""What every benchmark shares: its result, and a fair way to time two rivals."""

import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Result:
    name: str
    peer: str
    ours_s: float
    peer_s: float
    details: Mapping[str, float] = field(default_factory=dict)
    """Other measurements from the same run, such as how well the two agree."""

    @property
    def ratio(self) -> float:
        return self.peer_s / self.ours_s


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def race(
    ours: Callable[[], object], peer: Callable[[], object], rounds: int
) -> tuple[float, float]:
    """The median seconds of each, after a warm-up. They take turns, so noise falls on both."""
    ours(), peer()
    our_times, peer_times = zip(
        *((seconds(ours), seconds(peer)) for _ in range(rounds)), strict=True
    )
    return statistics.median(our_times), statistics.median(peer_times)
