"""One clip's stored analysis, and the work that fills in the rest."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np

from savl.arrays import Floats
from savl.errors import SavlError
from savl.media.file import FileSource
from savl.media.source import Source
from savl.pipeline.analysis.album_sampling import analyse_album
from savl.pipeline.analysis.digests import Digests, digests_under, lacks_digests, with_digests
from savl.pipeline.analysis.sampling import Finished, analyse, analyse_live, chunk_at, chunk_count
from savl.pipeline.analysis.shortfall import percentage, unread_footage, unread_photographs
from savl.pipeline.analysis.survey import AlbumSurvey, Survey
from savl.pipeline.spans import Spans
from savl.project.features import CHUNK_SECONDS, KEY_FRAMES, Chunk, OpenChunk, stand_ins
from savl.project.packing import DamagedVectorsError
from savl.project.project import Project
from savl.project.sources import Clip
from savl.recognisers import Recogniser

_CHUNKS_WORTH_LEAPING = 2


class Footage:
    """Threads may share it.

    With `every` left out it accepts chunks however they were sampled, unless from key frames
    alone. With `KEY_FRAMES` it accepts those too.
    """

    def __init__(self, project: Project, clip: Clip, every: int | None = None) -> None:
        self.clip = clip
        self._project = project
        self._saving = threading.Lock()
        self._digests: dict[int, str] = {}
        self._digested: set[int] = set()
        """The chunks whose digests are among those."""
        self._lost = set(project.sources.unread(clip))
        stored = project.features.chunks(clip.id)
        chunks = {chunk.number: chunk for chunk in stored if not _is_outgrown(chunk, clip)}
        self.survey = self._surveyed(chunks)
        self.sample(every)
        # A recording that is still being made is left to whoever is following it.
        is_open = clip.tape and not clip.tape.manifest.closed
        self._followed_from = chunk_at(clip.tape.resumed_at) if clip.tape and is_open else None

    def sample(self, every: int | None) -> None:
        """From now on, want chunks that were sampled so. Only a file can be read by key frames."""
        is_file = not (self.clip.tape or self.clip.album)
        # Guessed cuts must never take the place of exact ones that have only lost their samples.
        is_quick = every == KEY_FRAMES
        can_be_quick = is_file and is_quick and all(c.every for c in self.survey.chunks.values())
        self._every = every if can_be_quick or not is_quick else None

    @property
    def spacing(self) -> int:
        """Frames between samples, in the chunks that are still to analyse."""
        return self._spacing(self._every)

    def missing(self, spans: Iterable[tuple[Fraction, Fraction]] | None = None) -> list[int]:
        """The numbers of the chunks still to analyse, in all the clip or under some spans."""
        return self._missing(spans, self._every)

    def analyse(self, numbers: Iterable[int], *, threads: int = 0) -> Iterator[Chunk | None]:
        """Analyse and store chunks in the order given, yielding often so that callers can stop."""
        if numbers := list(numbers):
            yield from self._analyse(numbers, self._every, threads)
            yield from self.finish_digests()

    def store(
        self,
        chunk: Chunk,
        vectors: Floats,
        lost: Iterable[tuple[Fraction, Fraction]],
        digests: Digests,
    ) -> None:
        """Keep a chunk that was analysed elsewhere, and what was found out on the way."""
        self._note_lost(set(lost))
        self._save(chunk, vectors)
        self._note_digests(chunk.number, digests)

    def finish_digests(self) -> Iterator[None]:
        """Once it is all analysed, read whatever the digests still lack, yielding often."""
        if lacks_digests(self.clip) and not self._missing(None, KEY_FRAMES):
            for number in sorted(set(range(chunk_count(self.clip.info))) - self._digested):
                self._note_digests(number, digests_under(self.clip, number))
                yield

    def follow(self) -> Iterator[None]:
        """Analyse a live source as it arrives until it stops, yielding as the survey changes.

        If it falls far behind it leaps to the edge, and the chunks leapt over become `missing`.
        """
        with self.clip.open(threads=1) as source:
            while (first := self._followed_from) is not None:
                for step in analyse_live(source, self._project.recogniser, self.spacing, first):
                    if isinstance(step, OpenChunk):
                        self._publish(step)
                        yield
                        continue
                    self._followed_from = following = self._save(*step).number + 1
                    newest = chunk_count(self.clip.info) - 1
                    if self.clip.live and newest - following >= _CHUNKS_WORTH_LEAPING:
                        self._followed_from = newest
                        break
                else:
                    self._followed_from = None
                yield

    def complete(self, spans: Iterable[tuple[Fraction, Fraction]], *, threads: int = 0) -> None:
        """Analyse what lies under some spans, and never from key frames alone."""
        every = None if self._every == KEY_FRAMES else self._every
        for _ in self._analyse(self._missing(spans, every), every, threads):
            pass

    def shortfall(self) -> str | None:
        """Why the log of this clip is not of the whole of it, if it is not."""
        path = self.clip.path
        if self._followed_from is not None:
            return f"{path} is still being recorded, so its last few seconds may not be logged yet."
        count = chunk_count(self.clip.info)
        if missing := len(self._missing(None, KEY_FRAMES)):
            share = percentage(missing, count)
            return f"{share} of {path} has not been scanned yet, so its log may be incomplete."
        if quick := sum(chunk.is_quick for chunk in self.survey.chunks.values()):
            return (
                f"{percentage(quick, count)} of {path} has had only a quick scan, "
                "so entries may be missing and their edges are rough."
            )
        if self.clip.album:
            return unread_photographs(self.clip.album, self.survey.times)
        return unread_footage(self.clip, self.survey.stretches)

    def damage(self) -> list[str]:
        """Where a file could not be read, once all of it has been tried."""
        clip = self.clip
        if clip.tape or clip.album or len(self.survey.chunks) < chunk_count(clip.info):
            return []
        return list(filter(None, [unread_footage(clip, self.survey.stretches)]))

    def vectors(self, chunk: Chunk) -> Floats:
        if isinstance(chunk, OpenChunk):
            return chunk.vectors
        try:
            return self._project.features.vectors(self.clip.id, chunk)
        except DamagedVectorsError:
            return self._sample_again(chunk)

    def stacked(self, chunks: Sequence[Chunk]) -> Floats:
        """The vectors of some chunks that have samples, one after another."""
        return np.vstack([self.vectors(chunk) for chunk in chunks])

    def samples(self, times: Iterable[Fraction]) -> Iterator[Floats]:
        """The vectors at some sample times, which are quickest to read in order."""
        chunk = None
        for time in times:
            if chunk is None or chunk.number != chunk_at(time):
                chunk = self.survey.chunks[chunk_at(time)]
                vectors, sampled = self.vectors(chunk), list(chunk.times)
            yield vectors[sampled.index(time)].copy()

    def _sample_again(self, chunk: Chunk) -> Floats:
        project, spacing = self._project, self._spacing(chunk.every)
        try:
            with self.clip.open(threads=1) as source:
                steps = analysed(self.clip, source, project.recogniser, spacing, chunk.number)
                again, vectors = next(filter(None, steps))
            if not again.times:
                raise SavlError(f"{self.clip.path} has lost pictures since it was scanned.")
        except SavlError as error:
            # So that it holds nothing up again, and is made when the footage is next in reach.
            project.features.discard(self.clip.id, chunk.number)
            self._publish(replace(chunk, every=None, times=()))
            raise SavlError(f"Damaged features could not be made again: {error}") from error
        with suppress(SavlError):  # A project that cannot be written can still be read.
            again = project.features.with_first_cuts(self.clip.id, again)
            project.features.save_chunk(self.clip.id, again, vectors)
        return vectors[stand_ins(chunk, again.times)]

    def _missing(
        self, spans: Iterable[tuple[Fraction, Fraction]] | None, every: int | None
    ) -> list[int]:
        followed = self._followed_from
        wanted = set(range(chunk_count(self.clip.info) if followed is None else followed))
        if spans is not None:
            wanted &= {n for start, end in spans for n in range(chunk_at(start), chunk_at(end) + 1)}
        absent = (number for number in wanted if not self._has(number, every))
        return sorted(n for n in absent if self.clip.plays_from(Fraction(n * CHUNK_SECONDS)))

    def _analyse(
        self, numbers: Iterable[int], every: int | None, threads: int
    ) -> Iterator[Chunk | None]:
        wanted = dict.fromkeys(numbers)
        if not wanted:
            return
        count = chunk_count(self.clip.info)
        recogniser, spacing = self._project.recogniser, self._spacing(every)
        with self.clip.open(threads=threads) as source:
            for first in wanted:
                if self._has(first, every):
                    continue
                for finished in analysed(self.clip, source, recogniser, spacing, first):
                    if isinstance(source, FileSource):
                        self._note_lost(source.lost)
                    if saved := finished and self._save(*finished):
                        self._note_digests(saved.number, digests_under(self.clip, saved.number))
                    yield saved
                    after = finished[0].number + 1 if finished else count
                    # A file may run on past its stated duration, so the last chunk never stops it.
                    if after < count and (after not in wanted or self._has(after, every)):
                        break

    def _spacing(self, every: int | None) -> int:
        return every or self._project.recogniser.preset.every

    def _has(self, number: int, every: int | None) -> bool:
        chunk = self.survey.chunks.get(number)
        if chunk is None or isinstance(chunk, OpenChunk) or not chunk.every:
            return False
        return every in (KEY_FRAMES, chunk.every) or (every is None and not chunk.is_quick)

    def _save(self, chunk: Chunk, vectors: Floats) -> Chunk:
        chunk = self._project.features.with_first_cuts(self.clip.id, chunk)
        self._project.features.save_chunk(self.clip.id, chunk, vectors)
        self._publish(chunk)
        return chunk

    def _note_digests(self, number: int, digests: Digests) -> None:
        with self._saving:
            self._digests |= digests
            self._digested.add(number)
            count = chunk_count(self.clip.info)
            if self._digests and len(self._digested) >= count and lacks_digests(self.clip):
                self.clip = with_digests(self.clip, self._digests)
                self._project.sources.save_digests(self.clip)

    def _note_lost(self, spans: set[tuple[Fraction, Fraction]]) -> None:
        for span in spans - self._lost:
            self._project.sources.save_unread(self.clip.id, *span)
            with self._saving:
                self._lost.add(span)

    def _publish(self, chunk: Chunk) -> None:
        with self._saving:
            self.survey = self._surveyed(self.survey.chunks | {chunk.number: chunk})

    def _surveyed(self, chunks: Mapping[int, Chunk]) -> Survey:
        kind = AlbumSurvey if self.clip.album else Survey
        return kind(self.clip.info.duration, chunks, [*self.clip.gaps, *self._still_lost(chunks)])

    def _still_lost(self, chunks: Mapping[int, Chunk]) -> Iterator[tuple[Fraction, Fraction]]:
        """Around damage, one read may sample a picture that another lost."""
        period = 1 / self.clip.info.rate
        for start, end in self._lost:
            near = filter(None, map(chunks.get, range(chunk_at(start), chunk_at(end) + 1)))
            sampled = (time for chunk in near for time in chunk.times if time >= start)
            yield from Spans((time, time + period) for time in sampled).gaps_in(start, end)


def _is_outgrown(chunk: Chunk, clip: Clip) -> bool:
    """Whether a recording ended within a chunk, and was resumed in time to add to it."""
    if clip.tape is None or chunk.is_whole or not chunk.times:
        return False
    end = chunk.start + CHUNK_SECONDS
    return any(t.file and chunk.read_until <= t.start < end for t in clip.tape.manifest.takes)


def analysed(
    clip: Clip, source: Source, recogniser: Recogniser, every: int, first: int
) -> Iterator[Finished | None]:
    """Yield each chunk from number `first` on, and None often enough for callers to stop."""
    if clip.album:
        return analyse_album(clip.album, recogniser, every, first)
    return analyse(source, recogniser, every, first)
