"""The unit of a scan's work, which is the same on a thread here and on a worker elsewhere."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, pairwise
from math import ceil
from typing import Protocol, Self

import numpy as np

from savl.arrays import Floats
from savl.media.file import FileSource
from savl.media.seeking import can_seek
from savl.pipeline.analysis.digests import Digests, digests_under
from savl.pipeline.analysis.footage import analysed
from savl.pipeline.analysis.sampling import chunk_count
from savl.pipeline.archive.intake import Failure
from savl.project.features import Chunk
from savl.project.sources import Clip
from savl.recognisers import Recogniser

LONGEST_PIECE = 12
"""In chunks. Each piece decodes a run-up, and the last keeps the other cores waiting."""


@dataclass(frozen=True)
class Piece:
    clip: Clip
    numbers: range
    """Of its chunks."""
    every: int


@dataclass(frozen=True)
class Reading:
    """A chunk that is ready to store."""

    source: str
    chunk: Chunk
    vectors: Floats
    lost: frozenset[tuple[Fraction, Fraction]]
    """The damage that has been found in the piece so far."""
    digests: Digests


@dataclass(frozen=True)
class Job:
    """What is left to do of a clip."""

    clip: Clip
    runs: tuple[range, ...]
    every: int
    longest: int

    @classmethod
    def of(cls, clip: Clip, missing: Sequence[int], every: int) -> Self:
        runs = [list(run) for _, run in groupby(enumerate(missing), lambda at: at[1] - at[0])]
        is_long_file = len(missing) > LONGEST_PIECE and not (clip.tape or clip.album)
        longest = len(missing) if is_long_file and not can_seek(clip.path) else LONGEST_PIECE
        return cls(clip, tuple(range(run[0][1], run[-1][1] + 1) for run in runs), every, longest)

    def pieces(self) -> Iterator[Piece]:
        for run in self.runs:
            count = ceil(len(run) / self.longest)
            for start, stop in pairwise(len(run) * n // count for n in range(count + 1)):
                yield Piece(self.clip, run[start:stop], self.every)


class Crew(Protocol):
    """Whoever reads the pieces. It writes nothing to the project."""

    def read(self, pieces: Iterable[Piece], count: int) -> Generator[Reading | Failure]:
        """Yield in any order, with few pieces in hand at once. Closing it abandons the rest."""


def read_piece(
    piece: Piece, recogniser: Recogniser, threads: int
) -> Iterator[Reading | Failure | None]:
    """Yield None often enough for callers to stop. A failure ends the piece.

    Raises:
        SavlError: If the recogniser has failed, as it then would for every other file.
    """
    try:
        yield from _readings(piece, recogniser, threads)
    except Exception as error:
        recogniser.extractor.describe(np.zeros((64, 64, 3), np.uint8))
        yield Failure.of(piece.clip, error)


def _readings(piece: Piece, recogniser: Recogniser, threads: int) -> Iterator[Reading | None]:
    clip, numbers = piece.clip, piece.numbers
    with clip.open(threads=threads) as source:
        for finished in analysed(clip, source, recogniser, piece.every, numbers.start):
            if finished is None:
                yield None
                continue
            lost = frozenset(source.lost if isinstance(source, FileSource) else ())
            yield Reading(clip.id, *finished, lost, digests_under(clip, finished[0].number))
            # A file may run on past its stated duration, so the last piece never stops short.
            if finished[0].number + 1 == numbers.stop < chunk_count(clip.info):
                return
