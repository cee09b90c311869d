"""Stored features: of sampled footage, of tagged frames and of the chosen stills.

Each carries the fingerprint of the extractor that made it, and those of any other are never seen.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import count
from typing import Annotated, Any, NamedTuple, cast

import numpy as np
from pydantic import Field, TypeAdapter, ValidationError

from savl.arrays import Doubles, Floats
from savl.bootstrap.stills import Sense, Still
from savl.errors import SavlError
from savl.media.limits import MAX_HOURS
from savl.media.pictures import from_jpeg
from savl.presets import MAX_EVERY
from savl.project.checking import are_in_order, checked_time, seconds_in
from savl.project.database import GARBLED, Database
from savl.project.packing import (
    DamagedVectorsError,
    PackedTimes,
    halved,
    pack_times,
    pack_vectors,
    unpack_time,
    unpack_vectors,
)
from savl.recognisers import Recogniser

CHUNK_SECONDS = 10
KEY_FRAMES = -1
"""In place of the frames between samples: only key frames were read, and the cuts are guesses."""
DISCARDED = "discarded"
"""In place of a fingerprint: the chunk was analysed once, and is to be analysed again unasked."""

_LONGEST_EMPTY_BLOB = 13
"""A Zstandard frame with no vectors in it."""
_NUMBER = "iif(typeof(number) = 'integer', number, -1)"
_TIME_COLUMNS = ", ".join(
    f"CAST(ifnull({column}, '?') AS BLOB)" for column in ("read_until", "cuts", "times")
)
_ONE_CHUNK = "source = ? AND number = ?"
_EXAMPLES_A_PAGE = 256
_SECONDS_IN_AN_HOUR = 3600
_RelativePath = Annotated[str, Field(pattern=r"^[^/\\]")]
_STILLS = TypeAdapter(tuple[Sense | None, list[tuple[_RelativePath, str]]])


@dataclass(frozen=True, eq=False)
class Chunk:
    """The cuts and sample times among the frames that begin in one stretch of `CHUNK_SECONDS`."""

    number: int
    every: int | None
    """Frames between samples, or None if it has to be sampled again."""
    read_until: Fraction
    """The end of the stretch, or of the last picture if that comes first."""
    cuts: Sequence[Fraction]
    times: Sequence[Fraction]

    @property
    def start(self) -> Fraction:
        return Fraction(self.number * CHUNK_SECONDS)

    @property
    def is_whole(self) -> bool:
        return self.read_until == (self.number + 1) * CHUNK_SECONDS

    @property
    def is_quick(self) -> bool:
        return self.every == KEY_FRAMES

    @cached_property
    def seconds(self) -> Doubles:
        """The sample times as floats, which are slow to make from fractions again and again."""
        times = self.times
        return np.array(times.seconds() if isinstance(times, PackedTimes) else times, np.float64)


@dataclass(frozen=True, eq=False)
class OpenChunk(Chunk):
    """A chunk as far as it has been analysed, which carries its vectors as it is never stored."""

    vectors: Floats


@dataclass(frozen=True)
class TaughtFrame:
    time: Fraction
    vector: Floats


@dataclass(frozen=True)
class StillsChoice:
    sense: Sense | None
    stills: list[Still]


class _Stored(NamedTuple):
    """A row of `chunks`."""

    number: int
    chunk: Chunk | None
    """As much of it as is sound and of use."""
    is_damaged: bool
    is_discarded: bool


class Features:
    """Damaged rows are never returned. They are discarded as they are met, to be made again."""

    def __init__(self, database: Database, recogniser: Recogniser) -> None:
        self._database = database
        self._recogniser = recogniser
        self._saved_width: int | None = None
        self.fingerprint = recogniser.fingerprint
        self.discarded: set[str] = set()
        """The sources that, when their chunks were last listed, had some to analyse again."""

    @contextmanager
    def saving(self) -> Iterator[None]:
        """A transaction, refused if another program has since converted the project."""
        with self._database.transaction():
            self._check_current()
            yield

    def chunks(self, source: str) -> list[Chunk]:
        """Another extractor's chunks have no samples, but keep the cuts that entries rest on."""
        stored = self._stored("source = ?", source)
        for each in stored:
            if each.is_damaged:
                self.discard(source, each.number, keep_cuts=each.chunk is not None)
        has_discarded = any(each.is_damaged or each.is_discarded for each in stored)
        (self.discarded.add if has_discarded else self.discarded.discard)(source)
        return [each.chunk for each in stored if each.chunk]

    def vectors(self, source: str, chunk: Chunk) -> Floats:
        """One row for each of the chunk's sample times.

        If it has been sampled again since it was listed, the nearest samples in each shot stand in.

        Raises:
            DamagedVectorsError: If they are damaged or gone.
        """
        query = (
            "SELECT CAST(times AS BLOB), CAST(vectors AS BLOB) FROM chunks "
            "WHERE source = ? AND number = ? AND fingerprint = ?"
        )
        for times, packed in self._database.derived_rows(
            query, source, chunk.number, self.fingerprint
        ):
            if times == pack_times(chunk.times).encode():
                return unpack_vectors(packed, len(chunk.times), self._width)
            for _, now, *_ in self._stored(_ONE_CHUNK, source, chunk.number):
                if now and now.times:
                    vectors = unpack_vectors(packed, len(now.times), self._width)
                    return vectors[stand_ins(chunk, now.times)]
        self._check_current()
        raise DamagedVectorsError

    def with_first_cuts(self, source: str, chunk: Chunk) -> Chunk:
        """A chunk with any cuts that were found there before, since taps rest on those."""
        for _, was, *_ in self._stored(_ONE_CHUNK, source, chunk.number):
            if was and not was.is_quick:
                later = (cut for cut in chunk.cuts if cut >= was.read_until)
                return replace(chunk, cuts=(*was.cuts, *later))
        return chunk

    def save_chunk(self, source: str, chunk: Chunk, vectors: Floats) -> None:
        if source not in self.discarded:
            self._database.check_writable()
        packed = pack_vectors(vectors)
        with self.saving():
            self._database.rows(
                "INSERT OR REPLACE INTO chunks VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                *(source, chunk.number, self.fingerprint, chunk.every, str(chunk.read_until)),
                *(pack_times(chunk.cuts), pack_times(chunk.times), packed),
            )
        self._saved_width = vectors.shape[-1] or self._saved_width

    def discard(self, source: str, number: int, *, keep_cuts: bool = True) -> None:
        """Throw away what is damaged of a chunk, and leave word that it is to be made again."""
        self.discarded.add(source)
        with self._database.repairing():
            if keep_cuts:
                self._database.rows(
                    "UPDATE chunks SET fingerprint = ?, every = iif(every = ?, every, 0), "
                    "times = '', vectors = x'' WHERE source = ? AND number = ?",
                    *(DISCARDED, KEY_FRAMES, source, number),
                )
            else:
                statement = f"DELETE FROM chunks WHERE source = ? AND {_NUMBER} = ?"
                self._database.rows(statement, source, number)
                leave_word(self._database, source)
            self._database.rows("UPDATE sources SET scored_as = NULL WHERE id = ?", source)

    def examples(self, event: str | None = None) -> dict[str, list[TaughtFrame]]:
        """The frames that one event teaches, or that each does, by the event's id."""
        clause, only = ("AND event = ?", [event]) if event else ("", [])
        examples = defaultdict(list)
        rows = self._examples(f"fingerprint = ? {clause}", self.fingerprint, *only)
        for id_, time, _, packed in rows:
            if (vector := self._sound_vector(packed)) is not None:
                examples[id_].append(TaughtFrame(time, halved(vector)))
        return dict(examples)

    def example_times(self) -> dict[str, list[Fraction]]:
        """The times of those frames, which are far quicker to read."""
        times = defaultdict(list)
        query = "SELECT CAST(event AS BLOB), CAST(time AS BLOB) FROM examples"
        for event, time in self._database.derived_rows(query):
            with suppress(*GARBLED):
                id_, frame = event.decode(), checked_time(time)
                times[id_].append(frame)
        return dict(times)

    def outdated_examples(self) -> Iterator[tuple[str, Fraction, bytes]]:
        """The event, time and JPEG of each example whose vector is another's, or is damaged."""
        for event, time, is_own, vector in self._examples("true"):
            is_outdated = not is_own or self._sound_vector(vector) is None
            if is_outdated and (picture := self.picture(event, time)):
                yield event, time, picture

    def picture(self, event: str, time: Fraction) -> bytes:
        """An example's JPEG. It is empty if it was inherited without one, or has been damaged."""
        query = "SELECT CAST(picture AS BLOB) FROM examples WHERE event = ? AND time = ?"
        for (picture,) in self._database.derived_rows(query, event, str(time)):
            if not picture or _is_picture(picture):
                return picture or b""
            self._discard_examples("event = ?", event)
        return b""

    def save_examples(self, event: str, frames: Iterable[tuple[TaughtFrame, bytes]]) -> None:
        """Keep each frame with its picture as a JPEG, so that it outlives its features."""
        with self.saving():
            for frame, picture in frames:
                self._database.rows(
                    "INSERT INTO examples VALUES (?, ?, ?, ?, ?) ON CONFLICT (event, time) "
                    "DO UPDATE SET fingerprint = excluded.fingerprint, vector = excluded.vector, "
                    "picture = iif(length(picture), picture, excluded.picture)",
                    *(event, str(frame.time), self.fingerprint),
                    *(pack_vectors(frame.vector), picture),
                )
                self._saved_width = len(frame.vector)

    def stills(self, choice: str) -> StillsChoice | None:
        query = "SELECT CAST(details AS BLOB), CAST(vectors AS BLOB) FROM stills WHERE choice = ?"
        rows = self._database.derived_rows(query, f"{self.fingerprint} {choice}")
        return next((self._sound_stills(*row) for row in rows), None)

    def save_stills(self, choice: str, chosen: StillsChoice) -> None:
        names = [(still.key, still.folder) for still in chosen.stills]
        self._database.rows(
            "INSERT OR REPLACE INTO stills VALUES (?, ?, ?)",
            f"{self.fingerprint} {choice}",
            _STILLS.dump_json((chosen.sense, names)).decode(),
            pack_vectors(np.array([still.vector for still in chosen.stills], np.float32)),
        )

    def discard_all_damage(self, sources: Iterable[str]) -> None:
        """Read every row, so that whatever is damaged is met."""
        for source in sources:
            for chunk in self.chunks(source):
                try:
                    if chunk.times:
                        self.vectors(source, chunk)
                except DamagedVectorsError:
                    self.discard(source, chunk.number)
        for event, time, is_own, vector in self._examples("true"):
            if is_own and self._sound_vector(vector) is None:
                with self._database.repairing():
                    self._database.rows(
                        "UPDATE examples SET fingerprint = ?, vector = x'' "
                        "WHERE event = ? AND time = ?",
                        *(DISCARDED, event, str(time)),
                    )
            self.picture(event, time)
        query = "SELECT rowid, CAST(details AS BLOB), CAST(vectors AS BLOB) FROM stills"
        for row, *columns in self._database.derived_rows(query):
            if self._sound_stills(*columns) is None:
                with self._database.repairing():
                    self._database.rows("DELETE FROM stills WHERE rowid = ?", row)

    @property
    def _width(self) -> int | None:
        """The length of a sound vector, if that is known without loading a model."""
        return self._saved_width or self._recogniser.known_dimensions

    def _check_current(self) -> None:
        if self._database.rows("SELECT fingerprint FROM recogniser") != [(self.fingerprint,)]:
            raise SavlError("The project has been converted to another recogniser. Open it again.")

    def _stored(self, condition: str, *values: object) -> list[_Stored]:
        rows = self._database.derived_rows(
            f"SELECT {_NUMBER}, {_TIME_COLUMNS}, "
            f"iif(typeof(every) = 'integer' AND every BETWEEN ? AND ?, every, NULL), "
            f"length(vectors) > ?, fingerprint = ?, fingerprint = ? "
            f"FROM chunks WHERE {condition} ORDER BY number",
            *(KEY_FRAMES, MAX_EVERY, _LONGEST_EMPTY_BLOB, self.fingerprint, DISCARDED, *values),
        )
        return list(_checked(rows)) if rows else []

    def _examples(
        self, condition: str, *values: object
    ) -> Iterator[tuple[str, Fraction, bool, bytes]]:
        """Each one's event and time, whether its vector is this extractor's, and that vector."""
        query = (
            "SELECT rowid, typeof(event) || typeof(time) = 'texttext', CAST(event AS BLOB), "
            "CAST(time AS BLOB), fingerprint = ?, CAST(vector AS BLOB) FROM examples "
            f"WHERE {condition} AND rowid > ? ORDER BY rowid LIMIT {_EXAMPLES_A_PAGE}"
        )
        last = 0
        # They may be too many to hold.
        while page := self._database.derived_rows(query, self.fingerprint, *values, last):
            last = page[-1][0]
            for row, are_text, event, stored, is_own, vector in page:
                if key := are_text and _example_key(event, stored):
                    yield *key, is_own, vector
                else:
                    clause = "event = (SELECT event FROM examples WHERE rowid = ?)"
                    self._discard_examples(clause, row)

    def _discard_examples(self, condition: str, value: object) -> None:
        """All an event's frames go together, since they are decoded together."""
        with self._database.repairing():
            self._database.rows(f"DELETE FROM examples WHERE {condition}", value)

    def _sound_vector(self, packed: bytes) -> Floats | None:
        try:
            [vector] = unpack_vectors(packed, 1, self._width)
        except DamagedVectorsError:
            return None
        return cast(Floats, vector)

    def _sound_stills(self, details: bytes, packed: bytes) -> StillsChoice | None:
        try:
            sense, names = _STILLS.validate_json(details)
            pairs = zip(names, unpack_vectors(packed, len(names), self._width), strict=True)
        except ValidationError, DamagedVectorsError:
            return None
        return StillsChoice(sense, [Still(*name, vector) for name, vector in pairs])


