"""Which frames the bank is given when there are more than its kernel matrix can hold."""

from collections import Counter
from collections.abc import Hashable, Sequence

from savl.learning.examples import Example, Label

MAX_TAGGED_FRAMES = 4000
MAX_WATCHED_FRAMES = 2000

_SAID = (Label.YES, Label.NO, Label.LEFT_STANDING)


def rationed(frames: Sequence[Example], most: int) -> tuple[Example, ...]:
    """In order, the latest frames of each kind, so that a rare category keeps all of its own."""
    if len(frames) <= most:
        return tuple(frames)
    later: Counter[Hashable] = Counter()
    ages = {}
    for index in reversed(range(len(frames))):
        kind = frozenset(said for said in frames[index].labels.items() if said[1] in _SAID)
        ages[index] = later[kind]
        later[kind] += 1
    return tuple(frames[index] for index in sorted(sorted(ages, key=ages.__getitem__)[:most]))
