"""Finding hard cuts."""

from collections import deque
from collections.abc import Iterable, Iterator

import cv2

from savl.media.frame import Frame

CONTEXT_FRAMES = 8
"""The verdict on a frame depends only on frames this near to it."""

_LEAST_CHANGE = 8.0
_PROMINENCE = 2.5


def mark_cuts(frames: Iterable[Frame]) -> Iterator[tuple[Frame, bool]]:
    """Yield each frame with whether it begins a new shot. The first never does."""
    changes: deque[float] = deque([0.0], maxlen=2)
    previous = None
    for frame in frames:
        thumbnail = frame.thumbnail()
        change = 0.0
        if previous is not None:
            change = cv2.norm(previous[0], thumbnail[0], cv2.NORM_L1) / thumbnail[0].size
        yield frame, change > max(_LEAST_CHANGE, _PROMINENCE * max(changes))
        changes.append(change)
        previous = thumbnail