def leave_word(database: Database, source: str) -> None:
    """Put a discarded chunk, with no cuts, in the first place that a source has free."""
    taken = {
        number for (number,) in database.rows("SELECT number FROM chunks WHERE source = ?", source)
    }
    number = next(number for number in count() if number not in taken)
    statement = "INSERT INTO chunks VALUES (?, ?, ?, ?, '0', '', '', x'')"
    database.rows(statement, source, number, DISCARDED, KEY_FRAMES)


def _checked(rows: Sequence[tuple[Any, ...]]) -> Iterator[_Stored]:
    numbers, untils, all_cuts, all_times, *_ = zip(*rows, strict=True)
    starts, ends = np.array(numbers, float) * CHUNK_SECONDS, seconds_in(untils)
    # The first picture may begin a little before 0.
    earliest = np.where(starts, starts, -1)
    have_cuts = (starts >= 0) & (ends >= 0) & (ends <= starts + CHUNK_SECONDS)
    have_cuts &= are_in_order(all_cuts, earliest, ends)
    have_times = are_in_order(all_times, earliest, ends)
    for row, has_cuts, has_times in zip(rows, have_cuts.tolist(), have_times.tolist(), strict=True):
        number, until, cuts, times, every, has_vectors, is_own, is_discarded = row
        has_samples = has_times and every is not None and bool(times) == has_vectors
        chunk, is_damaged = None, not has_cuts or (is_own and not has_samples)
        if has_cuts:
            read = unpack_time(until.decode()), PackedTimes(cuts.decode())
            if is_own and has_samples:
                chunk = Chunk(number, every, *read, PackedTimes(times.decode()))
            # Guessed cuts go with their samples.
            elif every != KEY_FRAMES and (read[0] > number * CHUNK_SECONDS or not is_damaged):
                chunk = Chunk(number, None, *read, ())
        yield _Stored(number, chunk, is_damaged, is_discarded)


def _example_key(event: bytes, stored: bytes) -> tuple[str, Fraction] | None:
    with suppress(*GARBLED):
        time = checked_time(stored)
        if str(time).encode() == stored and -1 < time <= MAX_HOURS * _SECONDS_IN_AN_HOUR:
            return event.decode(), time
    return None


def _is_picture(jpeg: bytes) -> bool:
    try:
        from_jpeg(jpeg)
    except SavlError:
        return False
    return True


def stand_ins(chunk: Chunk, stored: Sequence[Fraction]) -> list[int]:
    """For each of a chunk's samples, the nearest in its shot among some others."""

    def spaced(times: Sequence[Fraction]) -> Doubles:
        """Seconds, with shots drawn so far apart that nothing is nearest to another shot."""
        return np.array([t + CHUNK_SECONDS * bisect_right(chunk.cuts, t) for t in times], float)

    distances = np.abs(np.subtract.outer(spaced(chunk.times), spaced(stored)))
    return list(distances.argmin(axis=1))
