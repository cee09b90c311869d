"""The video files that the start page may see and open."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from savl.errors import SavlError
from savl.media.live.manifest import is_recording

_EXTENSIONS = {
    *(".3gp", ".avi", ".dv", ".flv", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4"),
    *(".mpeg", ".mpg", ".mts", ".mxf", ".ogv", ".ts", ".vob", ".webm", ".wmv"),
}
# One answer for all, so that it does not reveal what exists elsewhere.
_OUT_OF_REACH = "That is not footage in an allowed folder. `savl log --allow DIR` allows another."


@dataclass(frozen=True)
class Listing:
    folder: Path
    parent: Path | None
    folders: list[Path]
    videos: list[Path]


class Library:
    """Links are followed before anything is judged, and what is hidden stays hidden."""

    def __init__(self, roots: Iterable[Path]) -> None:
        self.roots = list(dict.fromkeys(root.resolve() for root in roots))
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
        return Listing(
            folder,
            folder.parent if folder != folder.parent and self._has_folder(folder.parent) else None,
            [each for each in children if self._has_folder(each) and not self.has_video(each)],
            [each for each in children if self.has_video(each)],
        )

    def video(self, path: Path) -> Path:
        if not self.has_video(path):
            raise SavlError(_OUT_OF_REACH)
        return path.resolve()

    def has_video(self, path: Path) -> bool:
        """Whether this is a video file or a recording that may be opened."""
        with suppress(OSError):
            if real := self._within(path):
                return is_recording(real) or (real.is_file() and real.suffix.lower() in _EXTENSIONS)
        return False

    def _has_folder(self, path: Path) -> bool:
        with suppress(OSError):
            if real := self._within(path):
                return real.is_dir()
        return False

    def _within(self, path: Path) -> Path | None:
        try:
            real = path.resolve()
        except (RuntimeError, ValueError):  # A loop of links, or a null character.
            return None
        routes = (real.relative_to(root) for root in self.roots if real.is_relative_to(root))
        visible = any(not any(part.startswith(".") for part in route.parts) for route in routes)
        return real if visible else None


def _alphabetical(path: Path) -> str:
    return path.name.casefold()


def _can_be_sent(path: Path) -> bool:
    """JSON cannot carry a name whose bytes are not text."""
    return str(path).encode(errors="ignore").decode() == str(path)
