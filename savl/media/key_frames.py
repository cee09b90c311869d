"""Which key frames a quick look should decode, and where the packets hint at a cut before each."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, pairwise

from savl.media.decoder import Packet
from savl.media.sparing import SPIKE, Spikes

SECONDS_APART = 2
"""Of the key frames that come by routine, only the first in each period this long is chosen."""
_LEAST_SHARE_OF_A_KEY_FRAME = 1 / 4
"""A smaller packet cannot hold a new scene, however it stands out in a still shot."""
_NO_HINT = 0.0, Fraction(0)


@dataclass
class KeyFrame:
    """A key frame's packet, and what has been read from it up to `end`.

    Attributes:
        hint: How strongly the packets since the key frame before suggest a cut, and when.
        early: Whether it breaks the encoder's routine, as one that is spent on a cut does.
        second_field: The next packet, if the first holds only one field.
    """

    packet: Packet
    time: Fraction
    end: Fraction
    hint: tuple[float, Fraction]
    early: bool = False
    second_field: tuple[Packet, ...] = ()

    @property
    def likely_cut(self) -> Fraction | None:
        strength, time = self.hint
        if self.early:
            return self.time
        return time if strength > SPIKE else None


def chosen_key_frames(
    packets: Iterable[tuple[Fraction, Packet]], period: Fraction
) -> Iterator[KeyFrame]:
    """Each lasts until the next. The choice of one depends only on the two before and after it."""
    keys = _with_early_marked(_key_frames(packets, period), period)
    if (chosen := next(keys, None)) is None:
        return
    hint = _NO_HINT
    for before, key in pairwise(chain([chosen], keys)):
        hint = max(hint, key.hint)
        if key.early or key.time // SECONDS_APART > before.time // SECONDS_APART:
            yield replace(chosen, end=key.time)
            chosen, hint = replace(key, hint=hint), _NO_HINT
        else:
            chosen = replace(chosen, end=key.end)
    yield chosen


def _key_frames(packets: Iterable[tuple[Fraction, Packet]], period: Fraction) -> Iterator[KeyFrame]:
    key, hint, spikes = None, _NO_HINT, Spikes()
    for time, packet in packets:
        if packet.is_discard and time > 0:
            continue  # An edit list has trimmed it from the end.
        if key and not key.second_field and _is_second_field(time, key, period):
            key.second_field = (packet,)
            continue
        strength = spikes.of(packet)
        end = time + ((packet.duration or 0) * packet.time_base or period)
        if packet.is_keyframe and (key is None or time > key.time):
            if key:
                yield key
            key, hint = KeyFrame(packet, time, end, hint), _NO_HINT
        elif key and time > key.time:
            key.end = max(key.end, end)
            if packet.size >= _LEAST_SHARE_OF_A_KEY_FRAME * key.packet.size:
                hint = max(hint, (strength, time))
    if key:
        yield key


def _is_second_field(time: Fraction, key: KeyFrame, period: Fraction) -> bool:
    return key.end == time and abs(time - key.time - period / 2) < period / 8


def _with_early_marked(keys: Iterator[KeyFrame], period: Fraction) -> Iterator[KeyFrame]:
    """A routine key frame comes after the longest wait, which those near it share."""
    window: deque[KeyFrame | None] = deque([None] * 4, maxlen=5)
    for arrival in chain(keys, [None, None]):
        window.append(arrival)
        if key := window[2]:
            waits = [
                round((b.time - a.time) / period) if a and b else 0 for a, b in pairwise(window)
            ]
            wait = waits.pop(1)
            yield replace(key, early=wait != max(waits))
