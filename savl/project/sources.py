"""A project's sources, and the names that tell them apart."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Self
from unicodedata import normalize

from savl.errors import SavlError, legible
from savl.media.album import Album
from savl.media.album_source import AlbumSource
from savl.media.content import FileVersion, content_id
from savl.media.file import FileSource
from savl.media.folders import FolderKind, folder_kind, place_of
from savl.media.live.address import without_secrets
from savl.media.live.manifest import Manifest
from savl.media.live.tape import Tape
from savl.media.live.tape_source import TapeSource
from savl.media.source import MediaInfo, Source
from savl.media.timecode import Clock
from savl.project.entries import Entry, Origin
from savl.project.events import new_id
from savl.shares import is_trusted
from savl.typed import in_ascii, undecorated

PROBE_NUMBER = 1
"""Raised whenever probing gives other facts than it did, so that stored ones are read again."""

_LONGEST_OVERRUN = 600
"""In seconds. Pictures may go on past the duration that their file states."""
_LONGEST_CRASH_LOSS = 30
"""In seconds. Pictures are shown from memory before they reach the disk."""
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
    version: FileVersion | None = field(default=None, hash=False)
    """A video file's bytes when it was probed."""
    probe_number: int = field(default=PROBE_NUMBER, compare=False)
    keeps_leaps: bool = False
    """Whether it was logged on a timeline that counts the leaps in its timestamps as time."""

    @classmethod
    def probe(cls, path: Path) -> Self:
        """Read a file's or a folder's facts, or raise `SavlError` if it is not footage."""
        match folder_kind(path):
            case FolderKind.RECORDING:
                return cls.of_tape(Tape.load(path.resolve()))
            case FolderKind.PHOTOGRAPHS:
                album = Album.of(path.resolve())
                return cls(new_id(), album.folder, _PHOTOGRAPHS, album.probe(), album=album)
        content, place = content_id(path), place_of(path)
        version = FileVersion.of(place)
        with FileSource(path, threads=1) as source:
            return cls(new_id(), place, content, source.info, version=version)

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
    def label(self) -> str:
        """What the user calls it, if it is a feed that was given a name."""
        return self.tape.manifest.name if self.tape else ""

    @property
    def last_shown(self) -> Fraction:
        """The latest time that a page may have shown, which a crash can leave past the end."""
        return self.info.duration + (_LONGEST_CRASH_LOSS if self.tape else 0)

    @property
    def unpictured(self) -> list[tuple[Fraction, Fraction]]:
        """Its gaps, and whatever a crash may have taken from the end of a recording."""
        has_ended = self.tape and self.tape.manifest.closed
        return [*self.gaps, (self.info.duration, self.last_shown)] if has_ended else self.gaps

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

    def check_span(self, start: Fraction, end: Fraction) -> None:
        """Raise `ValueError` for stored times that cannot be this clip's."""
        if not -1 < start <= end <= self.info.duration + _LONGEST_OVERRUN:
            raise ValueError(start, end)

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
        clock = Clock(self.probed.rate, label := in_ascii(label))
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

    def is_up_to_date(self) -> bool:
        """Whether it is plain at a glance that probing a video file again would say the same."""
        with suppress(SavlError):
            if self.version and self.probe_number >= PROBE_NUMBER:
                return self.version.is_untouched(self.path)
        return False

    def is_offline(self) -> bool:
        """Whether its content is no longer at its path."""
        try:
            return not self._is_at_its_path()
        except SavlError:
            return True

    def is_replaced(self) -> bool:
        """Whether something else is at its path, rather than nothing that can be read."""
        try:
            return not self._is_at_its_path()
        except SavlError:
            return False

    def reopened(self) -> Clip:
        """Probed afresh. A project may be someone else's, so a path is trusted only for content."""
        if not self.is_offline() and self.is_copied_in(found := Clip.probe(self.path)):
            return found
        raise SavlError(f"{self.path} is offline. Plug in its disk, or find it with `savl relink`.")

    def found_again(self, found: Clip) -> Clip:
        """This clip, with its times and timecode unchanged, as it has just been probed."""
        if self.album and found.album:
            album = found.album.after(self.album)
            probed = replace(self.probed, duration=album.duration)
            return replace(self, path=found.path, probed=probed, album=album)
        if self.version and found.version and not found.version.digest:
            found = replace(found, version=replace(found.version, digest=self.version.digest))
        return found.in_place_of(self)

    def in_place_of(self, known: Clip) -> Self:
        """This clip with another's id and start timecode."""
        timecode = known.timecode
        try:
            Clock(self.probed.rate, timecode)
        except SavlError:  # The rate has been corrected, and a second now has fewer frames.
            seconds = Fraction(known.clock.start_frame, known.clock.base)
            clock = Clock(self.probed.rate)
            timecode = clock.label(int(seconds * clock.base))
        was, now = known.probed, self.timed_as(known).probed
        is_same = was.start_timecode == now.start_timecode
        probed = replace(
            now, former_timecode=was.former_timecode if is_same else was.start_timecode
        )
        return replace(
            self, id=known.id, probed=probed, timecode=timecode, keeps_leaps=known.keeps_leaps
        )

    def timed_as(self, known: Clip) -> Self:
        """This clip on another's timeline, if that keeps its leaps."""
        if not known.keeps_leaps or self.keeps_leaps or self.version is None:
            return self
        with FileSource(self.path, threads=1, keep_leaps=True) as source:
            return replace(self, probed=source.info, keeps_leaps=True)

    def open(self, *, threads: int = 0) -> Source:
        if self.album:
            return AlbumSource(self.album, self.info)
        if not self.live and self.is_replaced():
            raise SavlError(f"{self.path} has been replaced by another file since it was added.")
        if self.tape:
            return TapeSource(self.tape, threads=threads)
        return FileSource(self.path, threads=threads, keep_leaps=self.keeps_leaps)

    def _is_at_its_path(self) -> bool:
        if self.album:
            return bool(self.album.share_in(Album.of(self.path)))
        if self.tape:
            return Manifest.read(self.path).id == self.content
        if content_id(self.path) != self.content:
            return False
        return self.version is None or self.version.is_in(self.path)


