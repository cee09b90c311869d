"""From the journal to the frames that the bank learns from."""

from collections.abc import Callable

from savl.learning.examples import Example
from savl.pipeline.analysis.footage import Footage
from savl.pipeline.analysis.survey import Survey
from savl.pipeline.span_index import Extent
from savl.pipeline.teaching.inherited_frames import InheritedFrames, inherited_frames
from savl.pipeline.teaching.labelling import Labeller
from savl.pipeline.teaching.source_frames import SourceFrames
from savl.pipeline.teaching.tagged_examples import TaggedExamples
from savl.pipeline.teaching.taught_frames import Request, TaughtFrames
from savl.pipeline.teaching.watched_examples import WatchedExamples
from savl.project.history import History

type Gather = Callable[[Footage, list[Extent], list[Request]], bool]
"""Analyses some spans of a clip and decodes some of its frames, and says whether it could."""


class FrameExamples:
    """Follows the journal, and does only what each change calls for.

    An example that nothing has changed stays the same object, by which the bank knows it.
    """

    def __init__(self, taught: TaughtFrames, footage_of: Callable[[str], Footage]) -> None:
        self._taught = taught
        self._footage_of = footage_of
        self._forget()

    def examples(
        self, history: History, gather: Gather = lambda *_: True
    ) -> tuple[tuple[Example, ...], tuple[Example, ...]]:
        """The tagged frames in the order of their first tags, and the watched frames."""
        try:
            if history.tree != self._labeller.tree:
                self._labeller: Labeller = Labeller(history.tree)
                self._surveys.clear()
            inherited = dict.fromkeys([*self._inherited, *history.inherited])
            for source in inherited:
                self._inherit(source, history)
            for source in dict.fromkeys([*self._sources, *history.lessons]):
                if source not in inherited:
                    self._follow(source, history, gather)
            self._history = history
            return self.tagged.examples(self._labeller), self.watched.examples(self._labeller)
        except BaseException:
            self._forget()  # A round that was broken off has lost track of what was stale.
            raise

    def _follow(self, source: str, history: History, gather: Gather) -> None:
        footage = self._followed[source] = self._footage_of(source)
        if self._surveys.get(source) is footage.survey and history.agrees_on(source, self._history):
            return
        if source not in self._sources:
            self._sources[source] = SourceFrames(source, self._taught)
        frames = self._sources[source]
        frames.read(history)
        is_gathered = gather(footage, *frames.wanted())
        self._surveys[source] = footage.survey if is_gathered else None
        tagged, watched = frames.changes(footage, is_gathered=is_gathered)
        self.tagged.update(tagged)
        self.watched.update(watched)

    def _inherit(self, source: str, history: History) -> None:
        earlier = self._history
        learns_the_same = history.tree.learnt_aliases == earlier.tree.learnt_aliases
        if learns_the_same and history.agrees_on(source, earlier):
            return
        tagged, watched = inherited_frames(source, history, self._taught)
        were_tagged, were_watched = self._inherited.get(source, ({}, {}))
        self.tagged.update({**dict.fromkeys(were_tagged), **tagged})
        self.watched.update({**dict.fromkeys(were_watched), **watched})
        self._inherited[source] = tagged, watched

    def _forget(self) -> None:
        self._history = History()
        self._labeller = Labeller(self._history.tree)
        self._sources: dict[str, SourceFrames] = {}
        self._followed: dict[str, Footage] = {}
        """A logbook keeps footage open only while someone holds it."""
        self._surveys: dict[str, Survey | None] = {}
        """What each source's frames reflect, unless they have to be looked at again anyway."""
        self._inherited: dict[str, InheritedFrames] = {}
        self.tagged: TaggedExamples = TaggedExamples()
        self.watched: WatchedExamples = WatchedExamples(self._footage_of)
