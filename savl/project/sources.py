"""A project's sources, and the names that tell them apart."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Self

from savl.errors import SavlError, legible
from savl.media.album import Album
from savl.media.album_source import AlbumSource
from savl.media.content import content_id
from savl.media.file import FileSource
from savl.media.folders import FolderKind, folder_kind, place_of
from savl.media.live.address import without_secrets
from savl.media.live.tape import Tape
from savl.media.live.tape_source import TapeSource
from savl.media.source import MediaInfo, Source
from savl.media.timecode import Clock
from savl.project.entries import Entry, Origin
from savl.project.events import new_id
from savl.shares import is_trusted

_LEAST_SHARE_OF_A_COPY = 0.5
"""A folder that holds no more than this of another's photographs is a selection from it."""
_PHOTOGRAPHS = "photographs"
"""In place of a hash, since a folder stays the same source while its photographs come and go."""


@dataclass(frozen=True)
class Clip:
    """A video file, a folder of photographs or a recording, known by content so it can move."""

    id: str
    path: Path
    content: str
    probed: MediaInfo
    tape: Tape | None = field(default=None, compare=False)
    """A live source's timeline, whose folder is `path`."""
    album: Album | None = field(default=None, hash=False)
    """The photographs in the folder at `path`."""
    timecode: str | None = None
    """The start timecode that the user has given it, in place of any in `probed`."""

    @classmethod
    def probe(cls, path: Path) -> Self:
        """Read a file's or a folder's facts, or raise `SavlError` if it is not footage."""
        match folder_kind(path):
            case FolderKind.RECORDING:
                return cls.of_tape(Tape.load(path.resolve()))
            case FolderKind.PHOTOGRAPHS:
                album = Album.of(path.resolve())
                return cls(new_id(), album.folder, _PHOTOGRAPHS, album.probe(), album=album)
        with FileSource(path, threads=1) as source:
            return cls(new_id(), place_of(path), content_id(path), source.info)

    @classmethod
    def of_tape(cls, tape: Tape) -> Self:
        return cls(new_id(), tape.folder, tape.manifest.id, tape.manifest.first, tape)

    @property
    def info(self) -> MediaInfo:
        if self.tape:
            return self.tape.info
        return replace(self.probed, start_timecode=self.timecode) if self.timecode else self.probed

    @property
    def live(self) -> bool:
        """Whether pictures may still be added to it."""
        return self.tape is not None and self.tape.live

    @property
    def gaps(self) -> list[tuple[Fraction, Fraction]]:
        return self.tape.manifest.gaps if self.tape else []

    @property
    def gap_entries(self) -> list[Entry]:
        return [Entry("", *gap, Origin.GAP, given_id=f"gap@{gap[0]}") for gap in self.gaps]

    def check_unbroken(self, start: Fraction, end: Fraction) -> None:
        for lost, regained in self.gaps:
            if lost < end and start < regained:
                raise SavlError(f"An entry cannot run into the gap at {self.clock.timecode(lost)}.")

    def holds(self, time: Fraction) -> bool:
        """Whether there was a picture at a time, and it was kept."""
        if self.album:
            return self.album.can_read(self.album.number_at(time))
        return self.tape is None or self.tape.holds(time)

    def plays_from(self, time: Fraction) -> bool:
        """Whether the picture at a time, or else the first after the gap there, was kept."""
        return self.tape is None or self.holds(self.tape.manifest.first_picture(time))

    @cached_property
    def clock(self) -> Clock:
        return Clock(self.info.rate, self.info.start_timecode)

    def starting_at(self, label: str | None) -> Self:
        """The same file with a start timecode of the user's, or with None its own."""
        if label is None:
            return replace(self, timecode=None)
        if self.tape or self.album:
            raise SavlError(
                f"Only a video file can be given a start timecode. Shift {self.path.name} instead."
            )
        clock = Clock(self.probed.rate, label.strip())
        if ";" in label and not clock.drop_frame:
            raise SavlError(
                f"{label!r} is drop-frame, which {float(clock.rate):.5g} frames a second "
                "does not have. Write it with colons."
            )
        return replace(self, timecode=clock.label(0))

    def share_in(self, other: Clip) -> float:
        """How much of its content another clip has: all or none, except of photographs."""
        if self.album and other.album:
            return self.album.share_in(other.album)
        return self.content == other.content

    def is_copied_in(self, other: Clip) -> bool:
        return self.share_in(other) > _LEAST_SHARE_OF_A_COPY

    def is_offline(self) -> bool:
        """Whether its content is no longer at its path."""
        try:
            if self.album:
                return not self.album.share_in(Album.of(self.path))
            return not self.path.exists() if self.tape else content_id(self.path) != self.content
        except SavlError:
            return True

    def found_again(self, found: Clip) -> Clip:
        """This clip, with its times and timecode unchanged, as it has just been probed."""
        if self.album and found.album:
            album = found.album.after(self.album)
            probed = replace(self.probed, duration=album.duration)
            return replace(self, path=found.path, probed=probed, album=album)
        return replace(found, id=self.id, timecode=self.timecode)

    def open(self, *, threads: int = 0) -> Source:
        if self.tape:
            return TapeSource(self.tape, threads=threads)
        if self.album:
            return AlbumSource(self.album, self.info)
        if content_id(self.path) != self.content:
            raise SavlError(f"{self.path} has been replaced by another file since it was added.")
        return FileSource(self.path, threads=threads)


def display_names(clips: Sequence[Clip]) -> dict[str, str]:
    """By id: the file's name, or its whole path where files in two folders share a name.

    Footage that a later clip has overwritten is marked as replaced, and numbered.
    """
    latest = {clip.path: clip.id for clip in clips}
    uses = Counter(path.name for path in latest)
    replacements: Counter[Path] = Counter()
    names = {}
    for clip in clips:
        name = clip.path.name if uses[clip.path.name] == 1 else clip.path
        names[clip.id] = legible(str(name))
        if clip.id != latest[clip.path]:
            replacements[clip.path] += 1
            names[clip.id] += f" (replaced {replacements[clip.path]})"
    return names


def find_clip(clips: Sequence[Clip], name: str) -> Clip:
    """The clip that a user means by a path, a name with or without its extension, or an address."""
    name = without_secrets(name)
    path, names = Path(name), display_names(clips)
    # A file that was overwritten and added again is there twice; the later one is meant.
    by_path = {clip.path: clip for clip in clips}
    matches = [
        c for c in by_path.values() if c.path.name == path.name and is_same_place(c.path, path)
    ]
    matches = matches or [c for c in clips if names[c.id] == name]
    tail = len(path.parts)
    matches = matches or [c for c in by_path.values() if c.path.parts[-tail:] == path.parts]
    matches = matches or [
        c for c in by_path.values() if c.path.stem == name or is_same_place(c.path, path)
    ]
    matches = matches or [c for c in clips if c.tape and c.tape.manifest.source == name]
    if len(matches) == 1:
        return matches[0]
    known = ", ".join(names[clip.id] for clip in matches or clips) or "none"
    if matches:
        raise SavlError(f"Several sources are called {name!r}. Give one of: {known}.")
    raise SavlError(f"There is no source {name!r}. The sources are: {known}.")


def is_same_place(one: Path, other: Path) -> bool:
    """`other` may come from someone else's spreadsheet."""
    return is_trusted(other) and os.path.realpath(one) == os.path.realpath(other)
