"""From a sender's timestamps, which may jump, wrap or be missing, to those of one take."""

from dataclasses import replace
from fractions import Fraction

from savl.media.live.coded import Coded, Coding

LONGEST_HOLE = Fraction(1)
"""Up to this, lost frames are covered by the one before them. Any longer is a gap."""

_MPEG_WRAP = 2**33
_LONGEST_LEAD = Fraction(5)
"""No picture is decoded this long before it is shown."""
_DEEPEST_REORDERING = 4


class Restamper:
    """Counts from a key frame, which is shown at zero, and never goes back."""

    def __init__(self, key: Coded, coding: Coding, heard: float) -> None:
        self._tick, self._period = coding.tick, coding.period
        self._heard = heard
        self._origin = key.pts or 0
        self._dts: int | None = None

    def time(self, sent: Fraction) -> Fraction:
        """The time in the take of a moment by the sender's clock."""
        return sent - self._origin * self._tick

    def follows(self, coded: Coded, heard: float) -> bool:
        """Whether a picture continues the take. It does if only the sender's clock has jumped."""
        missed = heard - self._heard - (self._dts or 0) * self._tick
        return not self._jumps(coded) or missed <= LONGEST_HOLE

    def restamp(self, coded: Coded) -> Coded:
        if self._dts is None:
            # Senders that give no decoding times need room left for the pictures to be reordered.
            unsaid = coded.dts is None
            pts, dts = 0, -(_DEEPEST_REORDERING * self._period if unsaid else self._lead(coded))
        elif (sent := _order(coded)) is None:
            pts = dts = self._dts + self._period
        else:
            if self._jumps(coded):
                self._origin = sent - (self._dts + self._period)
            pts = sent - self._origin + self._lead(coded)
            dts = self._dts + 1 if coded.dts is None else max(sent - self._origin, self._dts + 1)
        self._dts = dts
        return replace(coded, pts=max(pts, dts), dts=dts)

    def _jumps(self, coded: Coded) -> bool:
        if self._dts is None or (sent := _order(coded)) is None:
            return False
        step = abs(sent - self._origin - self._dts) - self._period
        return step * self._tick > LONGEST_HOLE

    def _lead(self, coded: Coded) -> int:
        """How long a picture waits to be shown, even if the clock wraps meanwhile."""
        if coded.pts is None or coded.dts is None:
            return 0
        lead = (coded.pts - coded.dts) % _MPEG_WRAP
        return lead if lead * self._tick <= _LONGEST_LEAD else 0


def _order(coded: Coded) -> int | None:
    return coded.pts if coded.dts is None else coded.dts
