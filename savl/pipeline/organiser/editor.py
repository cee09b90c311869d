"""Every edit of the categories and their examples."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from savl.errors import SavlError
from savl.pipeline.edits import category_edits, steps
from savl.pipeline.edits.example_edits import ExampleEdits
from savl.pipeline.logbook import Logbook
from savl.pipeline.organiser.exhibits import Exhibit
from savl.pipeline.organiser.filing import Filing
from savl.pipeline.organiser.naming import Naming, by_name
from savl.project.categories import Category
from savl.project.events import Event
from savl.project.history import History

type NewCategory = Category | str
"""As a string, `NAME[: DESCRIPTION][=KEY]`."""


@dataclass(frozen=True)
class Editor:
    """Each method saves one step that can be undone, or raises `SavlError` and changes nothing."""

    logbook: Logbook
    naming: Naming = by_name
    on_change: Callable[[], None] = lambda: None
    step: str | None = None
    """An id for the step, so that an edit that is asked for twice is made once."""
    operator: str = ""

    def add_category(
        self, category: NewCategory, under: str | None = None, pictures: Iterable[Exhibit] = ()
    ) -> None:
        """Add a category, with any `pictures` as its first examples."""
        new = _parsed(category)
        self._found(
            {new: list(pictures)}, lambda h: category_edits.adding(h, new, self._id(h, under))
        )

    def change_category(self, category: str, /, **details: str | bool | None) -> None:
        """Change any of a category's `name`, `key`, `description`, `synset` and `manual`.

        A new name leaves it recognised as before: a `description` or `synset` that is empty, and
        is not given here, takes the old name if the recogniser went by that.
        """
        reads_text = self.logbook.project.recogniser.reads_text

        def changing(history: History) -> list[Event]:
            id_ = self.naming(history, category)
            kept = history.categories[history.current(id_)]
            if isinstance(name := details.get("name"), str):
                kept = category_edits.renamed(
                    kept, name, has_stills=bool(history.stills), reads_text=reads_text
                )
            changed = replace(kept, **details)  # type: ignore[arg-type]
            return category_edits.changing(history, id_, changed)

        self._take(changing)

    def move_category(self, category: str, under: str | None) -> None:
        self._take(lambda h: category_edits.moving(h, self.naming(h, category), self._id(h, under)))

    def remove_category(self, category: str) -> None:
        self._take(lambda history: category_edits.removing(history, self.naming(history, category)))

    def merge(self, categories: Sequence[str], into: NewCategory) -> None:
        """`into` has a new name, one of theirs, or their parent's."""
        merged = _parsed(into)
        self._take(
            lambda h: category_edits.merging(h, [self.naming(h, c) for c in categories], merged)
        )

    def split(
        self,
        category: str,
        into: Sequence[NewCategory],
        groups: Sequence[Iterable[Exhibit]] | None = None,
    ) -> None:
        """Give a category parts, each with its group of pictures. The rest wait to be sorted."""
        if groups is not None and len(groups) != len(into):
            raise SavlError(f"There are {len(into)} parts, but {len(groups)} groups of pictures.")
        parts = [_parsed(part) for part in into]
        self._found(
            {part: list(group) for part, group in zip(parts, groups or (), strict=False)},
            lambda h: category_edits.splitting(h, self.naming(h, category), parts),
        )

    def file(self, pictures: Iterable[Exhibit], into: str | None = None) -> None:
        """Put pictures in a category, or else each that has a suggestion where it is suggested."""
        every = list(pictures)

        def filing(history: History) -> list[Event]:
            named = self._id(history, into)
            places = ((p, named or (p.suggestion and p.suggestion.category)) for p in every)
            return Filing(self.logbook, history).filing(
                (picture, history.current(id_)) for picture, id_ in places if id_
            )

        self._take(filing)

    def reject(self, pictures: Iterable[Exhibit]) -> None:
        """Say that what is suggested for each picture is not in it."""
        wrong = [(each, each.suggestion.category) for each in pictures if each.suggestion]
        self._take(
            lambda h: [Filing(self.logbook, h).denying(each, h.current(id_)) for each, id_ in wrong]
        )

    def forget(self, pictures: Iterable[Exhibit]) -> None:
        """Stop learning from some examples. The log stays as it is."""
        taught = [each for each in pictures if each.examples]

        def removing(history: History) -> list[Event]:
            edits = ExampleEdits(self.logbook, history)
            return [event for p in taught for event in edits.removing(p.examples, p.category)]

        self._take(removing)

    def weigh(self, picture: Exhibit, shape: float | None) -> None:
        """Let an example's shape count from 0 to 1 against its appearance. None is as usual."""
        recogniser = self.logbook.project.recogniser
        if not recogniser.extractor.shape_dimensions:
            raise SavlError(f"The recogniser {recogniser.name} does not describe shape apart.")

        def weighing(history: History) -> list[Event]:
            edits = ExampleEdits(self.logbook, history)
            return [event for each in picture.examples for event in edits.weighing(each, shape)]

        self._take(weighing)

    def set_aside(self, category: str, stills: Sequence[str]) -> None:
        """Keep some stills from standing for a category."""

        def setting_aside(history: History) -> list[Event]:
            id_, edits = self.naming(history, category), ExampleEdits(self.logbook, history)
            return [event for still in stills for event in edits.setting_aside(id_, still)]

        self._take(setting_aside)

    def undo(self, target: str | None = None) -> None:
        """Take back the operator's latest step, or their step `target` if it still stands."""
        steps.undo(self.logbook.project.journal, self.operator, target, self.step)
        self.on_change()

    def redo(self, target: str | None = None) -> None:
        steps.redo(self.logbook.project.journal, self.operator, target, self.step)
        self.on_change()

    def _found(self, pictures: Mapping[Category, list[Exhibit]], adding: steps.Edit) -> None:
        def founding(history: History) -> list[Event]:
            added = adding(history)
            after = history.extended(added)
            places = ((p, after.require(new.name)) for new in pictures for p in pictures[new])
            return [*added, *Filing(self.logbook, after).filing(places)]

        self._take(founding)

    def _id(self, history: History, category: str | None) -> str | None:
        return None if category is None else self.naming(history, category)

    def _take(self, edit: steps.Edit) -> None:
        steps.take(self.logbook.project.journal, edit, self.step, self.operator)
        self.on_change()


def _parsed(category: NewCategory) -> Category:
    return Category.parse(category) if isinstance(category, str) else category
