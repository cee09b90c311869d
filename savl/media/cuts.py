"""Finding hard cuts.

A frame begins a new shot if it passes two tests. Its change from the frame before must be
*sudden*, which fades, dissolves and sustained movement are not. And the scene must be *new* and
stay so, which it does not after a flash, a jolt, a change of lighting or the coming of bars.
"""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, product, repeat
from statistics import median

from savl.media.contrast import enhanced, exposure
from savl.media.difference import difference
from savl.media.frame import Frame, Thumbnail
from savl.media.scenes import is_another_scene, likeness

NEIGHBOURS = 4
"""Wide enough to see the next and the last new drawing of animation on fours."""
_LONGEST_FLASH = 7
"""The blank frames that may come in the midst of a shot."""

CONTEXT_FRAMES = _LONGEST_FLASH + 2
"""The verdict on a frame depends only on the frames this near to it."""

_LEAST_CHANGE = 0.4  # In levels out of 255.
_PROMINENCE = 2.5
_BLANK = 0.2
"""A frame with less than this share of the greatest contrast nearby shows no scene."""
_LIGHTING = 0.7
"""A step is one of lighting if the mean brightness moves by this share of its change."""
_RETURNED = 0.25
"""Light has returned once it is within this share of such a step."""


@dataclass(frozen=True, slots=True)
class _Glimpse:
    """What is remembered of a frame. Its change and brightening are from the frame before."""

    number: int
    thumbnail: Thumbnail
    brightness: float
    contrast: float
    change: float
    brightening: float

    @property
    def is_relit(self) -> bool:
        return abs(self.brightening) > _LIGHTING * self.change


def mark_cuts(frames: Iterable[Frame]) -> Iterator[tuple[Frame, bool]]:
    """Yield each frame with whether it begins a new shot, which the first never does.

    It reads, and holds, `NEIGHBOURS` frames beyond the one that it yields, and at a sudden change
    a few more. Frames on either side of a gap in the signal are not compared.
    """
    gaps, last_end = 0, None

    def gaps_before(frame: Frame) -> int:
        nonlocal gaps, last_end
        gaps, last_end = gaps + (last_end is not None and frame.time > last_end), frame.end
        return gaps

    for _, unbroken in groupby(frames, gaps_before):
        yield from _mark_unbroken(unbroken)


def _mark_unbroken(frames: Iterable[Frame]) -> Iterator[tuple[Frame, bool]]:
    arriving = _glimpses(frames)
    past: list[_Glimpse] = []
    waiting: deque[tuple[Frame, _Glimpse]] = deque()

    def coming(count: int) -> list[_Glimpse]:
        """The present frame's glimpse and up to `count` more."""
        waiting.extend(islice(arriving, max(count + 1 - len(waiting), 0)))
        return [glimpse for _, glimpse in islice(waiting, count + 1)]

    while near := coming(NEIGHBOURS):
        present, *future = near
        is_cut = _is_sudden(past[:NEIGHBOURS], present, future) and _is_new(
            past, coming(_LONGEST_FLASH)
        )
        yield waiting.popleft()[0], is_cut
        past = [present, *past[:_LONGEST_FLASH]]


def _glimpses(frames: Iterable[Frame]) -> Iterator[tuple[Frame, _Glimpse]]:
    last = None
    for number, frame in enumerate(frames):
        thumbnail = frame.thumbnail()
        brightness, contrast = exposure(thumbnail)
        change = brightening = 0.0
        if last:
            before, after, gain = enhanced(last.thumbnail, thumbnail)
            change = difference(before, after) / gain
            brightening = brightness - last.brightness
        last = _Glimpse(number, thumbnail, brightness, contrast, change, brightening)
        yield frame, last


def _is_sudden(past: Sequence[_Glimpse], present: _Glimpse, future: Sequence[_Glimpse]) -> bool:
    """Each side is in order of nearness."""
    if present.change < _LEAST_CHANGE:
        return False
    before, after = _changes_without_flashes(past), _changes_without_flashes(future)
    # A cut that is blended over two frames counts once, at the greater of its two steps.
    if before[0] >= present.change or (after and after[0] > present.change):
        return False
    # The greatest change nearby may be another cut, so the usual change is the next greatest.
    *lesser, _ = sorted(before + after)
    return present.change > _PROMINENCE * max(lesser, default=0.0)


def _changes_without_flashes(side: Sequence[_Glimpse]) -> list[float]:
    """Lighting that goes both up and down is no fade, and must not hide a cut beside it."""
    steps = [glimpse.brightening for glimpse in side]
    rise, fall = sum(s for s in steps if s > 0), -sum(s for s in steps if s < 0)
    is_flash = min(rise, fall) > max(rise, fall) / 2
    return [0 if is_flash and glimpse.is_relit else glimpse.change for glimpse in side]


def _is_new(past: Sequence[_Glimpse], coming: Sequence[_Glimpse]) -> bool:
    """Each side is in order of nearness, and what is coming begins with the present."""
    least_contrast = _BLANK * max(glimpse.contrast for glimpse in (*past, *coming))

    def nearest(side: Sequence[_Glimpse], count: int) -> Sequence[_Glimpse]:
        return ([glimpse for glimpse in side if glimpse.contrast >= least_contrast] or side)[:count]

    old, new = nearest(past, NEIGHBOURS), nearest(coming, NEIGHBOURS + 1)
    if _is_flash_amid_movement(old, coming[0], new):
        return False
    return all(is_another_scene(one.thumbnail, other.thumbnail) for one, other in _pairs(old, new))


def _pairs(old: Sequence[_Glimpse], new: Sequence[_Glimpse]) -> Iterator[tuple[_Glimpse, _Glimpse]]:
    """Those that are worth comparing, of all that lie on opposite sides."""
    yield from zip(old, repeat(new[0]))
    yield from zip(repeat(old[0]), new[1:])
    # In the midst of a flash, the frames that are most alike are those on either side of it.
    alike = likeness([each.thumbnail for each in old], [each.thumbnail for each in new])
    back, forward = divmod(int(alike.argmax()), len(new))
    if back and forward:
        yield old[back], new[forward]


def _is_flash_amid_movement(
    old: Sequence[_Glimpse], present: _Glimpse, new: Sequence[_Glimpse]
) -> bool:
    """Whether the light returns, on a picture that has changed no faster than it was changing."""
    movement = [glimpse.change for glimpse in (*old, *new) if not glimpse.is_relit]
    if not (present.is_relit and movement):
        return False
    # Differences grow ever more slowly as frames get further apart.
    return any(
        difference(one.thumbnail, other.thumbnail)
        < _PROMINENCE * median(movement) * math.sqrt(other.number - one.number)
        for one, other in product(old, new)
        if abs(other.brightness - one.brightness) < _RETURNED * abs(present.brightening)
    )
