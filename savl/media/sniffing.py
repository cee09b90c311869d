"""Whether a file is footage: by its extension if that says, and otherwise by what is in it."""

from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path

import av

from savl.errors import SavlError
from savl.media.folders import PHOTOGRAPH_SUFFIXES, VIDEO_SUFFIXES
from savl.media.opening import open_video

_DOCUMENTS = frozenset(
    {".doc", ".docx", ".key", ".numbers", ".odp", ".ods", ".odt", ".pages", ".pdf", ".ppt"}
    | {".pptx", ".rtf", ".xls", ".xlsx", ".ai", ".eps", ".ico", ".indd", ".psd", ".otf", ".ttf"}
    | {".csv", ".html", ".json", ".log", ".md", ".txt", ".vtt", ".xml"}
    | {".db", ".npy", ".npz", ".sqlite", ".7z", ".gz", ".rar", ".tar", ".zip"}
    | {".a", ".dll", ".dmg", ".dylib", ".exe", ".jar", ".msi", ".o", ".pkg", ".pyc", ".so"}
    # Sound, editors' projects and caches, and discs' indexes.
    | {".aac", ".ac3", ".aif", ".aiff", ".bwf", ".caf", ".flac", ".m4a", ".mka", ".mp3", ".opus"}
    | {".wav", ".wma", ".aaf", ".aep", ".avb", ".avp", ".blend", ".cfa", ".cube", ".drp", ".mdb"}
    | {".pek", ".pmr", ".prproj", ".sfk", ".veg", ".bdm", ".bdmv", ".bup", ".clpi", ".idx", ".ifo"}
    | {".bnp", ".inp", ".int", ".mpl", ".mpls", ".sub", ".sup", ".tdt", ".tid"}
)
_UNFINISHED_COPIES = frozenset(
    {".crdownload", ".download", ".filepart", ".part", ".partial", ".tmp"}
)
_SINGLE_PICTURES = frozenset(
    {".arw", ".cin", ".cr2", ".cr3", ".dng", ".dpx", ".exr", ".j2k", ".jp2", ".nef", ".orf"}
    | {".raf", ".rw2", ".tga"}
)
_MOSTLY_SOUND = frozenset({".ogg", ".rm"})
_NOT_MENTIONED = _DOCUMENTS | PHOTOGRAPH_SUFFIXES | _MOSTLY_SOUND
_NOT_OPENED = _DOCUMENTS | PHOTOGRAPH_SUFFIXES | _UNFINISHED_COPIES | _SINGLE_PICTURES
_HEAD_BYTES = 8192
_LEAST_BYTES_OF_FOOTAGE = 32_000
_REMEMBERED_FILES = 10_000


def is_video(path: Path) -> bool:
    """Whether a file is named as a video is, or has an unfamiliar extension and plays."""
    suffix = path.suffix.lower()
    if suffix in VIDEO_SUFFIXES:
        return True
    with suppress(OSError):
        if suffix not in _NOT_OPENED and path.is_file():
            status = path.stat()
            return _plays(path.absolute(), (status.st_size, status.st_ctime_ns))
    return False


def may_be_footage(path: Path) -> bool:
    """Whether a file that is not a video is worth a mention: it is no document, nor tiny."""
    try:
        return (
            path.suffix.lower() not in _NOT_MENTIONED
            and path.is_file()
            and path.stat().st_size >= _LEAST_BYTES_OF_FOOTAGE
            and not _is_text(path)
        )
    except OSError:
        return True


@lru_cache(maxsize=_REMEMBERED_FILES)
def _plays(path: Path, _version: object) -> bool:
    """A watch asks again every few seconds. One picture alone is a still."""
    with suppress(SavlError, av.FFmpegError):
        if not _is_text(path):
            container, stream = open_video(path)
            with container:
                return len(list(islice(container.decode(stream), 2))) == 2
    return False


def _is_text(path: Path) -> bool:
    with path.open("rb") as file:
        return b"\0" not in file.read(_HEAD_BYTES)
