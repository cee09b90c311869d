"""A project: a folder that remembers its recogniser, its journal and its footage."""

import shlex
from pathlib import Path

import numpy as np

from savl.errors import SavlError
from savl.features.codebook import Codebook
from savl.features.dense_sift import DIMENSIONS
from savl.media.live import manifest
from savl.presets import DEFAULT, Preset, shipped_presets
from savl.progress import Progress, unwatched
from savl.project.backup import RECORDINGS, back_up
from savl.project.catalogue import Catalogue
from savl.project.database import FILE_NAME, Database, make_database
from savl.project.events import StillsChosen, Tagged
from savl.project.features import Features
from savl.project.history import History
from savl.project.journal import Journal
from savl.recognisers import Recogniser, load_recogniser
from savl.shares import check_trusted


def is_project(folder: Path) -> bool:
    return (folder / FILE_NAME).is_file()


class Project:
    """Opens the project in `folder`, making it if need be. Threads may share it.

    A `recogniser` that differs from the project's own is refused.
    """

    def __init__(
        self, folder: Path, recogniser: Recogniser | None = None, progress: Progress = unwatched
    ) -> None:
        self.folder = folder
        first = None
        if not is_project(folder):
            first = recogniser or load_recogniser(DEFAULT, progress)
            # A model that cannot be had must leave no project behind, tied to that model.
            make_database(folder, _row(first), [f"{RECORDINGS}/*/{manifest.FILE_NAME}"])
        self._database = Database(folder)
        try:
            stored = self._stored_recogniser(progress)
            # Of two programs that make one project at once, the first has its way.
            self.recogniser = first if first and _row(first) == _row(stored) else stored
            if recogniser:
                self._check_is_own(recogniser)
            self.journal = Journal(self._database)
            self._check_places(history := self.journal.history())
            self._check_is_whole(history)
            self.sources = Catalogue(self._database)
            self.sources.follow_the_project()
        except BaseException:
            self.close()
            raise
        self.features = Features(self._database, self.recogniser)

    @property
    def files(self) -> list[Path]:
        """The database, and the two files that SQLite keeps beside it."""
        return [self.folder.resolve() / f"{FILE_NAME}{suffix}" for suffix in ("", "-wal", "-shm")]

    @property
    def recordings(self) -> Path:
        """Holds a folder for each live source that has been logged."""
        return self.folder.resolve() / RECORDINGS

    def convert(self, recogniser: Recogniser) -> None:
        """Change recogniser. Features that it did not make are made again when next needed."""
        row = _row(recogniser)
        with self._database.transaction() as connection:
            connection.execute("INSERT OR REPLACE INTO recogniser VALUES (1, ?, ?, ?, ?)", row)
            connection.execute("UPDATE sources SET scored_as = NULL")
            connection.execute("DELETE FROM stills")
        self.recogniser = recogniser
        self.features = Features(self._database, recogniser)

    def check_writable(self) -> None:
        """Refuse, if whatever was changed would not be kept."""
        self._database.check_writable()

    def back_up(self, destination: Path, progress: Progress, *, recordings: bool) -> list[str]:
        """Copy it, as it is now, to a new folder, and return any warnings.

        Others may go on logging meanwhile.
        """
        original = self._database, self.sources, self.recogniser
        return back_up(*original, destination, progress, recordings=recordings)

    @property
    def unreadable(self) -> str | None:
        """A warning, if the database has proved damaged where the log can do without it."""
        error = self._database.unreadable
        return f"{error} Its tags are whole, but other entries may be missing." if error else None

    def close(self) -> None:
        self._database.close()

    def _stored_recogniser(self, progress: Progress) -> Recogniser:
        query = "SELECT name, preset, codebook, fingerprint FROM recogniser"
        for name, preset, words, fingerprint in self._database.rows(query):
            with self._database.understanding():
                centres = np.frombuffer(words or b"", np.uint8).reshape(-1, DIMENSIONS)
                settings = Preset.model_validate_json(preset)
            codebook = Codebook(centres) if words else None
            return Recogniser(name, settings, codebook, progress, fingerprint)
        raise self._database.damaged()

    def _check_is_whole(self, history: History) -> None:
        """Refuse one whose journal or sources have been emptied, by what the rest still shows."""
        # An inherited example's name has spaces, and is saved before its event.
        taught = "SELECT 1 FROM examples WHERE event NOT LIKE '% %' LIMIT 1"
        if not history.journal and self._database.derived_rows(taught):
            raise self._database.damaged("its journal is empty")
        is_tagged = any(isinstance(event, Tagged) for event in history.journal)
        if is_tagged and not self._database.rows("SELECT 1 FROM sources LIMIT 1"):
            raise self._database.damaged("its table of sources is empty")

    def _check_places(self, history: History) -> None:
        """Reading the journal now also refuses a damaged one before anything is written."""
        for event in history.journal:
            if isinstance(event, StillsChosen):
                check_trusted(event.folder, f"The project {self.folder}")
        if (features := self.recogniser.preset.features).kind == "siglip":
            check_trusted(features.model, f"The project {self.folder}")

    def _check_is_own(self, wanted: Recogniser) -> None:
        own = self.recogniser
        # A shipped preset may be retuned in a later release; its name still means this project's.
        if wanted.is_same_as(own) or (wanted.name == own.name and own.name in shipped_presets()):
            return
        uses = f"an earlier {own.name}" if own.name == wanted.name else own.name
        options = shlex.join(["--recogniser", wanted.name, "-p", str(self.folder)])
        raise SavlError(
            f"The project {self.folder} uses {uses}, not {wanted.name}. "
            f"`savl convert {options}` converts it and keeps every tag."
        )


def _row(recogniser: Recogniser) -> tuple[object, ...]:
    words = recogniser.codebook.words.tobytes() if recogniser.codebook else None
    return recogniser.name, recogniser.preset.model_dump_json(), words, recogniser.fingerprint
