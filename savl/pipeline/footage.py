"""What is known of one clip's cuts and samples, and the analysis that fills in the rest."""

import threading
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property

from savl.arrays import Floats
from savl.pipeline.sampling import analyse, chunk_at, chunk_count
from savl.pipeline.spans import Span
from savl.project.features import CHUNK_SECONDS, Chunk
from savl.project.project import Project
from savl.project.sources import Clip

_UNREAD_WORTH_MENTIONING = 1


class Survey:
    """An unchanging view of the chunks analysed so far."""

    def __init__(self, duration: Fraction, chunks: Mapping[int, Chunk]) -> None:
        self.chunks = dict(sorted(chunks.items()))
        short = (c for c in self.chunks.values() if c.read_until < c.start + CHUNK_SECONDS)
        self.end = next((chunk.read_until for chunk in short), duration)
        """Where the pictures stop, which in a damaged file is before its stated duration."""

    @cached_property
    def cuts(self) -> list[Fraction]:
        return [cut for chunk in self.chunks.values() for cut in chunk.cuts]

    @cached_property
    def times(self) -> list[Fraction]:
        return [time for chunk in self.chunks.values() for time in chunk.times]

    @cached_property
    def stretches(self) -> list[Span]:
        """The unbroken runs of analysed footage."""
        runs: list[Span] = []
        for chunk in self.chunks.values():
            if runs and runs[-1].end == chunk.start:
                runs[-1] = Span(runs[-1].start, chunk.read_until)
            elif chunk.read_until > chunk.start:
                runs.append(Span(chunk.start, chunk.read_until))
        return runs

    def shot_at(self, time: Fraction) -> Span:
        after = bisect_right(self.cuts, time)
        return Span(
            self.cuts[after - 1] if after else Fraction(0),
            self.cuts[after] if after < len(self.cuts) else self.end,
        )

    def times_in(self, start: Fraction, end: Fraction) -> list[Fraction]:
        return self.times[bisect_left(self.times, start) : bisect_left(self.times, end)]


class Footage:
    """Threads may share it. `every` left out accepts chunks however they were sampled."""

    def __init__(self, project: Project, clip: Clip, every: int | None = None) -> None:
        self.clip = clip
        self._project = project
        self._every = every
        self._saving = threading.Lock()
        chunks = {chunk.number: chunk for chunk in project.features.chunks(clip.id)}
        self.survey = Survey(clip.info.duration, chunks)

    def missing(self, spans: Iterable[tuple[Fraction, Fraction]] | None = None) -> list[int]:
        """The numbers of the chunks still to analyse, in all the clip or under some spans."""
        wanted = set(range(chunk_count(self.clip.info)))
        if spans is not None:
            wanted &= {n for start, end in spans for n in range(chunk_at(start), chunk_at(end) + 1)}
        return sorted(number for number in wanted if not self._has(number))

    def analyse(self, numbers: Iterable[int], *, threads: int = 0) -> Iterator[Chunk | None]:
        """Analyse and store chunks in the order given, yielding often so that callers can stop."""
        wanted = dict.fromkeys(numbers)
        if not wanted:
            return
        recogniser, count = self._project.recogniser, chunk_count(self.clip.info)
        every = self._every or recogniser.preset.every
        with self.clip.open(threads=threads) as source:
            for first in wanted:
                if self._has(first):
                    continue
                for finished in analyse(source, recogniser, every, first):
                    yield finished and self._save(*finished)
                    following = finished[0].number + 1 if finished else count
                    # A file may run on past its stated duration, so the last chunk never stops it.
                    if following < count and (following not in wanted or self._has(following)):
                        break

    def complete(self, spans: Iterable[tuple[Fraction, Fraction]], *, threads: int = 0) -> None:
        for _ in self.analyse(self.missing(spans), threads=threads):
            pass

    def shortfall(self) -> str | None:
        """Why the log of this clip is not of the whole of it, if it is not."""
        read = float(sum(end - start for start, end in self.survey.stretches))
        duration, path = float(self.clip.info.duration), self.clip.path
        if missing := self.missing():
            share = len(missing) / chunk_count(self.clip.info)
            return f"{share:.0%} of {path} has not been scanned yet, so its log may be incomplete."
        if duration - read > _UNREAD_WORTH_MENTIONING:
            return f"{path} is damaged: only {read:.1f} s of its {duration:.1f} s could be read."
        return None

    def vectors(self, chunk: Chunk) -> Floats:
        return self._project.features.vectors(self.clip.id, chunk)

    def samples(self, times: Iterable[Fraction]) -> Iterator[Floats]:
        """The vectors at some sample times, which are quickest to read in order."""
        chunk = None
        for time in times:
            if chunk is None or chunk.number != chunk_at(time):
                chunk = self.survey.chunks[chunk_at(time)]
                vectors = self.vectors(chunk)
            yield vectors[chunk.times.index(time)].copy()

    def _has(self, number: int) -> bool:
        chunk = self.survey.chunks.get(number)
        return bool(chunk and chunk.every and self._every in (None, chunk.every))

    def _save(self, chunk: Chunk, vectors: Floats) -> Chunk:
        self._project.features.save_chunk(self.clip.id, chunk, vectors)
        with self._saving:
            chunks = self.survey.chunks | {chunk.number: chunk}
            self.survey = Survey(self.clip.info.duration, chunks)
        return chunk
