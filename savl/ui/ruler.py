"""Where the timeline's ruler is marked, and with which timecodes."""

from savl.media.timecode import Clock
from savl.pipeline.spans import Span

_STEP_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400)


def ticks(clock: Clock, span: Span, most: int) -> list[tuple[float, str]]:
    """Seconds and labels at round timecodes, from the last one at or before the span.

    >>> from fractions import Fraction
    >>> ticks(Clock(Fraction(25), "09:59:58:00"), Span(Fraction(0), Fraction(10)), most=2)
    [(-3.0, '09:59:55:00'), (2.0, '10:00:00:00'), (7.0, '10:00:05:00')]
    """
    clock, length = clock.for_editors, span.end - span.start
    step = clock.base * next((s for s in _STEP_SECONDS if s * most >= length), int(length))
    first = clock.frame(span.start)
    first -= (clock.start_frame + first) % step
    times = (frame / clock.rate for frame in range(first, clock.frame(span.end), step))
    return [(float(time), clock.timecode(time)) for time in times]
