"""The rhythm in which a live source's pictures arrive, which tells a pause from a lost signal."""

LEAST_SLACK_SECONDS = 0.5
_LONGEST_BURST_SECONDS = 12.0
_BURST_FORGOTTEN_PER_SECOND = 0.05
_NOTICEABLE_SILENCE_SECONDS = 1.5
_SECONDS_TO_RECOVER = 1.0
"""A connection that times out gives up its last few pictures, which are no sign of life."""
_MOST_FLOW_PER_PAUSE = 2


class Cadence:
    """Times are in seconds, by any clock that does not go back.

    Some senders, such as HLS, are silent for seconds and then send those seconds at once. A pause
    is put down to that only as far as the footage after it makes up for it, and only if it did not
    follow a long steady flow.
    """

    def __init__(self, now: float) -> None:
        self.heard = self._flowing_since = now
        self._burst = 0.0
        self._pause = self._made_up = 0.0
        """The last pause that may be part of the rhythm, and the footage that has come since."""
        self._until_recovered = 0.0

    @property
    def slack(self) -> float:
        """How many seconds behind the edge is still live."""
        return LEAST_SLACK_SECONDS + self._burst

    def is_lost(self, now: float) -> bool:
        return self._until_recovered > 0 or self._is_silent(now)

    def restart(self, now: float) -> None:
        """Begin again after a gap, which is not a burst."""
        self._end_silence(now)
        self._flowing_since, self._pause = now, 0.0

    def hear(self, now: float, footage: float) -> None:
        """Note a picture that lengthens the footage by so many seconds."""
        pause = now - self.heard
        if pause > LEAST_SLACK_SECONDS:
            is_rhythm = self.heard - self._flowing_since < _MOST_FLOW_PER_PAUSE * pause
            self._pause, self._made_up = pause if is_rhythm else 0.0, 0.0
            self._flowing_since = now
        self._end_silence(now)
        self._made_up += footage
        self._until_recovered -= footage
        faded = self._burst - _BURST_FORGOTTEN_PER_SECOND * pause
        self._burst = min(max(min(self._pause, self._made_up), faded), _LONGEST_BURST_SECONDS)

    def _end_silence(self, now: float) -> None:
        if self._is_silent(now):
            self._until_recovered = _SECONDS_TO_RECOVER
        self.heard = now

    def _is_silent(self, now: float) -> bool:
        return now - self.heard > self.slack + _NOTICEABLE_SILENCE_SECONDS
