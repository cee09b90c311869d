"""Turns the journal into a model, doing only the work that its latest changes call for."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from savl.bootstrap.prompts import Subject
from savl.bootstrap.stills import Sense
from savl.learning.examiner import HeldOut
from savl.learning.examples import Example, Prior, Syllabus
from savl.learning.model import Model
from savl.learning.thresholds import Calibration
from savl.pipeline.analysis.footage import Footage
from savl.pipeline.teaching.frame_examples import FrameExamples
from savl.pipeline.teaching.stills import Curator
from savl.pipeline.teaching.taught_frames import Gatherer, TaughtFrames
from savl.progress import Progress
from savl.project.history import History
from savl.project.project import Project

_READING_NAMES = "Reading the categories’ names"


@dataclass(frozen=True)
class Knowledge:
    """Everything learnt from one state of the journal. It never changes, so it is swapped whole."""

    history: History
    model: Model
    calibrations: Mapping[str, Calibration]
    senses: Mapping[str, Sense]
    problems: tuple[str, ...]
    """What could not be learnt from, such as a clip on a disk that is unplugged."""
    syllabus: Syllabus
    stored_under: Mapping[str, str]
    """For the key of each tagged frame, the event with which its picture is kept."""
    held_out: Callable[[], HeldOut | None]
    """The latest held-out scores, unless the categories have changed since. Any thread may ask."""


class Tutor:
    """One thread at a time may use it."""

    def __init__(
        self,
        project: Project,
        footage_of: Callable[[str], Footage],
        progress: Progress,
        decoder_threads: int = 0,
    ) -> None:
        self._project = project
        self._progress = progress
        self._decoder_threads = decoder_threads
        self._bank = project.recogniser.new_bank()
        self._taught = TaughtFrames(project)
        self._frames = FrameExamples(self._taught, footage_of)
        self._using_bank = threading.Lock()
        self._learnt: tuple[str, ...] | None = None
        """The categories that the bank is up to date with. None if it is midway, or new."""
        self._curator: Curator | None = None
        self._subjects: list[Subject] = []
        self._prior: Prior | None = None
        self._knowledge: Knowledge | None = None

    def catch_up(self) -> Knowledge:
        history, known = self._project.journal.history(), self._knowledge
        if known and known.history is history and not known.problems:
            return known
        syllabus, senses, problems = self.prepare(history)
        # Examples that have not changed are the same objects, so this looks inside none of them.
        if known and self._learnt is not None and syllabus == known.syllabus:
            model, calibrations = known.model, known.calibrations
        else:
            model, calibrations = self._learn(syllabus)
        self._knowledge = Knowledge(
            history,
            model,
            calibrations,
            senses,
            tuple(problems),
            syllabus,
            self._frames.tagged.stored_under.copy(),
            partial(self._held_out, syllabus.categories),
        )
        return self._knowledge

    def prepare(self, history: History) -> tuple[Syllabus, dict[str, Sense], list[str]]:
        """What there is to learn, the senses of its stills, and what was out of reach."""
        gatherer = Gatherer(self._taught, self._progress, self._decoder_threads)
        tagged, watched = self._frames.examples(history, gatherer)
        problems = gatherer.problems
        stills: tuple[Example, ...] = ()
        senses: dict[str, Sense] = {}
        if history.stills:
            curator, firsts = self._curator_of(history.stills), self._frames.tagged.firsts()
            stills, senses = curator.choose(history.learnt, firsts, history.tree)
            problems += filter(None, [curator.problem])
        syllabus = Syllabus(
            tuple(history.learnt), stills, tagged, watched, self._prior_for(history)
        )
        return syllabus, senses, problems

    def _learn(self, syllabus: Syllabus) -> tuple[Model, dict[str, Calibration]]:
        with self._using_bank:
            if self._learnt is None:  # A fault may have left it neither as it was nor up to date.
                self._bank = self._project.recogniser.new_bank()
            self._learnt = None
            model = self._bank.learn(syllabus)
            calibrations = self._bank.calibrations(self._project.recogniser.preset.thresholds)
            self._learnt = syllabus.categories
        return model, calibrations

    def _held_out(self, categories: tuple[str, ...]) -> HeldOut | None:
        with self._using_bank:
            return self._bank.held_out() if categories == self._learnt else None

    def _prior_for(self, history: History) -> Prior | None:
        subjects = [Subject(each.name, each.description) for each in history.learnt.values()]
        if subjects != self._subjects:
            self._progress(_READING_NAMES, 0, 1)
            self._subjects, self._prior = subjects, self._project.recogniser.prior(subjects)
            self._progress(_READING_NAMES, 1, 1)
        return self._prior

    def _curator_of(self, root: Path) -> Curator:
        if self._curator is None or self._curator.root != root:
            project = self._project
            self._curator = Curator(root, project.recogniser, project.features, self._progress)
        return self._curator
