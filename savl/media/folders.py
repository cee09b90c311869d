"""What a folder is, when it is named as a source."""

import os
from collections.abc import Collection
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

from natsort import natsorted, ns

from savl.errors import SavlError
from savl.media.live.manifest import is_recording
from savl.typed import composed

PHOTOGRAPH_SUFFIXES = frozenset(
    {".avif", ".bmp", ".gif", ".heic", ".heif", ".hif", ".jpeg", ".jpg", ".png"}
    | {".tif", ".tiff", ".webp"}
)
VIDEO_SUFFIXES = frozenset(
    {".3g2", ".3gp", ".asf", ".avi", ".divx", ".dv", ".f4v", ".flv", ".gxf", ".m4v", ".mkv"}
    | {".mov", ".mp4", ".mxf", ".ogv", ".qt", ".rmvb", ".webm", ".wmv", ".wtv", ".y4m"}
    | {".m1v", ".m2t", ".m2ts", ".m2v", ".mpeg", ".mpg", ".mts", ".tod", ".ts", ".vob", ".vro"}
    | {".264", ".265", ".dav", ".h264", ".h265", ".hevc", ".insv", ".ivf", ".mjpeg", ".mjpg"}
)
"""Those that leave no doubt, so that a file which will not play is reported as bad."""


class FolderKind(Enum):
    RECORDING = auto()
    PHOTOGRAPHS = auto()


def folder_kind(path: Path) -> FolderKind | None:
    """None for a file, and for a folder that is not a source."""
    with suppress(OSError):
        if is_recording(path):
            return FolderKind.RECORDING
        if any(_is_one_of(child, PHOTOGRAPH_SUFFIXES) for child in path.iterdir()):
            return FolderKind.PHOTOGRAPHS
    return None


def place_of(path: Path) -> Path:
    """A file's whole path. A link keeps its own name, which is the one that the user knows."""
    return path.parent.resolve() / path.name


def as_stored(path: Path) -> Path:
    """A path as the disk spells it, which may have its accents composed or apart."""
    if str(path).isascii() or os.path.lexists(path):
        return path
    parent, name = as_stored(path.parent), composed(path.name)
    with suppress(OSError, ValueError):
        return next((each for each in parent.iterdir() if composed(each.name) == name), path)
    return path


def files_in(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """Those that are not hidden, in natural order: 2 before 10, whatever the case."""
    try:
        files = sorted(child for child in folder.iterdir() if _is_one_of(child, suffixes))
    except OSError as error:
        raise SavlError(f"{folder} cannot be read: {error.strerror}.") from error
    return natsorted(files, key=lambda file: file.stem, alg=ns.IGNORECASE)


def _is_one_of(path: Path, suffixes: Collection[str]) -> bool:
    return path.suffix.lower() in suffixes and not path.name.startswith(".") and path.is_file()
