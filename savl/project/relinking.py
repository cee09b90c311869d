"""Finding, by their content, the sources that are no longer where a project last saw them."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from savl.errors import SavlError
from savl.media.content import content_id
from savl.media.folders import VIDEO_SUFFIXES, folder_kind
from savl.progress import Progress
from savl.project.catalogue import Catalogue
from savl.project.sources import Clip


@dataclass(frozen=True)
class Relinking:
    found: dict[Clip, Path]
    """Each clip as it was, and where it is now."""
    missing: list[Clip]


def relink(catalogue: Catalogue, folder: Path, progress: Progress) -> Relinking:
    """Search a folder, and all that are under it, for the clips that are offline."""
    if not folder.is_dir():
        raise SavlError(f"{folder} is not a folder.")
    clips = catalogue.all()
    missing = {clip.id: clip for clip in clips if _is_missing(clip, catalogue)}
    in_use = {clip.path for clip in clips if clip.id not in missing}
    wanted = _candidates(folder.resolve(), missing.values())
    # Most files keep their names, and trying those first spares reading the rest.
    names = {clip.path.name for clip in missing.values()}
    candidates = sorted((p for p in wanted if p not in in_use), key=lambda p: p.name not in names)
    contents = {clip.content for clip in missing.values()}
    found, task = {}, f"Searching {folder}"
    for done, path in enumerate(candidates):
        if not missing:
            break
        progress(task, done, len(candidates))
        with suppress(SavlError):  # One unreadable file should not end the search.
            if not (path.is_dir() or content_id(path) in contents):
                continue
            there = Clip.probe(path)
            for twin in catalogue.twins(there, missing.__contains__):
                if clip := catalogue.relink(twin, there):
                    found[missing.pop(clip.id)] = clip.path
                    break
    progress(task, len(candidates), len(candidates))
    return Relinking(found, list(missing.values()))


def _is_missing(clip: Clip, catalogue: Catalogue) -> bool:
    return (catalogue.reread(clip) or clip).is_offline()


def _candidates(root: Path, missing: Collection[Clip]) -> Iterator[Path]:
    if not missing:
        return
    suffixes = VIDEO_SUFFIXES | {clip.path.suffix.lower() for clip in missing}
    wants_folders = any(clip.tape or clip.album for clip in missing)
    for parent, folders, files in os.walk(root):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        if wants_folders and folder_kind(Path(parent)):
            yield Path(parent)
        paths = (Path(parent, name) for name in sorted(files) if not name.startswith("."))
        yield from (path for path in paths if path.suffix.lower() in suffixes)
