"""Putting picture and sound side by side, from a sender that sends one long before the other."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from av.stream import Stream

from savl.media.live.arrival import Arrival
from savl.media.live.restamper import LONGEST_SOUND_LAG

_NEAR_ENOUGH = 1.0
_FURTHEST_APART = 30.0
"""Sound that stays further than this from the pictures is on another clock."""
_FRAGMENT_WAIT = 10.0
_MOST_SECONDS_HELD = 120.0


class _Held(NamedTuple):
    time: float
    arrival: Arrival


class Interleaver:
    """Holds each stream's packets until the others have come as far, or are overdue.

    Most senders interleave well, so nothing is held until one has been seen not to.

    Args:
        fragmented: Whether it is MP4, each of whose fragments has one stream after another.
    """

    def __init__(self, video: Stream, sounds: Sequence[Stream], *, fragmented: bool) -> None:
        self._video = video
        self._queues: dict[object, deque[_Held]] = {s: deque() for s in (video, *sounds)}
        self._reached = dict.fromkeys(self._queues, -math.inf)
        self._awaited = set(self._queues)
        self._apart_since: dict[object, float] = {}
        self._patience = _FRAGMENT_WAIT if fragmented else 0.0

    def interleaved(self, arrivals: Iterable[Arrival]) -> Iterator[Arrival]:
        for arrival in arrivals:
            self._hold(arrival)
            while (queue := self._earliest()) and self._is_due(queue, arrival.heard):
                yield queue.popleft().arrival
        while queue := self._earliest():
            yield queue.popleft().arrival

    def _hold(self, arrival: Arrival) -> None:
        packet, stream = arrival.packet, arrival.packet.stream
        if (stamp := packet.pts if packet.dts is None else packet.dts) is not None:
            self._reached[stream] = stamp * float(packet.time_base)
            self._measure_lag(stream)
        self._queues[stream].append(_Held(self._reached[stream], arrival))
        self._awaited.add(stream)

    def _measure_lag(self, stream: object) -> None:
        """Only one that lasts counts, since sound trails a jump of the sender's clock."""
        time = self._reached[stream]
        lag = abs(self._reached[self._video] - time)
        if not LONGEST_SOUND_LAG < lag < _FURTHEST_APART:
            self._apart_since.pop(stream, None)
        elif time - self._apart_since.setdefault(stream, time) > LONGEST_SOUND_LAG:
            self._patience = max(self._patience, lag + _NEAR_ENOUGH)

    def _earliest(self) -> deque[_Held] | None:
        return min(filter(None, self._queues.values()), key=lambda q: q[0].time, default=None)

    def _is_due(self, queue: deque[_Held], now: float) -> bool:
        first = queue[0]
        behind = {
            stream
            for stream in self._awaited
            if not self._queues[stream] and self._reached[stream] < first.time - _NEAR_ENOUGH
        }
        is_overdue = now - first.arrival.heard >= self._patience
        if is_overdue or queue[-1].time - first.time > _MOST_SECONDS_HELD:
            self._awaited -= behind
        return not behind & self._awaited
