"""Several tracks' decoded frames, resampled and laid side by side. Times here are in samples."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from av import AudioFrame, AudioResampler

from savl.arrays import Floats
from savl.media.sound_tracks import SAMPLE_RATE, SoundTrack, speakers_of

_STAMP_ERROR = SAMPLE_RATE // 50
"""Timestamps are rounded, so sound that begins this near the end of the last is continuous."""
_CLOCK_RESET = SAMPLE_RATE
"""A track that goes back further than this has a new clock, and is not just overlapping."""
_FILE_PATIENCE, _LIVE_PATIENCE = 5 * SAMPLE_RATE, SAMPLE_RATE
"""How far the other tracks may run ahead of one before it is taken to be silent."""


class Block(NamedTuple):
    start: int
    samples: Floats
    tracks: tuple[SoundTrack, ...]


class TrackAligner:
    """Holds each track's frames until the others have come as far.

    Args:
        size: The most samples in a block.
        live: Whether to stop waiting for a track that has stopped coming, until it comes again.
    """

    def __init__(self, tracks: Sequence[SoundTrack], size: int, *, live: bool) -> None:
        self._queues = [_TrackQueue(track) for track in tracks]
        self._size = size
        self._live = live
        self._position = -math.inf

    def add(self, index: int, frame: AudioFrame) -> Iterator[Block]:
        """Take a frame of one track, and yield the blocks that it completes."""
        queue = self._queues[index]
        before = queue.end
        queue.add(frame)
        if queue.end < before - _CLOCK_RESET:
            self._position = -math.inf
        patience = _LIVE_PATIENCE if self._live else _FILE_PATIENCE
        overdue = max(each.end for each in self._queues) - patience
        slowest = min(each.end for each in self._queues if each.is_awaited)
        return self._blocks(max(slowest, overdue))

    def finish(self) -> Iterator[Block]:
        for queue in self._queues:
            queue.flush()
        return self._blocks(math.inf)

    def _blocks(self, ready: float) -> Iterator[Block]:
        while firsts := [first for q in self._queues if (first := q.first_after(self._position))]:
            start = int(max(self._position, min(first.start for first in firsts)))
            if start + self._size > ready:
                return
            yield self._block(start)

    def _block(self, start: int) -> Block:
        """It stops short where all the sound does, or where a track's channels change."""
        runs = [queue.run(start, start + self._size) for queue in self._queues]
        last = max(piece.end for run, _ in runs for piece in run)
        self._position = end = min(last, *(limit for _, limit in runs))
        rows = []
        for queue, (run, _) in zip(self._queues, runs, strict=True):
            rows.append(_laid_out(run, queue.track.channels, start, end))
            if self._live and queue.end < start:
                queue.is_awaited = False
        return Block(start, np.concatenate(rows), tuple(queue.track for queue in self._queues))


class _Piece(NamedTuple):
    start: int
    end: int
    samples: Floats
    speakers: tuple[str, ...]


class _TrackQueue:
    """One track's resampled sound that is not yet in a block."""

    def __init__(self, track: SoundTrack) -> None:
        self.track = track
        self.end = -math.inf
        self.is_awaited = track.channels > 0
        self._pieces: deque[_Piece] = deque()
        self._format: object = None
        self._resampler: AudioResampler | None = None
        self._speakers = track.speakers

    def add(self, frame: AudioFrame) -> None:
        self.is_awaited = True
        if self._resampler is None or sound_format(frame) != self._format:
            self.flush()
            # The layout stays as it is, since FFmpeg would mix by a guess at any that is missing.
            self._resampler = AudioResampler("flt", rate=SAMPLE_RATE)
            self._format, self._speakers = sound_format(frame), speakers_of(frame.layout)
        for resampled in self._resampler.resample(frame):
            self._append(resampled)

    def flush(self) -> None:
        for resampled in self._resampler.resample(None) if self._resampler else ():
            self._append(resampled)

    def first_after(self, position: float) -> _Piece | None:
        """The first piece that lasts beyond `position`. Earlier ones are discarded."""
        while self._pieces and self._pieces[0].end <= position:
            self._pieces.popleft()
        return self._pieces[0] if self._pieces else None

    def run(self, start: int, end: int) -> tuple[list[_Piece], int]:
        """The pieces up to `end` or a change of channels, and which of those times came first."""
        run: list[_Piece] = []
        for piece in self._pieces:
            if piece.start >= end:
                break
            if piece.speakers != self.track.speakers:
                if piece.start > start and run:
                    return run, piece.start
                run, self.track = [], replace(self.track, speakers=piece.speakers)
            run.append(piece)
        return run, end

    def _append(self, frame: AudioFrame) -> None:
        start = max(self.end, 0) if frame.time is None else round(frame.time * SAMPLE_RATE)
        start = int(self.end if abs(start - self.end) < _STAMP_ERROR else start)
        while self._pieces and self._pieces[-1].start >= start:
            self._pieces.pop()  # Damage gave it a time in the future.
        samples = np.asarray(frame.to_ndarray(), np.float32).reshape(frame.samples, -1).T
        if not np.isfinite(samples).all():  # One such sample would spoil the whole mix after it.
            samples = np.nan_to_num(samples, posinf=0, neginf=0)
        self._pieces.append(_Piece(start, start + frame.samples, samples, self._speakers))
        self.end = start + frame.samples


def sound_format(frame: AudioFrame) -> tuple[str, str, int]:
    """A broadcast may change this between programmes, and a resampler cannot."""
    return frame.format.name, frame.layout.name, frame.sample_rate


def _laid_out(pieces: Sequence[_Piece], channels: int, start: int, end: int) -> Floats:
    rows = np.zeros((channels, end - start), np.float32)
    for piece in pieces:
        first, last = max(piece.start, start), min(piece.end, end)
        if first < last:
            wanted = piece.samples[:, first - piece.start : last - piece.start]
            rows[:, first - start : last - start] = wanted
    return rows
