"""From a source's frames to chunks of cuts and described samples."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil

import numpy as np

from savl.arrays import Floats
from savl.media.cuts import mark_cuts
from savl.media.frame import Frame, Thumbnail
from savl.media.skimming import RUN_UP_FRAMES, frames_spanned, skim
from savl.media.source import MediaInfo, Source
from savl.project.features import CHUNK_SECONDS, Chunk, OpenChunk
from savl.recognisers import Recogniser

_BLOCK = 4
_SPARSE_ENOUGH_TO_SKIM = 8
"""A sample that falls on a skipped frame moves to the next, which a dense scan would notice."""
_FRAMES_AFTER_A_CUT = 2
"""A shot's very first frames are often blended with the last shot's, or starved of bits."""
_LONGEST_UNSAMPLED = 3
"""However far behind analysis is, it describes a frame after this many seconds of footage."""


def chunk_at(time: Fraction) -> int:
    return max(time // CHUNK_SECONDS, 0)


def chunk_count(info: MediaInfo) -> int:
    return max(ceil(info.duration / CHUNK_SECONDS), 1)


class Describer:
    """Describes frames in turn. One that has hardly changed anywhere reuses the last features."""

    def __init__(self, recogniser: Recogniser) -> None:
        self._extractor = recogniser.extractor
        self._reuse_below = recogniser.preset.reuse_below
        self._last: tuple[Thumbnail, Floats] | None = None

    def describe(self, frame: Frame) -> Floats:
        thumbnail = frame.thumbnail()
        if self._last is None or _greatest_change(self._last[0], thumbnail) >= self._reuse_below:
            picture = frame.picture(self._extractor.longest_side)
            self._last = thumbnail, self._extractor.describe(picture)
        return self._last[1]


def _greatest_change(before: Thumbnail, after: Thumbnail) -> float:
    """That of the block that changed most, so that a small arrival is not averaged out."""
    planes, height, width = before.shape
    change = np.abs(after.astype(np.int16) - before)
    blocks = change.reshape(planes, height // _BLOCK, _BLOCK, width // _BLOCK, _BLOCK)
    return float(blocks.mean(axis=(2, 4)).max())


def analyse(
    source: Source, recogniser: Recogniser, every: int, first: int = 0, *, keep_up: bool = False
) -> Iterator[tuple[Chunk, Floats] | OpenChunk]:
    """Yield each chunk from number `first` on with its vectors, and an open one at each sample.

    The count to `every` restarts with each chunk, so a scan in pieces equals a scan in one go.
    To `keep_up`, a sample that a live source has left behind is put off: the newest frame wins.
    """
    number, countdown, read_until = first, 0, Fraction(0)
    due, describer = Fraction(0), Describer(recogniser)
    cuts: list[Fraction] = []
    samples: dict[Fraction, Floats] = {}

    def so_far() -> OpenChunk:
        until = min(read_until, Fraction((number + 1) * CHUNK_SECONDS))
        vectors = np.array(list(samples.values()), np.float32)
        return OpenChunk(number, every, until, tuple(cuts), tuple(samples), vectors)

    def finish() -> tuple[Chunk, Floats]:
        done = so_far()
        cuts.clear()
        samples.clear()
        return Chunk(number, every, done.read_until, done.cuts, done.times), done.vectors

    def can_wait(frame: Frame) -> bool:
        return keep_up and frame.time < due and source.is_behind(frame)

    rate, skims = source.info.rate, every >= _SPARSE_ENOUGH_TO_SKIM
    start = max(first * CHUNK_SECONDS - RUN_UP_FRAMES / rate, Fraction(0))
    for frame, is_cut in skim(source, start) if skims else mark_cuts(source.frames(start)):
        follows_gap, read_until = frame.time > read_until, frame.end
        if chunk_at(frame.time) < first:
            continue
        while number < chunk_at(frame.time):
            yield finish()
            number, countdown, describer = number + 1, 0, Describer(recogniser)
        if is_cut:
            cuts.append(frame.time)
            countdown = min(_FRAMES_AFTER_A_CUT, every - 1)
        if follows_gap or (countdown <= 0 and not can_wait(frame)):
            samples[frame.time] = describer.describe(frame)
            countdown, due = every, frame.time + _LONGEST_UNSAMPLED
            yield so_far()
        countdown -= frames_spanned(frame, rate)
    yield finish()
    # Chunks that a damaged file promised but lacks are stored empty, so that they count as done.
    while (number := number + 1) < chunk_count(source.info):
        yield finish()
