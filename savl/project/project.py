"""A project: a folder that remembers its recogniser, its journal and its footage."""

from pathlib import Path

import numpy as np

from savl.errors import SavlError
from savl.features.codebook import Codebook
from savl.features.dense_sift import DIMENSIONS
from savl.presets import DEFAULT, Preset, Recogniser, load_recogniser
from savl.project.database import FILE_NAME, Database
from savl.project.features import Features
from savl.project.journal import Journal
from savl.project.sources import Sources


def is_project(folder: Path) -> bool:
    return (folder / FILE_NAME).is_file()


class Project:
    """Opens the project in `folder`, making it if need be. Threads may share it.

    A `recogniser` that differs from the project's own is refused.
    """

    def __init__(self, folder: Path, recogniser: Recogniser | None = None) -> None:
        self.folder = folder
        self._database = Database(folder)
        try:
            self.recogniser = self._settle_recogniser(recogniser)
        except BaseException:
            self.close()
            raise
        self.journal = Journal(self._database)
        self.sources = Sources(self._database)
        self.features = Features(self._database, self.recogniser.extractor.fingerprint)

    @property
    def files(self) -> list[Path]:
        """The database, and the two files that SQLite keeps beside it."""
        return [self.folder.resolve() / f"{FILE_NAME}{suffix}" for suffix in ("", "-wal", "-shm")]

    def close(self) -> None:
        self._database.close()

    def _settle_recogniser(self, wanted: Recogniser | None) -> Recogniser:
        rows = self._database.rows("SELECT name, preset, codebook FROM recogniser")
        if not rows:
            wanted = wanted or load_recogniser(DEFAULT)
            self._database.rows(
                "INSERT INTO recogniser VALUES (1, ?, ?, ?)",
                *(wanted.name, wanted.preset.model_dump_json(), wanted.codebook.words.tobytes()),
            )
            return wanted
        [(name, preset, words)] = rows
        codebook = Codebook(np.frombuffer(words, np.uint8).reshape(-1, DIMENSIONS))
        own = Recogniser(name, Preset.model_validate_json(preset), codebook)
        if wanted and not wanted.is_same_as(own):
            raise SavlError(
                f"The project {self.folder} uses the recogniser {own.name}, whose settings differ "
                f"from those of {wanted.name}. `savl convert` changes it and keeps every tag."
            )
        return own
