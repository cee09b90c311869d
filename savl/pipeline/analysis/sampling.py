"""From a source's frames to chunks of cuts and described samples."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from math import ceil

import numpy as np

from savl.arrays import Floats
from savl.features.siglip.batched import completed, describe_soon
from savl.media.cuts import mark_cuts
from savl.media.file import FileSource
from savl.media.frame import Frame, Thumbnail
from savl.media.glancing import glance
from savl.media.skimming import RUN_UP_FRAMES, frames_spanned, skim
from savl.media.source import MediaInfo, Source
from savl.project.features import CHUNK_SECONDS, KEY_FRAMES, Chunk, OpenChunk
from savl.recognisers import Recogniser

type Finished = tuple[Chunk, Floats]
"""A chunk and the vectors of its samples."""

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
    """Describes frames in turn. One that has hardly changed anywhere reuses the last features.

    Unless it is `urgent`, a frame queues for a GPU's batches and nobody waits for it meanwhile.
    """

    def __init__(self, recogniser: Recogniser, *, urgent: bool) -> None:
        self._urgent = urgent
        self._extractor = recogniser.extractor
        self._reuse_below = recogniser.preset.reuse_below
        self._last: tuple[Thumbnail, Future[Floats]] | None = None
        self._size = (0, 0)

    def describe(self, frame: Frame) -> Future[Floats]:
        thumbnail = frame.thumbnail()
        if frame.size != self._size:  # Which a thumbnail does not show.
            self._last, self._size = None, frame.size
        if self._last is None or _greatest_change(self._last[0], thumbnail) >= self._reuse_below:
            self._last = thumbnail, self._describe_afresh(frame)
        return self._last[1]

    def _describe_afresh(self, frame: Frame) -> Future[Floats]:
        picture = partial(frame.picture, self._extractor.longest_side)
        if self._urgent:
            return completed(self._extractor.describe(picture()))
        return describe_soon(self._extractor, picture)


def _greatest_change(before: Thumbnail, after: Thumbnail) -> float:
    """That of the block that changed most, so that a small arrival is not averaged out."""
    planes, height, width = before.shape
    change = np.abs(after.astype(np.int16) - before)
    blocks = change.reshape(planes, height // _BLOCK, _BLOCK, width // _BLOCK, _BLOCK)
    return float(blocks.mean(axis=(2, 4)).max())


@dataclass
class _Draft:
    """A chunk as far as it has been read. A GPU may still be describing its samples."""

    number: int
    every: int
    read_until: Fraction
    cuts: list[Fraction] = field(default_factory=list)
    samples: dict[Fraction, Future[Floats]] = field(default_factory=dict)
    is_read: bool = False

    def is_described(self) -> bool:
        return all(vector.done() for vector in self.samples.values())

    def so_far(self) -> OpenChunk:
        until = min(self.read_until, Fraction((self.number + 1) * CHUNK_SECONDS))
        vectors = np.array([vector.result() for vector in self.samples.values()], np.float32)
        times = tuple(self.samples)
        return OpenChunk(self.number, self.every, until, tuple(self.cuts), times, vectors)

    def finished(self) -> Finished:
        done = self.so_far()
        return Chunk(done.number, done.every, done.read_until, done.cuts, done.times), done.vectors

    def following(self) -> _Draft:
        return _Draft(self.number + 1, self.every, self.read_until)

    def and_the_rest(self, info: MediaInfo) -> Iterator[_Draft]:
        """Chunks that a damaged file promised but lacks are stored empty, to count as done."""
        draft = self
        yield replace(draft, is_read=True)
        while (draft := draft.following()).number < chunk_count(info):
            yield replace(draft, is_read=True)


def analyse(
    source: Source, recogniser: Recogniser, every: int, first: int = 0
) -> Iterator[Finished | None]:
    """Yield each chunk from number `first` on, and None often enough for callers to stop.

    Decoding goes on while a GPU describes the samples, into later chunks if need be.
    `every` may be `KEY_FRAMES`. A source that cannot be read so is sampled as the preset says.
    """
    if every == KEY_FRAMES and isinstance(source, FileSource) and source.times_every_packet:
        drafts = _quick_drafts(source, recogniser, first)
    else:
        every = recogniser.preset.every if every == KEY_FRAMES else every
        drafts = _drafts(source, recogniser, every, first, keep_up=False)
    read: deque[_Draft] = deque()
    for draft in drafts:
        if draft.is_read:
            read.append(draft)
        else:
            yield None
        while read and read[0].is_described():
            yield read.popleft().finished()
    yield from (draft.finished() for draft in read)


def analyse_live(
    source: Source, recogniser: Recogniser, every: int, first: int
) -> Iterator[Finished | OpenChunk]:
    """Yield each chunk from number `first` on, and an open one as soon as each sample is taken.

    A sample that the source has left behind is put off, unless it is the first of its shot.
    """
    for draft in _drafts(source, recogniser, every, first, keep_up=True):
        yield draft.finished() if draft.is_read else draft.so_far()


def _drafts(
    source: Source, recogniser: Recogniser, every: int, first: int, *, keep_up: bool
) -> Iterator[_Draft]:
    """Yield the chunk in hand after each of its samples, and once more when it has been read.

    The count to `every` restarts with each chunk, so a scan in pieces equals a scan in one go.
    """
    draft, countdown, due = _Draft(first, every, Fraction(0)), 0, Fraction(0)
    describer = Describer(recogniser, urgent=keep_up)

    def can_wait(frame: Frame) -> bool:
        return keep_up and frame.time < due and source.is_behind(frame)

    rate, skims = source.info.rate, every >= _SPARSE_ENOUGH_TO_SKIM
    start = max(first * CHUNK_SECONDS - RUN_UP_FRAMES / rate, Fraction(0))
    for frame, is_cut in skim(source, start) if skims else mark_cuts(source.frames(start)):
        follows_gap, draft.read_until = frame.time > draft.read_until, frame.end
        if chunk_at(frame.time) < first:
            continue
        while draft.number < chunk_at(frame.time):
            yield replace(draft, is_read=True)
            draft, countdown = draft.following(), 0
            describer = Describer(recogniser, urgent=keep_up)
        if is_cut:
            draft.cuts.append(frame.time)
            countdown, due = min(_FRAMES_AFTER_A_CUT, every - 1), frame.time
        if follows_gap or (countdown <= 0 and not can_wait(frame)):
            draft.samples[frame.time] = describer.describe(frame)
            countdown, due = every, frame.time + _LONGEST_UNSAMPLED
            yield draft
        countdown -= frames_spanned(frame, rate)
    yield from draft.and_the_rest(source.info)


def _quick_drafts(source: FileSource, recogniser: Recogniser, first: int) -> Iterator[_Draft]:
    """As `_drafts`, with key frames for samples."""
    draft, describer = _Draft(first, KEY_FRAMES, Fraction(0)), Describer(recogniser, urgent=False)
    for frame, cut in glance(source, Fraction(first * CHUNK_SECONDS)):
        draft.read_until = frame.end
        while draft.number <= chunk_at(frame.time):
            if cut is not None and chunk_at(cut) == draft.number:
                draft.cuts.append(cut)
            if draft.number == chunk_at(frame.time):
                draft.samples[frame.time] = describer.describe(frame)
                yield draft
                break
            yield replace(draft, is_read=True)
            draft, describer = draft.following(), Describer(recogniser, urgent=False)
    yield from draft.and_the_rest(source.info)
