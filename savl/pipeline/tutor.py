"""Turns the journal into a model, doing only the work that its latest changes call for."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from savl.bootstrap.prompts import Subject
from savl.bootstrap.stills import Sense
from savl.errors import SavlError
from savl.learning.evidence import Evidence
from savl.learning.examples import Example, Prior, Syllabus
from savl.learning.model import Model
from savl.learning.thresholds import Calibration, calibrate
from savl.pipeline.footage import Footage
from savl.pipeline.frame_examples import FrameExamples
from savl.pipeline.labelling import SAME_MOMENT
from savl.pipeline.rationing import MAX_TAGGED_FRAMES, MAX_WATCHED_FRAMES, rationed
from savl.pipeline.stills import Curator
from savl.pipeline.taught_frames import Request, TaughtFrames, requests
from savl.pipeline.watched_frames import attended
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
        self._footage_of = footage_of
        self._progress = progress
        self._decoder_threads = decoder_threads
        self._taught = TaughtFrames(project)
        self._frames = FrameExamples(self._taught, footage_of)
        self._bank = project.recogniser.new_bank()
        self._curator: Curator | None = None
        self._subjects: list[Subject] = []
        self._prior: Prior | None = None
        self._syllabus: Syllabus | None = None
        self._knowledge: Knowledge | None = None

    def catch_up(self) -> Knowledge:
        history, known = self._project.journal.history(), self._knowledge
        if known and known.history is history and not known.problems:
            return known
        problems = self._gather_frames(history)
        tagged, watched = self._frames.examples(history)
        stills: tuple[Example, ...] = ()
        senses: dict[str, Sense] = {}
        if history.stills:
            curator = self._curator_of(history.stills)
            stills, senses = curator.choose(history.learnt, tagged)
            problems += filter(None, [curator.problem])
        tagged, watched = rationed(tagged, MAX_TAGGED_FRAMES), rationed(watched, MAX_WATCHED_FRAMES)
        syllabus = Syllabus(
            tuple(history.learnt), stills, tagged, watched, self._prior_for(history)
        )
        if known and syllabus == self._syllabus:
            self._knowledge = replace(
                known, history=history, senses=senses, problems=tuple(problems)
            )
        else:
            self._knowledge = Knowledge(history, *self._learn(syllabus), senses, tuple(problems))
        self._syllabus = syllabus
        return self._knowledge

    def _learn(self, syllabus: Syllabus) -> tuple[Model, dict[str, Calibration]]:
        model = self._bank.learn(syllabus)
        held_out, settings = self._bank.held_out(), self._project.recogniser.preset.thresholds
        evidence = zip(syllabus.categories, held_out.scores, held_out.labels, strict=True)
        return model, {
            category: calibrate(
                settings,
                Evidence.gather(scores, labels, held_out.shots),
                has_prior=bool(model.prior),
            )
            for category, scores, labels in evidence
        }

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

    def _gather_frames(self, history: History) -> list[str]:
        """Decode whatever the journal refers to that is not stored yet. Returns what went wrong."""
        by_source: dict[str, list[Request]] = defaultdict(list)
        for request in requests(history):
            by_source[request.said.source].append(request)
        problems, margin = [], SAME_MOMENT / 2
        for source, asked in by_source.items():
            footage = self._footage_of(source)
            new = [request for request in asked if request not in self._taught]
            try:
                if footage.missing():
                    around = [(r.start - margin, (r.end or r.start) + margin) for r in asked]
                    spans = [*around, *attended(history, source)]
                    footage.complete(spans, threads=self._decoder_threads)
                if new:
                    fetched = self._taught.fetch(footage, new, self._decoder_threads)
                    for done, _ in enumerate(fetched, 1):
                        self._progress(f"Learning from {footage.clip.path.name}", done, len(new))
            except SavlError as error:
                problems.append(str(error))
        return problems
