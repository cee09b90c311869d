"""A folder of photographs as a timeline, on which each has one second for good."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, floor
from pathlib import Path
from typing import Self
from unicodedata import normalize

from savl.arrays import Picture
from savl.errors import SavlError
from savl.media.content import FileVersion, Stamp, content_id
from savl.media.folders import PHOTOGRAPH_SUFFIXES, files_in
from savl.media.pictures import picture_size, read_picture
from savl.media.source import MediaInfo

_ID_BLOCK_BYTES = 4096
"""Small, since every photograph in a folder is identified whenever it is opened."""


@dataclass(frozen=True)
class Photograph:
    name: str
    content: str
    """Empty if the file could not be read at all."""
    present: bool = True
    """Whether it was in the folder when that was last opened."""
    version: FileVersion | None = None

    @classmethod
    def of(cls, file: Path) -> Self:
        """Its digest is left to be taken as it is analysed."""
        try:
            version = FileVersion(Stamp.of(file))
            return cls(file.name, content_id(file, _ID_BLOCK_BYTES), version=version)
        except SavlError:
            return cls(file.name, "")

    def is_in(self, file: Path, *, trust_date: bool = False) -> bool:
        """Whether a file with the same content id is this very photograph."""
        try:
            return self.version is None or self.version.is_in(file, trust_date=trust_date)
        except SavlError:
            return False

    def is_outdated_by(self, later: Photograph) -> bool:
        """Whether what now has its place has to be looked at again."""
        was, now = self.version, later.version
        return self.present != later.present or bool(was and now and was.may_be_outdated_by(now))

    def found_again(self, found: Photograph) -> Photograph:
        was, now = self.version, found.version
        return replace(found, version=replace(now, digest=was.digest)) if was and now else found


@dataclass(frozen=True)
class Album:
    """Photograph n is frame n, and is on screen from n seconds up to n + 1."""

    folder: Path
    photographs: tuple[Photograph, ...]

    @classmethod
    def of(cls, folder: Path) -> Self:
        """A folder as it is now, in natural order of name."""
        files = files_in(folder, PHOTOGRAPH_SUFFIXES)
        return cls(folder, tuple(map(Photograph.of, files)))

    def probe(self) -> MediaInfo:
        """The size is that of the first photograph that can be read."""
        cause = ""
        for photograph in self.photographs:
            try:
                size = picture_size(self.folder / photograph.name)
            except SavlError as error:
                cause = cause or f" {error}"
            else:
                return MediaInfo(*size, Fraction(1), self.duration, None, "photographs")
        raise SavlError(f"None of the photographs in {self.folder} can be read.{cause}")

    @property
    def duration(self) -> Fraction:
        return Fraction(len(self.photographs))

    def number_at(self, time: Fraction) -> int:
        """That of the photograph on screen, or of the first or last for a time outside them."""
        return min(max(floor(time), 0), len(self.photographs) - 1)

    def files(self, start: Fraction, end: Fraction) -> list[Path]:
        """The photographs in a range, including any that have since left the folder."""
        return [self.folder / each.name for each in self.photographs[floor(start) : ceil(end)]]

    def time_of(self, name: str) -> Fraction:
        """When the photograph with a file name comes on screen."""
        wanted = normalize("NFC", name)  # A Mac stores an accent apart from its letter.
        named = [
            (each.present, each.name == name, n)
            for n, each in enumerate(self.photographs)
            if normalize("NFC", each.name) == wanted
        ]
        if not named:
            raise SavlError(f"There is no photograph {name!r} in {self.folder}.")
        return Fraction(max(named)[-1])

    def read(self, number: int, longest_side: int) -> Picture:
        photograph = self.photographs[number]
        file = self.folder / photograph.name
        if not photograph.present or not file.exists():
            raise SavlError(f"{file} is no longer in its folder.")
        if Photograph.of(file).content != photograph.content or not photograph.is_in(file):
            raise SavlError(f"{file} has changed since its folder was opened.")
        return read_picture(file, longest_side)

    def can_read(self, number: int) -> bool:
        try:
            self.read(number, 1)
        except SavlError:
            return False
        return True

    def share_in(self, other: Album) -> float:
        """How many of its photographs another album has too, from 0 to 1."""
        own, others = self._contents(), other._contents()
        return len(own & others) / max(len(own), 1)

    def _contents(self) -> set[str]:
        return {each.content for each in self.photographs if each.present and each.content}

    def after(self, earlier: Album) -> Self:
        """The same photographs, placed so that every time means what it did in `earlier`.

        Those that have gone leave their places empty, and new ones follow the rest.
        """
        places = [replace(each, present=False) for each in earlier.photographs]
        has_moved = self.folder != earlier.folder

        def is_same(place: Photograph, found: Photograph) -> bool:
            # A move or a copy keeps the date, so a folder is relinked without reading it through.
            return place.is_in(self.folder / found.name, trust_date=has_moved)

        # By content alone only afterwards, so that copies of one picture keep their own places.
        found = [each for each in self.photographs if each.present]
        unplaced = _fill(places, found, lambda each: (each.name, each.content), is_same)
        unplaced = _fill(places, unplaced, lambda each: each.content or each, is_same)
        return replace(self, photographs=(*places, *unplaced))


def _fill(
    places: list[Photograph],
    found: list[Photograph],
    key: Callable[[Photograph], Hashable],
    is_same: Callable[[Photograph, Photograph], bool],
) -> list[Photograph]:
    """Put photographs in the empty places that match them, and return those left over."""
    empty: dict[Hashable, deque[int]] = defaultdict(deque)
    for number, place in enumerate(places):
        if not place.present:
            empty[key(place)].append(number)
    left_over = []
    for photograph in found:
        numbers = empty[key(photograph)]
        if (own := next((n for n in numbers if is_same(places[n], photograph)), None)) is None:
            left_over.append(photograph)
        else:
            numbers.remove(own)
            places[own] = places[own].found_again(photograph)
    return left_over
