"""The footage that the page may see and open."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from savl.errors import SavlError
from savl.media.folders import (
    PHOTOGRAPH_SUFFIXES,
    FolderKind,
    files_in,
    folder_kind,
)
from savl.media.sniffing import is_video

# One answer for all, so that it does not reveal what exists elsewhere.
_OUT_OF_REACH = "That is not footage in an allowed folder. `savl log --allow DIR` allows another."


@dataclass(frozen=True)
class Listing:
    folder: Path
    parent: Path | None
    folders: list[Path]
    videos: list[Path]
    photographs: int
    """How many the folder itself would be opened with."""


class Library:
    """Links are followed before anything is judged, and what is hidden stays hidden."""

    def __init__(self, roots: Iterable[Path]) -> None:
        self.roots = list(filter(_can_be_sent, dict.fromkeys(root.resolve() for root in roots)))
        for root in self.roots:
            if not root.is_dir():
                raise SavlError(f"{root} is not a folder.")

    def listing(self, folder: Path) -> Listing:
        if not self._has_folder(folder):
            raise SavlError(_OUT_OF_REACH)
        folder = folder.resolve()
        try:
            children = sorted(filter(_can_be_sent, folder.iterdir()), key=_alphabetical)
        except OSError as error:
            raise SavlError(f"{folder} cannot be read: {error.strerror}.") from error
        videos = [each for each in children if self._is_video(each)]
        return Listing(
            folder,
            folder.parent if folder != folder.parent and self._has_folder(folder.parent) else None,
            [each for each in children if self._has_folder(each) and each not in videos],
            videos,
            len(self._photographs(folder)),
        )

    def video(self, path: Path) -> Path:
        if not self.has_video(path):
            raise SavlError(_OUT_OF_REACH)
        return path.resolve()

    def is_under_a_root(self, path: Path) -> bool:
        """Judged by its name alone, since even looking at a network path would contact its host."""
        return any(path.is_relative_to(root) for root in self.roots)

    def has_video(self, path: Path) -> bool:
        """Whether this is a video, a recording or a folder of photographs that may be opened."""
        return self._is_video(path) or bool(self._photographs(path))

    def _is_video(self, path: Path) -> bool:
        with suppress(OSError):
            if real := self._within(path):
                if real.is_file():
                    return is_video(real)
                return folder_kind(real) is FolderKind.RECORDING and self._reaches(real.iterdir())
        return False

    def _photographs(self, folder: Path) -> list[Path]:
        """None at all if any is a link to something out of reach, as they open together."""
        if not self._has_folder(folder) or folder_kind(folder) is not FolderKind.PHOTOGRAPHS:
            return []
        files = files_in(folder, PHOTOGRAPH_SUFFIXES)
        return files if self._reaches(files) else []

    def _reaches(self, files: Iterable[Path]) -> bool:
        return all(self._within(file) for file in files if file.is_symlink())

    def _has_folder(self, path: Path) -> bool:
        with suppress(OSError):
            if real := self._within(path):
                return real.is_dir()
        return False

    def _within(self, path: Path) -> Path | None:
        if not self.is_under_a_root(path.absolute()):
            return None
        try:
            real = path.resolve()
        except RuntimeError, ValueError:  # A loop of links, or a null character.
            return None
        routes = (real.relative_to(root) for root in self.roots if real.is_relative_to(root))
        visible = any(not any(part.startswith(".") for part in route.parts) for route in routes)
        return real if visible else None


def _alphabetical(path: Path) -> str:
    return path.name.casefold()


def _can_be_sent(path: Path) -> bool:
    """JSON cannot carry a name whose bytes are not text."""
    return str(path).encode(errors="ignore").decode() == str(path)
