"""An export, and its way to the disk: whole or not at all."""

import io
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from zipfile import ZIP_DEFLATED, ZipFile

from savl.errors import SavlError
from savl.export.formats import Format
from savl.export.log import Log
from savl.files import folder_written_whole, written_whole
from savl.project.project import Project

ZIP = ".zip"


@dataclass(frozen=True)
class Export:
    format: Format
    files: dict[str, bytes]
    """Contents by file name. Most formats make one."""

    @classmethod
    def of(cls, log: Log, format: Format) -> Self:
        rendered = format.render(log).items()
        return cls(format, {stem + format.extension: content for stem, content in rendered})

    def only_file(self) -> bytes:
        if len(self.files) > 1:
            raise SavlError(
                f"The {self.format.name} format takes {self.format.several}, which makes "
                f"{len(self.files):,} here. Give -o a folder or a {ZIP} file, or export less."
            )
        [content] = self.files.values()
        return content

    def zipped(self) -> bytes:
        archive = io.BytesIO()
        with ZipFile(archive, "w", ZIP_DEFLATED) as members:
            for name, content in self.files.items():
                members.writestr(name, content)
        return archive.getvalue()

    def save(self, destination: Path, project: Project) -> None:
        """As a file or an archive, or for a format that may take several files, as a folder."""
        is_folder = destination.is_dir() or not (destination.suffix or destination.exists())
        if self.format.several and is_folder:
            check_expendable((destination / name for name in self.files), project)
            with folder_written_whole(destination) as folder:
                for name, content in self.files.items():
                    (folder / name).write_bytes(content)
        else:
            check_expendable([destination], project)
            content = self.zipped() if destination.suffix.lower() == ZIP else self.only_file()
            _check_not_emptied(destination, content, project)
            with written_whole(destination) as draft:
                draft.write_bytes(content)


def _check_not_emptied(destination: Path, content: bytes, project: Project) -> None:
    """A project that was lost and made anew must not take its last export with it."""
    is_fuller = destination.is_file() and destination.stat().st_size > len(content)
    if is_fuller and not project.sources.all():
        raise SavlError(
            f"The project {project.folder} has no sources, so {destination} was not overwritten "
            "with an empty log."
        )


def check_expendable(destinations: Iterable[Path], project: Project) -> None:
    """Refuse to write where that would destroy footage or the project."""
    footage = (clip.path.resolve() for clip in project.sources.all())
    precious = {*project.files, *footage}
    for destination in destinations:
        if precious & {destination.resolve(), destination.resolve().parent}:
            raise SavlError(f"{destination} belongs to the project, so it was not overwritten.")
