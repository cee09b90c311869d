"""A source in reverse. Codecs decode only forwards, so it is read in short runs, last run first."""

from collections import deque
from collections.abc import Iterator
from fractions import Fraction

from savl.media.frame import Frame
from savl.media.source import Source

_FRAMES_HELD = 25
"""More would spare decoding from a key frame so often, but each may take tens of megabytes."""


def backwards(source: Source, start: Fraction, stride: int = 1) -> Iterator[Frame]:
    """Yield the frame on screen at `start`, and then about one in `stride` back to the first."""
    if (earliest := next(source.frames(start), None)) is None:
        return
    yield earliest
    reach = usual_reach = (_FRAMES_HELD - 1) * stride / source.info.rate
    while earliest.time > 0:
        run_start = max(earliest.time - reach, Fraction(0))
        if run := _run(source, run_start, earliest.time, stride):
            earliest, reach = run[0], usual_reach
            yield from reversed(run)
        elif run_start > 0:
            reach *= 2  # To cross a gap.
        else:
            return


def _run(source: Source, start: Fraction, end: Fraction, stride: int) -> deque[Frame]:
    run: deque[Frame] = deque(maxlen=_FRAMES_HELD)
    for index, frame in enumerate(source.frames(start)):
        if frame.time < end and index % stride == 0:
            run.append(frame)
        if frame.end >= end:
            break
    return run
