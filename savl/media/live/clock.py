"""This computer's time. It goes on through sleep, and no setting of the date moves it."""

import ctypes
import sys
import time

_SHORTEST_SLEEP = 1.0

if sys.platform == "win32":
    _TICKS_IN_A_SECOND = 10**7

    def now() -> float:
        return time.monotonic()

    def _awake() -> float:
        ticks = ctypes.c_ulonglong()
        ctypes.windll.kernel32.QueryUnbiasedInterruptTime(ctypes.byref(ticks))
        return ticks.value / _TICKS_IN_A_SECOND

else:

    def now() -> float:
        if sys.platform == "linux":
            return time.clock_gettime(time.CLOCK_BOOTTIME)
        return time.clock_gettime(time.CLOCK_MONOTONIC_RAW)

    def _awake() -> float:
        return time.monotonic()


class SleepWatch:
    """Notices sleep, which a sender on this computer leaves out of its timestamps."""

    def __init__(self) -> None:
        self._asleep = now() - _awake()

    def has_slept(self) -> bool:
        """Whether the computer has, since this was last asked."""
        # A pause between the two readings can only make their difference too small.
        before, self._asleep = self._asleep, max(self._asleep, now() - _awake())
        return self._asleep - before > _SHORTEST_SLEEP
