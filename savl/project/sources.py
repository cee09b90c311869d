"""The media that a project has seen, and what the recogniser found in each."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter

from savl.errors import SavlError
from savl.media.file import FileSource, content_id
from savl.media.source import MediaInfo
from savl.media.timecode import Clock
from savl.project.database import Database
from savl.project.entries import Entry, Origin
from savl.project.events import new_id
from savl.project.packing import unpack_time

_INFO = TypeAdapter(MediaInfo)


@dataclass(frozen=True)
class Clip:
    """A video file, known by its content so that it can move."""

    id: str
    path: Path
    content: str
    info: MediaInfo

    @classmethod
    def probe(cls, path: Path) -> Self:
        """Read a file's facts, or raise `SavlError` if it is not a video."""
        with FileSource(path, threads=1) as source:
            return cls(new_id(), path.resolve(), content_id(path), source.info)

    @cached_property
    def clock(self) -> Clock:
        return Clock(self.info.rate, self.info.start_timecode)

    def open(self, *, threads: int = 0) -> FileSource:
        if content_id(self.path) != self.content:
            raise SavlError(f"{self.path} has been replaced by another file since it was added.")
        return FileSource(self.path, threads=threads)


def display_names(clips: Sequence[Clip]) -> dict[str, str]:
    """By id: the file's name, or its whole path where two clips share a name."""
    uses = Counter(clip.path.name for clip in clips)
    return {
        clip.id: os.fsencode(clip.path.name if uses[clip.path.name] == 1 else clip.path).decode(
            errors="replace"
        )
        for clip in clips
    }


def find_clip(clips: Sequence[Clip], name: str) -> Clip:
    """The clip that a user means by a path, a file's name, or a name without its extension."""
    path = Path(name)
    # A file that was overwritten and added again is there twice; the later one is meant.
    by_path = {clip.path: clip for clip in clips}
    matches = [by_path[path.resolve()]] if path.resolve() in by_path else []
    tail = len(path.parts)
    matches = matches or [c for c in by_path.values() if c.path.parts[-tail:] == path.parts]
    matches = matches or [c for c in by_path.values() if c.path.stem == name]
    if len(matches) == 1:
        return matches[0]
    known = ", ".join(display_names(matches or clips).values()) or "none"
    if matches:
        raise SavlError(f"Several sources are called {name!r}. Give one of: {known}.")
    raise SavlError(f"There is no source {name!r}. The sources are: {known}.")


class Sources:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Clip]:
        return self._select("ORDER BY rowid")

    def get(self, source: str) -> Clip:
        return self._select("WHERE id = ?", source)[0]

    def _select(self, clause: str, *values: object) -> list[Clip]:
        rows = self._database.rows(f"SELECT id, path, content, info FROM sources {clause}", *values)
        return [
            Clip(id_, Path(os.fsdecode(path)), content, _INFO.validate_json(info))
            for id_, path, content, info in rows
        ]

    def add(self, clip: Clip) -> Clip:
        """Remember a clip. One that is known, here or where it used to be, keeps its id."""
        with self._database.transaction() as connection:
            query = "SELECT path, id FROM sources WHERE content = ?"
            twins = {
                Path(os.fsdecode(p)): id_ for p, id_ in connection.execute(query, [clip.content])
            }
            moved = (id_ for path, id_ in twins.items() if not path.exists())
            clip = replace(clip, id=twins.get(clip.path) or next(moved, clip.id))
            connection.execute(
                "INSERT INTO sources (id, path, content, info) VALUES (?, ?, ?, ?) "
                "ON CONFLICT (id) DO UPDATE SET path = excluded.path",
                (
                    clip.id,
                    os.fsencode(clip.path),
                    clip.content,
                    _INFO.dump_json(clip.info).decode(),
                ),
            )
        return clip

    def playhead(self, source: str, operator: str = "") -> Fraction:
        if operator:
            query = "SELECT time FROM playheads WHERE source = ? AND operator = ?"
            rows = self._database.rows(query, source, operator)
        else:
            rows = self._database.rows("SELECT playhead FROM sources WHERE id = ?", source)
        return unpack_time(rows[0][0]) if rows else Fraction(0)

    def save_playhead(self, source: str, time: Fraction, operator: str = "") -> None:
        if operator:
            statement = "INSERT OR REPLACE INTO playheads VALUES (?, ?, ?)"
            self._database.rows(statement, source, operator, str(time))
        else:
            self._database.rows("UPDATE sources SET playhead = ? WHERE id = ?", str(time), source)

    def found(self, source: str) -> list[Entry]:
        """The recogniser's entries and suggestions, before the operator's word overrides any."""
        query = "SELECT category, start, end, origin, confidence FROM found WHERE source = ?"
        return [
            Entry(category, unpack_time(start), unpack_time(end), Origin(origin), confidence)
            for category, start, end, origin, confidence in self._database.rows(query, source)
        ]

    def scored_as(self, source: str) -> str | None:
        """The revision that `found` reflects, or None if the source was never scored."""
        [(revision,)] = self._database.rows("SELECT scored_as FROM sources WHERE id = ?", source)
        return None if revision is None else str(revision)

    def save_found(self, source: str, entries: Iterable[Entry], revision: str) -> None:
        rows = [
            (source, e.category, str(e.start), str(e.end), e.origin, e.confidence) for e in entries
        ]
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM found WHERE source = ?", [source])
            connection.executemany("INSERT INTO found VALUES (?, ?, ?, ?, ?, ?)", rows)
            connection.execute("UPDATE sources SET scored_as = ? WHERE id = ?", (revision, source))
