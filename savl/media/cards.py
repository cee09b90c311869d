"""What cameras and file systems leave beside footage."""

import re
from pathlib import Path

from savl.media.sniffing import is_video

RAW_VIDEO_SUFFIXES = frozenset({".ari", ".arx", ".braw", ".crm", ".nev", ".r3d"})
"""Footage that only its maker's software decodes."""

_SIDECAR_SUFFIXES = frozenset(
    {".lrv", ".lrf", ".thm", ".scr", ".xml", ".xmp", ".bim", ".cif", ".cpi", ".moi"}
    | {".sidecar", ".srt", ".wav"}
)
PROXY_FOLDERS = frozenset({"proxy", "proxies"})
_NEVER_FOOTAGE = PROXY_FOLDERS | frozenset(
    {"thmbnl", "avchdtn", "canonmsc", "__macosx", "lost+found"}
    | {"$recycle.bin", "system volume information", "@eadir", "#recycle", "#snapshot"}
)
_SONY = frozenset({"sub", "general", "userdata"})
_BY_PRODUCTS_UNDER = {
    "xdroot": _SONY,
    "m4root": _SONY,
    "proav": _SONY,
    "contents": frozenset({"audio", "icon", "voice"}),
    "misc": frozenset({"thm"}),
}
"""Names that are common enough to mean something only inside a camera's own folder."""
_SONY_INDEX = "MEDIAPRO.XML"
_PROXY_NAME = re.compile(r"(.+?)(?:_proxy|_p|s03)", re.IGNORECASE)
_POSTER_SUFFIXES = frozenset({".jpeg", ".jpg", ".png"})
_POSTER_NAMES = frozenset({"cover", "fanart", "folder", "poster"})
_TOP_FOLDERS = frozenset({"dcim", "xdroot", "m4root", "proav", "bpav", "avchd", "sd_video"})
_LAYOUTS = ("PRIVATE/M4ROOT", "PRIVATE/XDROOT", "PRIVATE/AVCHD", "CONTENTS/CLIP*")


def is_by_product(path: Path) -> bool:
    """Whether a file or folder is hidden, or is of proxies, thumbnails or a camera's records."""
    name, parent = path.name.lower(), path.absolute().parent
    return (
        (name.startswith(".") and name != "..")
        or name in _NEVER_FOOTAGE
        or name in _BY_PRODUCTS_UNDER.get(parent.name.lower(), ())
        or (name in _SONY and (parent / _SONY_INDEX).exists())  # A card copied under a new name.
        or (path.suffix.lower() in _SIDECAR_SUFFIXES and not path.is_dir())
        or (name.startswith("lrv_") and name.endswith(".insv"))
        or _is_beside_its_original(path)
    )


def is_video_or_raw(path: Path) -> bool:
    return path.suffix.lower() in RAW_VIDEO_SUFFIXES or is_video(path)


def original_stem(path: Path) -> str | None:
    """The name of the file that this would be a proxy of, without its extension."""
    return proxy[1] if (proxy := _PROXY_NAME.fullmatch(path.stem)) else None


def are_posters(pictures: list[Path], videos: list[Path]) -> bool:
    """Whether a folder's pictures are there only to stand for its videos."""
    names = _POSTER_NAMES | {name.lower() for v in videos for name in (v.stem, v.name)}
    return bool(videos) and all(
        each.suffix.lower() in _POSTER_SUFFIXES and each.stem.lower() in names for each in pictures
    )


def is_on_a_card(folder: Path) -> bool:
    """Whether a folder is the top of a camera's card or of a copy of one, or is inside it."""
    folder = folder.resolve()
    if any(part.lower() in _TOP_FOLDERS for part in folder.parts) or _has_card_layout(folder):
        return True
    return any(
        _has_card_layout(above)
        for above in folder.parents
        if above.is_mount() or folder.relative_to(above).parts[0] in ("CONTENTS", "PRIVATE")
    )


def _has_card_layout(folder: Path) -> bool:
    return any(any(folder.glob(layout)) for layout in _LAYOUTS) or any(
        child.name.lower() in _TOP_FOLDERS or child.suffix.lower() == ".braw"
        for child in folder.glob("*")
    )


def _is_beside_its_original(path: Path) -> bool:
    if not (stem := original_stem(path)) or not is_video_or_raw(path):
        return False
    suffixes = {path.suffix, ".MXF", ".mxf", ".MOV", ".mov", ".MP4", ".mp4", ".CRM"}
    return any(path.with_name(stem + suffix).exists() for suffix in suffixes)
