"""How a project keeps the order of a folder's photographs, and finds the folder that had one."""

import json
from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path, PurePath

from savl.media.album import Album, Photograph
from savl.media.content import FileVersion
from savl.project.database import Database
from savl.project.features import CHUNK_SECONDS


def pack_album(album: Album) -> str:
    # Not by pydantic, which refuses a file name whose bytes are not text.
    return json.dumps([(each.name, each.content, each.present) for each in album.photographs])


def unpack_album(packed: str, folder: Path, versions: Sequence[FileVersion | None] = ()) -> Album:
    """A name that has been tampered with leads nowhere but into the folder."""
    rows = json.loads(packed)
    pairs = zip(rows, versions if len(versions) == len(rows) else [None] * len(rows), strict=True)
    photographs = (
        Photograph(PurePath(name).name, content, present, version)
        for (name, content, present), version in pairs
    )
    return Album(folder, tuple(photographs))


def changed_chunks(before: Album, after: Album) -> set[int]:
    """The numbers of the chunks in which a photograph has come or gone, or may have changed."""
    places = enumerate(zip_longest(before.photographs, after.photographs))
    return {n // CHUNK_SECONDS for n, (was, now) in places if not was or was.is_outdated_by(now)}


class AlbumIndex:
    """The sources that have held each photograph, so that a new folder is not compared with all."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._sources: dict[str, dict[str, None]] = defaultdict(dict)
        self._read_at: int | None = None

    def sharing(self, album: Album) -> list[str]:
        """The sources that have any of an album's photographs, the latest first."""
        with self._database.reading():
            # This changes only when another program writes.
            [(now,)] = self._database.rows("PRAGMA data_version")
            if now != self._read_at:
                self._read()
                self._read_at = now
            sources: dict[str, None] = {}
            for each in album.photographs:
                sources |= self._sources.get(each.content, {})
        return list(reversed(sources))

    def note(self, source: str, album: Album) -> None:
        for each in album.photographs:
            self._sources[each.content][source] = None

    def _read(self) -> None:
        query = "SELECT id, album FROM sources WHERE album NOT NULL ORDER BY rowid"
        with self._database.understanding():
            for source, packed in self._database.rows(query):
                for _, content, _ in json.loads(packed):
                    self._sources[content][source] = None
