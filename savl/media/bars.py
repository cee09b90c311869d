"""The picture inside letterbox and pillarbox bars, which may be in only one of two thumbnails.

Bars that both have would match perfectly, and their edges would pass for detail. Bars that only
one has would pass for a new scene.
"""

from collections.abc import Iterator
from typing import NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from savl.arrays import Flags
from savl.media.contrast import exposure, gain_for
from savl.media.difference import BLOCK_HEIGHT, BLOCK_WIDTH
from savl.media.frame import THUMBNAIL_HEIGHT, THUMBNAIL_WIDTH, Thumbnail

_BAR_NOISE = 4
"""A bar is within this many levels of the darkest line, which in log footage is grey."""
_MOST_LIT_IN_A_BAR = 0.3
"""The share of a line that a logo or a subtitle may take."""
_THICKEST_BAR = 0.38
"""A portrait picture in a landscape frame has bars of a little over a third."""


class _Bars(NamedTuple):
    """The thickness of each of two opposite bars."""

    rows: int
    columns: int


def without_bars(one: Thumbnail, other: Thumbnail) -> Iterator[tuple[Thumbnail, Thumbnail]]:
    """Each way in which the two might be the same picture, as parts of equal size."""
    lit = _lit(one), _lit(other)
    ones, others = (_Bars(_thickness(each), _thickness(each.T)) for each in lit)
    shared = _Bars(*map(min, ones, others, strict=True))
    yield _around(_inside(lit[0] | lit[1], shared), _inside(one, shared), _inside(other, shared))
    if ones == others:
        return
    # The bars cover the picture's edges.
    both = _Bars(*map(max, ones, others, strict=True))
    yield _inside(one, both), _inside(other, both)
    # The picture is squeezed between them.
    one, other = _inside(one, _or_an_edge(ones, both)), _inside(other, _or_an_edge(others, both))
    yield _resized(one, both), _resized(other, both)
    # The picture has shrunk in proportion, so that more of it shows along the bars.
    yield _resized(_as_cropped(one, other), both), _resized(_as_cropped(other, one), both)


def _lit(thumbnail: Thumbnail) -> Flags:
    brightness = thumbnail[0]
    darkest = np.partition(brightness, THUMBNAIL_HEIGHT, axis=None)[THUMBNAIL_HEIGHT]
    return cast(
        Flags,
        brightness > int(darkest) + round(_BAR_NOISE / gain_for(exposure(thumbnail).contrast)),
    )


def _thickness(lit: Flags) -> int:
    """Of the bars at the top and the bottom, with the line in which each meets the picture."""
    is_picture = lit.mean(axis=1) > _MOST_LIT_IN_A_BAR
    lines = int((is_picture | is_picture[::-1]).argmax())
    return lines + 1 if 0 < lines <= _THICKEST_BAR * len(lit) else 0


def _or_an_edge(own: _Bars, both: _Bars) -> _Bars:
    """A picture loses a line beside each bar, so one that has none must lose the same."""
    return _Bars(own.rows or min(both.rows, 1), own.columns or min(both.columns, 1))


def _around(lit: Flags, one: Thumbnail, other: Thumbnail) -> tuple[Thumbnail, Thumbnail]:
    """The part that is not black in both, such as a title's."""
    left, top, width, height = cv2.boundingRect(lit.astype(np.uint8))
    if width < BLOCK_WIDTH or height < BLOCK_HEIGHT:
        return one, other
    window = np.s_[:, top : top + height, left : left + width]
    return one[window], other[window]


def _inside[T: np.generic](picture: NDArray[T], bars: _Bars) -> NDArray[T]:
    height, width = picture.shape[-2:]
    return picture[..., bars.rows : height - bars.rows, bars.columns : width - bars.columns]


def _as_cropped(picture: Thumbnail, other: Thumbnail) -> Thumbnail:
    """The middle of a picture, in the other's proportions."""
    (_, height, width), (_, other_height, other_width) = picture.shape, other.shape
    scale = min(height / other_height, width / other_width)
    spare = height - scale * other_height, width - scale * other_width
    return _inside(picture, _Bars(*(round(pixels / 2) for pixels in spare)))


def _resized(picture: Thumbnail, bars: _Bars) -> Thumbnail:
    """To the size that is left between some bars."""
    size = THUMBNAIL_WIDTH - 2 * bars.columns, THUMBNAIL_HEIGHT - 2 * bars.rows
    return np.array([cv2.resize(plane, size, interpolation=cv2.INTER_AREA) for plane in picture])
