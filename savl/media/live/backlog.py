"""When the footage that a growing file already holds was shot."""

import time
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Self

from savl.errors import SavlError
from savl.media.live import clock
from savl.media.survey import survey


@dataclass(frozen=True)
class Backlog:
    """It is taken to run unbroken up to the moment when the file was last written."""

    seconds: Fraction
    ended: float
    """By `clock.now`."""

    @classmethod
    def of(cls, path: Path) -> Self | None:
        """None if too little has been written to read."""
        try:
            seconds = survey(path).info.duration
            return cls(seconds, clock.now() - max(time.time() - path.stat().st_mtime, 0))
        except SavlError, OSError:
            return None

    def shot(self, moment: Fraction) -> float | None:
        """When a moment of the file was, by `clock.now`, or None if it is past the backlog."""
        return self.ended - float(self.seconds - moment) if moment < self.seconds else None
