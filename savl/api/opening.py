"""Opening a project, and what every job on it shares."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Self

from savl.api.arguments import AnyPath, Seconds, exact
from savl.bootstrap.stills import check_stills
from savl.errors import SavlError
from savl.features.siglip.gpu import CPU, check_device
from savl.media.cards import is_on_a_card
from savl.pipeline.archive.pieces import Crew
from savl.pipeline.archive.scanner import Scanner
from savl.pipeline.logbook import Logbook, Options
from savl.pipeline.sheets.category_list import Listed, listing, read_category_list
from savl.pipeline.teaching.tutor import Knowledge, Tutor
from savl.presets import MAX_EVERY
from savl.progress import Progress, unwatched
from savl.project.categories import Category
from savl.project.events import TAP_REACH
from savl.project.features import KEY_FRAMES
from savl.project.history import History
from savl.project.project import Project, is_project
from savl.project.provisional import Provisional
from savl.recognisers import load_recogniser
from savl.tables.table import content_of

DEFAULT_PROJECT = Path("savl-project")


class OpenProject:
    def __init__(
        self,
        project: AnyPath = DEFAULT_PROJECT,
        *,
        recogniser: AnyPath | None = None,
        categories: Iterable[Category | Listed | str] = (),
        category_list: AnyPath | None = None,
        stills: AnyPath | None = None,
        every: int | None = None,
        quick: bool = False,
        device: str = CPU,
        tap_reach: Seconds = TAP_REACH,
        record: bool = True,
        sound: bool = True,
        progress: Progress = unwatched,
    ) -> None:
        """Open a project, making it on first use.

        Args:
            project: The project's folder.
            recogniser: A preset's name or file. It must be the project's own, if it has one.
            categories: Added if they are new, each as a `Category` or as `NAME[=KEY]`.
            category_list: A spreadsheet or a text file of more.
            stills: ImageNet, or folders named after categories. The project remembers it.
            every: Frames between samples, if not the preset's.
            quick: Whether to read key frames alone: a first pass, which a later scan replaces.
            device: Where the neural model runs: `cpu`, or with the `gpu` extra, `cuda` or `mps`.
            tap_reach: How many seconds either side of a tap its entry may run.
            record: Whether live sources are recorded, in the project's folder.
            sound: Whether their sound is heard, and recorded with them.
            progress: Told how slow work is going.
        """
        # Whatever can be refused is refused before the folder is made.
        if every is not None and not 1 <= every <= MAX_EVERY:
            raise SavlError(f"Frames between samples must be from 1 to {MAX_EVERY}, not {every}.")
        if quick and every:
            raise SavlError("A quick scan samples key frames alone. Leave out --every or --quick.")
        is_new = not is_project(Path(project))
        if is_new and Path(project) == DEFAULT_PROJECT and is_on_a_card(Path()):
            raise SavlError(
                "This folder is on a camera's card, where nothing is written unasked. "
                "Say where to keep the project with -p."
            )
        options = Options(KEY_FRAMES if quick else every, exact(tap_reach), record, sound)
        named = [categories] if isinstance(categories, str) else categories
        wanted = [Category.parse(each) if isinstance(each, str) else each for each in named]
        self._opening_warnings: list[str] = []
        if category_list:
            content = content_of(Path(category_list))
            wanted += read_category_list(str(category_list), content, self._opening_warnings.append)
        listing(History(), wanted)
        chosen = load_recogniser(str(recogniser), progress) if recogniser else None
        if chosen:
            chosen.run_on(device)
        elif is_new:
            check_device(device)
        if stills:
            check_stills(Path(stills))
        self._device = device
        self._progress = progress
        self._tutor: Tutor | None = None
        self.warnings = list(self._opening_warnings)
        """Why the last scan, search or export may be incomplete, such as an unplugged disk."""
        self.provisional = Provisional(Path(project))
        """Removes, on closing, a project that was made only for an attempt that failed."""
        self._project = Project(Path(project), chosen, progress)
        self.logbook = Logbook(self._project, options)
        try:
            self._project.recogniser.run_on(device)
            self.logbook.set_up(wanted, Path(stills) if stills else None)
            self.provisional.set_up(self._project)
        except BaseException:
            self.close()
            raise

    @classmethod
    def existing(cls, project: AnyPath, progress: Progress = unwatched) -> Self:
        """Open a project, refusing to make one: a mistyped name should not give an empty log."""
        if not is_project(Path(project)):
            raise SavlError(f"There is no project in {project}.")
        return cls(project, progress=progress)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.provisional.close(self._project)

    def _take_opening_warnings(self) -> list[str]:
        """What was passed over in the list of categories, for the first scan or session to say."""
        warnings, self._opening_warnings = self._opening_warnings, []
        return warnings

    def _learn(self) -> Knowledge:
        self._tutor = self._tutor or Tutor(self._project, self.logbook.footage, self._progress)
        return self._tutor.catch_up()

    def _scanner(
        self, on_problem: Callable[[str], object] | None = None, workers: Crew | None = None
    ) -> Scanner:
        scanner = Scanner(self.logbook, self._learn, self._progress, on_problem, workers)
        self.warnings = scanner.warnings
        return scanner

    def _start_afresh(self) -> None:
        """Forget what was read and learnt, once the sources or the recogniser have changed."""
        self.logbook, self._tutor = Logbook(self._project, self.logbook.options), None
