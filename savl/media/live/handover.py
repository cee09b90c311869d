"""What arrives between a key frame that is to begin a take and the first picture shown after it.

In an open GOP, the pictures that come just after a key frame are shown before it, and refer both
to it and to the GOP before. Only the earlier take can decode them, and only if it has the key frame
too, which it then holds without showing.
"""

from dataclasses import dataclass, field
from fractions import Fraction

from savl.media.live.arrival import Arrival
from savl.media.live.coded import Coded, Coding
from savl.media.live.restamper import LONGEST_LEAD

_SECOND_FIELD = Fraction(3, 4)
"""What is shown within this share of a frame after a key frame is the rest of that frame."""


@dataclass
class Handover:
    key: Coded
    coding: Coding
    heard: float
    following: list[Coded] = field(default_factory=list)
    sounds: list[Arrival] = field(default_factory=list)

    def includes(self, picture: Coded) -> bool:
        delay, coding = self._delay(picture), self.coding
        if picture.coding or delay is None:
            return False
        return -LONGEST_LEAD < delay < _SECOND_FIELD / coding.rate

    def owed_to(self, earlier: Coding) -> list[Coded]:
        """The pictures that the take before needs. It has no use for those it cannot decode."""
        is_open = any((self._delay(picture) or 0) < 0 for picture in self.following)
        return [self.key, *self.following] if is_open and self.coding.continues(earlier) else []

    def _delay(self, picture: Coded) -> Fraction | None:
        if picture.pts is None or self.key.pts is None:
            return None
        return (picture.pts - self.key.pts) * self.coding.tick