def display_names(clips: Sequence[Clip]) -> dict[str, str]:
    """By id: the file's name, or its whole path where files in two folders share a name.

    A feed goes by its label, with its folder's name too if another source has the same.
    Footage that a later clip has overwritten is marked as replaced, and numbered.
    """
    latest = {clip.path: clip.id for clip in clips}
    uses = Counter(path.name for path in latest)
    labels = Counter(clip.label for clip in clips if clip.label) + uses
    replacements: Counter[Path] = Counter()
    names = {}
    for clip in clips:
        name = clip.path.name if uses[clip.path.name] == 1 else clip.path
        if clip.label:
            name = clip.label if labels[clip.label] == 1 else f"{clip.label} ({name})"
        names[clip.id] = legible(str(name))
        if clip.id != latest[clip.path]:
            replacements[clip.path] += 1
            names[clip.id] += f" (replaced {replacements[clip.path]})"
    return names


def find_clip(clips: Sequence[Clip], name: str) -> Clip:
    """The clip that a user means by a path, a name with or without its extension, or an address."""
    name, names = without_secrets(name), display_names(clips)
    matches = (
        _called(clips, names, name, str)
        or _called(clips, names, name, _composed)
        or _called(clips, names, undecorated(name), _composed)
    )
    if len(matches) == 1:
        return matches[0]
    known = ", ".join(names[clip.id] for clip in matches or clips) or "none"
    if matches:
        raise SavlError(f"Several sources are called {name!r}. Give one of: {known}.")
    raise SavlError(f"There is no source {name!r}. The sources are: {known}.")


def _called(
    clips: Sequence[Clip], names: dict[str, str], name: str, spelt: Callable[[str], str]
) -> list[Clip]:
    """The clips that fit a name best, when names are compared as `spelt` writes them."""
    name = spelt(name)
    path = Path(name)
    # A file that was overwritten and added again is there twice; the later one is meant.
    by_path = {clip.path: clip for clip in clips}
    latest = [(clip, at if spelt is str else Path(spelt(str(at)))) for at, clip in by_path.items()]

    def is_there(clip: Clip) -> bool:
        return is_same_place(clip.path, path, spelt)

    return (
        [clip for clip, at in latest if at.name == path.name and is_there(clip)]
        or [clip for clip in clips if spelt(names[clip.id]) == name]
        or [clip for clip, at in latest if at.parts[-len(path.parts) :] == path.parts]
        or [clip for clip, at in latest if at.stem == name or is_there(clip)]
        or [clip for clip in clips if clip.label and spelt(clip.label) == name]
        or [clip for clip in clips if clip.tape and spelt(clip.tape.manifest.source) == name]
    )


def _composed(name: str) -> str:
    """A Mac stores an accent apart from its letter, and a keyboard types them as one."""
    return normalize("NFC", name)


def is_same_place(one: Path, other: Path, spelt: Callable[[str], str] = str) -> bool:
    """`other` may come from someone else's spreadsheet."""
    return is_trusted(other) and spelt(os.path.realpath(one)) == spelt(os.path.realpath(other))
