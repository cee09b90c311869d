"""The sources that a project has seen, and what the recogniser found in each."""

import os
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from savl.errors import SavlError, StorageError
from savl.media.content import content_id
from savl.project.albums import AlbumIndex, changed_chunks
from savl.project.analysis import Analysis, Span
from savl.project.checking import checked_time
from savl.project.database import GARBLED, DamagedError, Database
from savl.project.entries import Entry
from savl.project.found import check_found, checksum, pack_found, unpack_found
from savl.project.matching import Match, match
from savl.project.source_rows import packed, unpacked
from savl.project.sources import Clip, is_same_place
from savl.shares import check_trusted, trust

_BEFORE_CHECKSUM = " #"
"""In `scored_as`, between the revision and the checksum of the rows that were saved with it."""


class _Known(NamedTuple):
    """A source, and how a clip that has just been probed stands to it."""

    clip: Clip
    how: Match

    def as_found(self, found: Clip) -> Clip:
        """A repaired copy has the source's id, but none of its digests."""
        is_repaired = self.how is Match.REPAIRED
        return found.in_place_of(self.clip) if is_repaired else self.clip.found_again(found)


class Catalogue:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._home = database.folder.resolve()
        self._albums = AlbumIndex(database)
        self._analysis = Analysis(database)
        self.garbled: set[str] = set()
        """The sources whose `found` has proved unreadable, and that count as never scored."""
        with database.understanding():
            for (path,) in database.rows("SELECT path FROM sources"):
                check_trusted(os.fsdecode(path), f"The project {database.folder}")

    def all(self) -> list[Clip]:
        return self._select("ORDER BY rowid")

    def get(self, source: str) -> Clip:
        if not (clips := self._select("WHERE id = ?", source)):
            raise SavlError("That source is not in the project.")
        return clips[0]

    def at(self, path: Path) -> Clip | None:
        """The source that was last seen at a whole path."""
        latest = self._select("WHERE path = ? ORDER BY rowid DESC LIMIT 1", self._stored(path))
        return next(iter(latest), None)

    def is_exported(self, content: str) -> bool:
        return bool(self._database.rows("SELECT 1 FROM exported WHERE content = ?", content))

    def save_exported(self, file: Path) -> None:
        """Remember a video that was cut from this project, so as not to take it for footage."""
        self._database.rows("INSERT OR IGNORE INTO exported VALUES (?)", content_id(file))

    def recognise(self, clip: Clip) -> Clip:
        """A clip as `add` would return it, but with nothing remembered."""
        known = self._known(clip)
        return known.as_found(clip) if known else clip

    def add(self, clip: Clip, in_place: Container[str] = ()) -> Clip:
        """Remember a clip. One that is known, here or where it used to be, keeps its id.

        Args:
            in_place: Sources that have just been seen at their own paths, and so have not moved.
        """
        # First outside a transaction, since comparing may mean reading a whole file.
        if known := self._known(clip, in_place):
            return self._keep(clip, known)
        with self._database.transaction():
            return self._save(clip, self._known(clip, in_place))

    def twins(self, clip: Clip, is_wanted: Callable[[str], bool]) -> Iterator[Clip]:
        """The sources that may have a clip's content, the latest first."""
        if clip.album:
            sources = self._albums.sharing(clip.album)
        else:
            query = "SELECT id FROM sources WHERE content = ? ORDER BY rowid DESC"
            sources = [source for (source,) in self._database.rows(query, clip.content)]
        twins = map(self.get, filter(is_wanted, sources))
        return (twin for twin in twins if twin.is_copied_in(clip))

    def relink(self, known: Clip, found: Clip) -> Clip | None:
        """Remember that a source is now the clip that has just been probed, if that is so."""
        if not (matched := self._match(known, found)):
            return None
        return self._keep(found, matched)

    def follow_the_project(self) -> None:
        """Relink whatever has been moved or copied along with the project."""
        query = "SELECT id, home FROM sources WHERE home != ?"
        for source, home in self._database.rows(query, os.fsencode(self._home)):
            clip = self.get(source)
            with suppress(SavlError, ValueError):  # Windows has no route between two drives.
                route = os.path.relpath(clip.path, os.fsdecode(home))
                self.relink(clip, Clip.probe(Path(os.path.normpath(self._home / route))))

    def reread(self, clip: Clip) -> Clip | None:
        """A source with its facts up to date, or None if other footage has taken its path.

        One that is out of reach is as it was.
        """
        if clip.tape:
            if clip.is_replaced():
                return None
            if not clip.tape.manifest.closed:
                return clip
            found = clip
        elif clip.album or clip.is_up_to_date() or not clip.path.is_file():
            return clip
        elif (latest := self.at(clip.path)) and latest.id != clip.id and latest.is_up_to_date():
            return None
        else:
            try:
                found = Clip.probe(clip.path)
            except SavlError:
                return None if clip.is_replaced() else clip
        try:
            return self.relink(clip, found)
        except StorageError:  # It is read again next time.
            return self.recognise(found)

    def refer_to(self, clips: Iterable[Clip]) -> None:
        """Remember the places and facts of clips as the original of this project has them."""
        with self._database.transaction():
            for clip in clips:
                self._save(clip, None)

    def save_digests(self, clip: Clip) -> None:
        """Keep the digests that a clip has gained, unless it has been found changed meanwhile."""
        with self._database.transaction():
            stored = self.get(clip.id)
            if (stored.path, stored.version, stored.album) == (clip.path, clip.version, clip.album):
                _, info, *_ = packed(clip)
                self._database.rows("UPDATE sources SET info = ? WHERE id = ?", info, clip.id)

    def save_timecode(self, clip: Clip) -> None:
        self._database.check_writable()
        self._database.rows("UPDATE sources SET timecode = ? WHERE id = ?", clip.timecode, clip.id)

    def _select(self, clause: str, *values: object) -> list[Clip]:
        query = f"SELECT path, id, timecode, content, info, manifest, album FROM sources {clause}"
        with self._database.understanding():
            rows = self._database.rows(query, *values)
            return [unpacked(self._home / os.fsdecode(path), *row) for path, *row in rows]

    def _known(self, clip: Clip, in_place: Container[str] = ()) -> _Known | None:
        """The project's record of a clip, at the same place or at one that it has left."""
        here = self._select("WHERE path = ? ORDER BY rowid DESC", self._stored(clip.path))
        matches = list(filter(None, (self._match(each, clip) for each in here)))
        if matches:
            return min(matches, key=lambda each: each.how is Match.REPAIRED)
        for twin in self.twins(clip, lambda source: source not in in_place):
            has_left = is_same_place(twin.path, clip.path) or twin.is_offline()
            if has_left and (matched := self._match(twin, clip)):
                return matched
        return None

    def _match(self, known: Clip, found: Clip) -> _Known | None:
        if known.album:
            is_same = (
                known.share_in(found) if known.path == found.path else known.is_copied_in(found)
            )
            return _Known(known, Match.SAME) if is_same else None
        if self._was_logged_across_leaps(known, found):
            known = replace(known, keeps_leaps=True)
        how = match(known, found.timed_as(known), self._analysis)
        return _Known(known, how) if how else None

    def _was_logged_across_leaps(self, known: Clip, found: Clip) -> bool:
        """The first probe counted a leap in timestamps as time, and tags must not move."""
        was, now = known.probed.duration, found.probed.duration
        if known.probe_number or known.tape or known.content != found.content or was <= now + 1:
            return False
        if not self._database.rows("SELECT 1 FROM events WHERE instr(body, ?) LIMIT 1", known.id):
            return False
        return abs(found.timed_as(replace(known, keeps_leaps=True)).probed.duration - was) < 1

    def _keep(self, found: Clip, known: _Known) -> Clip:
        """As `_save`, but without waiting for the disk if nothing has changed."""
        clip = known.as_found(found)
        query = (
            "SELECT id, home, content, info, manifest, album FROM sources "
            "WHERE path = ? ORDER BY rowid DESC LIMIT 1"
        )
        row = clip.id, self._home_for(clip.path), *packed(clip)
        if self._database.rows(query, self._stored(clip.path)) == [row]:
            return clip
        with self._database.transaction():
            return self._save(found, known)

    def _save(self, found: Clip, known: _Known | None) -> Clip:
        clip = self._follow(found, *known) if known else found
        path = self._stored(clip.path)
        trust(os.fsdecode(path))
        self._database.rows(
            "INSERT INTO sources (id, path, home, timecode, content, info, manifest, album) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE "
            "SET (path, home, timecode, content, info, manifest, album) = (excluded.path, "
            "excluded.home, excluded.timecode, excluded.content, excluded.info, "
            "excluded.manifest, excluded.album)",
            *(clip.id, path, self._home_for(clip.path), clip.timecode, *packed(clip)),
        )
        # Of the clips that have been at one path, the last in order is the one there now.
        self._database.rows(
            "UPDATE sources SET rowid = (SELECT max(rowid) + 1 FROM sources) "
            "WHERE id = ? AND rowid < (SELECT max(rowid) FROM sources WHERE path = ?)",
            clip.id,
            path,
        )
        if clip.album:
            self._albums.note(clip.id, clip.album)
        return clip

    def _follow(self, found: Clip, compared: Clip, how: Match) -> Clip:
        """A source as it has been found again. Whatever analysis that outdates is discarded."""
        known = self.get(compared.id)  # Another program may have got there first.
        known = replace(known, keeps_leaps=compared.keeps_leaps)
        clip = _Known(known, how).as_found(found)
        if known.album and clip.album:
            if numbers := changed_chunks(known.album, clip.album):
                self._analysis.sample_again(clip.id, numbers)
        elif known.version == compared.version:
            if how in (Match.RETIMED, Match.REPAIRED):
                self._analysis.start_again(clip.id)
            elif how is Match.UNSURE:
                self._analysis.sample_again(clip.id)
        return clip

    def _stored(self, path: Path) -> bytes:
        """What is inside the project moves with it."""
        inside = path.is_relative_to(self._home)
        return os.fsencode(path.relative_to(self._home) if inside else path)

    def _home_for(self, path: Path) -> bytes | None:
        return None if path.is_relative_to(self._home) else os.fsencode(self._home)

    def unread(self, clip: Clip) -> list[Span]:
        """Where damage has been found to have taken a file's pictures."""
        return self._analysis.unread(clip)

    def save_unread(self, source: str, start: Fraction, end: Fraction) -> None:
        statement = "INSERT OR IGNORE INTO unread VALUES (?, ?, ?)"
        self._database.rows(statement, source, str(start), str(end))

    def playhead(self, source: str, operator: str = "") -> Fraction:
        query = "SELECT CAST(time AS BLOB) FROM playheads WHERE source = ? AND operator = ?"
        rows = self._database.derived_rows(query, source, operator)
        return next((self._playhead(source, stored) for (stored,) in rows), None) or Fraction(0)

    def save_playhead(self, source: str, time: Fraction, operator: str = "") -> None:
        statement = "INSERT OR REPLACE INTO playheads VALUES (?, ?, ?)"
        self._database.rows(statement, source, operator, str(time))

    def found(self, source: str) -> list[Entry]:
        """The recogniser's entries and suggestions, before the operator's word overrides any."""
        query = "SELECT category, start, end, origin, confidence FROM found WHERE source = ?"
        with suppress(DamagedError, *GARBLED):
            with self._database.reading():
                _, expected = self._scoring(source)
                rows = self._database.rows(f"{query} ORDER BY rowid", source)
            if not expected:
                check_found(rows, self.get(source), self._is_event)
            if expected in ("", checksum(rows)):
                return unpack_found(rows)
        self.garbled.add(source)
        return []

    def scored_as(self, source: str) -> str | None:
        """The revision that `found` reflects, or None if the source was never scored."""
        revision, _ = self._scoring(source)
        return None if source in self.garbled else revision or None

    def save_scored_as(self, source: str, revision: str) -> None:
        """Say that the entries that are saved already reflect a later revision too."""
        with self._database.transaction():
            self._save_scoring(source, revision, self._scoring(source)[1])

    def save_found(self, source: str, entries: Iterable[Entry], revision: str) -> None:
        rows = pack_found(entries)
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM found WHERE source = ?", [source])
            statement = "INSERT INTO found VALUES (?, ?, ?, ?, ?, ?)"
            connection.executemany(statement, ((source, *row) for row in rows))
            self._save_scoring(source, revision, checksum(rows))
        self.garbled.discard(source)

    def discard_all_damage(self) -> None:
        """Read every row of `unread`, `found` and `playheads`, and throw away what is damaged."""
        for clip in self.all():
            self.unread(clip)
            self.found(clip.id)
        for source in list(self.garbled):
            with self._database.repairing():
                self.save_found(source, (), "")
        query = (
            "SELECT playheads.rowid, id, CAST(time AS BLOB) "
            "FROM playheads JOIN sources ON id = source"
        )
        for row, source, stored in self._database.rows(query):
            if self._playhead(source, stored) is None:
                with self._database.repairing():
                    self._database.rows("DELETE FROM playheads WHERE rowid = ?", row)

    def _playhead(self, source: str, stored: bytes) -> Fraction | None:
        with suppress(*GARBLED):
            self.get(source).check_span(time := checked_time(stored), time)
            return time
        return None

    def _is_event(self, id_: str) -> bool:
        """A category's id is that of the event that added it."""
        return bool(self._database.rows("SELECT 1 FROM events WHERE id = ?", id_))

    def _scoring(self, source: str) -> tuple[str, str]:
        """The revision and the checksum of a source's found entries. Either may be empty."""
        query = "SELECT CAST(ifnull(scored_as, '') AS BLOB) FROM sources WHERE id = ?"
        [(stored,)] = self._database.rows(query, source)
        revision, _, expected = stored.decode(errors="replace").partition(_BEFORE_CHECKSUM)
        return revision, expected

    def _save_scoring(self, source: str, revision: str, expected: str) -> None:
        stored = _BEFORE_CHECKSUM.join([revision, expected])
        self._database.rows("UPDATE sources SET scored_as = ? WHERE id = ?", stored, source)
