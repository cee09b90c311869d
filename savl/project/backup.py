"""Copying a project while it is in use."""

import shutil
from contextlib import closing
from pathlib import Path

from savl.errors import SavlError
from savl.files import folder_written_whole
from savl.media.live import manifest
from savl.media.live.take_file import EXTENSION
from savl.progress import Progress
from savl.project.catalogue import Catalogue
from savl.project.database import Database
from savl.project.features import Features
from savl.recognisers import Recogniser

RECORDINGS = "recordings"


def back_up(
    database: Database,
    sources: Catalogue,
    recogniser: Recogniser,
    destination: Path,
    progress: Progress,
    *,
    recordings: bool,
) -> list[str]:
    """Make a project in a new folder, whole or not at all, and return any warnings."""
    if destination.exists():
        raise SavlError(f"{destination} exists already. A backup needs a new folder.")
    home = database.folder.resolve()
    with folder_written_whole(destination) as draft:
        # The database goes first, so that the recordings reach at least as far as its tags.
        database.copy_into(draft, progress)
        if recordings:
            _copy_recordings(home, draft, progress)
        # The paths of what lies in the project are relative, and would lead nowhere from the copy.
        left_behind = [
            clip
            for clip in sources.all()
            if clip.path.is_relative_to(home) and not (draft / clip.path.relative_to(home)).exists()
        ]
        with closing(Database(draft)) as copy:
            Catalogue(copy).refer_to(left_behind)
            is_damaged = _discard_damage(copy, recogniser)
    if not is_damaged:
        return []
    return [
        f"Some of what {database.folder} had worked out from its footage is damaged, and was left "
        "out of the backup. Every tag is there, and the rest is made again when it is next needed."
    ]


def _discard_damage(copy: Database, recogniser: Recogniser) -> bool:
    """Check every derived row, and return whether any was damaged."""
    sources = Catalogue(copy)
    Features(copy, recogniser).discard_all_damage(clip.id for clip in sources.all())
    sources.discard_all_damage()
    for table in "chunks", "found", "playheads", "unread":
        strays = f"FROM {table} WHERE source NOT IN (SELECT id FROM sources)"
        if copy.rows(f"SELECT 1 {strays} LIMIT 1"):
            with copy.repairing():
                copy.rows(f"DELETE {strays}")
    return bool(copy.repairs)


def _copy_recordings(home: Path, draft: Path, progress: Progress) -> None:
    folders = [path.parent for path in home.glob(f"{RECORDINGS}/*/{manifest.FILE_NAME}")]
    for done, folder in enumerate(folders):
        progress("Copying recordings", done, len(folders))
        copy = draft / folder.relative_to(home)
        copy.mkdir(parents=True)
        # Likewise the manifest, so that it claims no take that the copy lacks.
        shutil.copyfile(folder / manifest.FILE_NAME, copy / manifest.FILE_NAME)
        for take in folder.glob(f"*{EXTENSION}"):
            shutil.copyfile(take, copy / take.name)
        progress("Copying recordings", done + 1, len(folders))
