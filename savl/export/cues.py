"""What the subtitle formats share: entries as text from one millisecond up to another."""

from collections.abc import Iterator
from fractions import Fraction

from savl.export.reels import Reel
from savl.export.text import caption, one_line

type Cue = tuple[int, int, str]

_MS_IN_A_SECOND = 1000
_MS_IN_A_MINUTE = 60 * _MS_IN_A_SECOND
_PADDED = [f"{number:02}" for number in range(60)]
_MILLISECONDS = [f"{number:03}" for number in range(_MS_IN_A_SECOND)]


def cues(reel: Reel) -> Iterator[Cue]:
    """In order, and in a player's time: nominal frames would drift if the file's rate varies."""
    delay = reel.info.picture_delay
    offset, is_offset = delay - reel.start, delay != reel.start
    latest = first = _milliseconds(delay)
    length = _milliseconds(delay + reel.duration)
    last_frame = max(first, _milliseconds(delay + reel.duration - 1 / reel.info.rate))
    for entry in reel.markers.entries:
        start = _milliseconds(entry.start + offset if is_offset else entry.start)
        end = _milliseconds(entry.end + offset if is_offset else entry.end)
        if not first <= start < end <= length:
            start = max(start if start < length else last_frame, latest)
            end = max(min(end, length), start + 1)
        latest = start
        yield start, end, one_line(caption(entry)).strip()


def stamp(milliseconds: int, point: str) -> str:
    """
    >>> stamp(3_723_004, ",")
    '01:02:03,004'
    """
    minutes, rest = divmod(milliseconds, _MS_IN_A_MINUTE)
    return (
        f"{str(minutes // 60).zfill(2)}:{_PADDED[minutes % 60]}:{_PADDED[rest // _MS_IN_A_SECOND]}"
        f"{point}{_MILLISECONDS[rest % _MS_IN_A_SECOND]}"
    )


def _milliseconds(time: Fraction) -> int:
    """Rounded down, so that a cue is showing on its first frame and gone on the one after it."""
    numerator, denominator = time.as_integer_ratio()
    return numerator * _MS_IN_A_SECOND // denominator
