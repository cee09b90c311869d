"""The stills that each category starts from."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from savl.arrays import Floats
from savl.bootstrap.senses import name_and_synset
from savl.bootstrap.stills import Sense, StillsLibrary
from savl.errors import SavlError
from savl.files import cache_folder
from savl.learning.examples import Example, Label
from savl.media.pictures import read_picture
from savl.pipeline.teaching.labelling import Labeller
from savl.progress import Progress, unwatched
from savl.project.categories import Category
from savl.project.features import Features, StillsChoice
from savl.project.taxonomy import Taxonomy
from savl.recognisers import Recogniser

_NO_STILLS = StillsChoice(None, [])


class Curator:
    """Chooses typical stills for a category until its first tag, and then those closest to it.

    Choices are kept in `store`, so a project goes on working when the stills are out of reach.
    """

    def __init__(
        self,
        root: Path,
        recogniser: Recogniser,
        store: Features | None = None,
        progress: Progress = unwatched,
    ) -> None:
        self.root = root
        self._recogniser = recogniser
        self._store = store
        self._progress = progress
        self._choices: dict[Hashable, StillsChoice] = {}
        self._tree = Taxonomy()
        self._chosen: list[StillsChoice] = []
        self._examples: tuple[Example, ...] = ()
        self.problem: str | None = None
        """Why the last choice had to make do with the stills that were already kept."""

    @cached_property
    def library(self) -> StillsLibrary:
        extractor = self._recogniser.extractor

        def describe(path: Path) -> Floats | None:
            try:
                picture = read_picture(path, extractor.longest_side)
            except SavlError:
                return None
            return extractor.describe(picture)

        cache = cache_folder() / "stills" / extractor.fingerprint
        return StillsLibrary(self.root, describe, cache, self._progress)

    def choose(
        self,
        categories: Mapping[str, Category],
        tagged: Sequence[Example],
        tree: Taxonomy | None = None,
    ) -> tuple[tuple[Example, ...], dict[str, Sense]]:
        """The labelled stills for these categories and tagged frames, and the senses taken.

        They are the very same objects for as long as the choices and the tree stay the same.
        """
        self.problem = None
        tree = tree or Taxonomy(categories)
        choices = {
            id_: self._for_category(
                category, next((e for e in tagged if e.label(id_) == Label.YES), None)
            )
            for id_, category in categories.items()
        }
        senses = {id_: choice.sense for id_, choice in choices.items() if choice.sense}
        if not senses:
            return (), {}
        every = [*choices.values(), self._background(list(senses.values()))]
        if tree != self._tree or list(map(id, every)) != list(map(id, self._chosen)):
            self._tree, self._chosen = tree, every
            self._examples = self._labelled(every, senses, tree)
        return self._examples, senses

    def _labelled(
        self, choices: list[StillsChoice], senses: Mapping[str, Sense], tree: Taxonomy
    ) -> tuple[Example, ...]:
        labeller, before = Labeller(tree), {example.key: example for example in self._examples}
        aside = {(tree.resolve(id_), still) for id_, still in tree.set_aside}
        stills = {still.key: still for choice in choices for still in choice.stills}
        examples = []
        # In a fixed order, so that choosing the same stills again does not restart the warp.
        for key, still in sorted(stills.items()):
            shows = [id_ for id_, sense in senses.items() if still.folder in sense.folders]
            if any((wider, key) in aside for id_ in shows for wider in tree.lineage(id_)):
                continue
            example = Example((self.root, key), still.vector, labeller.picture_of(shows))
            examples.append(before[example.key] if before.get(example.key) == example else example)
        return tuple(examples)

    def _for_category(self, category: Category, first_tag: Example | None) -> StillsChoice:
        name, synset = name_and_synset(category.name, category.synset)
        tag = first_tag and first_tag.key

        def choose() -> StillsChoice:
            # Projects have also kept a pinned sense's stills under the category's name.
            if synset and (kept := self._stored((name, synset, tag))) and kept.stills:
                return kept
            sense = self.library.sense(name, synset)
            count = self._recogniser.preset.stills_per_category
            if sense is None:
                return _NO_STILLS
            if first_tag is None:
                return StillsChoice(sense, self.library.typical(sense, count))
            frame = first_tag.vector.astype(np.float32)
            return StillsChoice(sense, self.library.closest(sense, frame, count))

        question = None if synset else name, synset, tag
        if choice := self._remembered(question, choose):
            return choice
        return self._for_category(category, None) if first_tag else _NO_STILLS

    def _background(self, senses: list[Sense]) -> StillsChoice:
        count = self._recogniser.preset.background_stills
        choice = self._remembered(
            tuple(sorted(sense.description for sense in senses)),
            lambda: StillsChoice(None, self.library.background(senses, count)),
        )
        return choice or _NO_STILLS

    def _remembered(
        self, question: Hashable, choose: Callable[[], StillsChoice]
    ) -> StillsChoice | None:
        """None if the choice was never made and cannot be made now."""
        if question not in self._choices:
            choice = self._stored(question)
            # Where there were no stills, the user may have added some since.
            if choice is None or not choice.stills:
                try:
                    choice = choose()
                except SavlError as error:
                    self.problem = self.problem if choice else str(error)
                    return choice
                if self._store:
                    self._store.save_stills(self._key(question), choice)
            self._choices[question] = choice
        return self._choices[question]

    def _stored(self, question: Hashable) -> StillsChoice | None:
        return self._store.stills(self._key(question)) if self._store else None

    def _key(self, question: Hashable) -> str:
        return ascii((str(self.root), question))
