"""From a sender's timestamps, which may jump, wrap or be missing, to those of one take."""

from dataclasses import replace
from fractions import Fraction

from savl.media.live.coded import Coded, Coding

LONGEST_HOLE = Fraction(1)
"""Up to this, lost frames are covered by the one before them. Any longer is a gap."""
LONGEST_SOUND_LAG = Fraction(2)
"""Sound may be sent this long after the pictures that it goes with."""
LONGEST_LEAD = Fraction(5)
"""No picture is decoded this long before it is shown."""

_MPEG_WRAP = 2**33
_DEEPEST_REORDERING = 4


class Restamper:
    """Counts from a key frame, which is shown at zero, and never goes back."""

    def __init__(self, key: Coded, coding: Coding, heard: float) -> None:
        self._tick, self._period = coding.tick, coding.period
        self._heard = heard
        self._origin = key.pts or 0
        self._dts: int | None = None
        self._end = 0
        self._last_jump = self._origin, 0
        """The origin before it, and when in the take it came."""

    def time(self, sent: Fraction) -> Fraction:
        """The time in the take of a moment by the sender's clock.

        Sound trails its pictures, so just after a jump it may still be by the clock before.
        """
        now, (earlier, jumped) = (self._dts or 0) * self._tick, self._last_jump
        time = sent - self._origin * self._tick
        if now - jumped * self._tick > LONGEST_SOUND_LAG:
            return time
        return min(time, sent - earlier * self._tick, key=lambda each: abs(each - now))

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
                self._last_jump = self._origin, self._dts
                # A key frame is shown after all before it, though its sender reorders fewer.
                due = self._end - self._lead(coded) if coded.coding else self._dts
                self._origin = sent - max(self._dts + self._period, due)
            pts = sent - self._origin + self._lead(coded)
            dts = self._dts + 1 if coded.dts is None else max(sent - self._origin, self._dts + 1)
        self._dts, self._end = dts, max(self._end, pts + self._period)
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
        return lead if lead * self._tick <= LONGEST_LEAD else 0


def _order(coded: Coded) -> int | None:
    return coded.pts if coded.dts is None else coded.dts
