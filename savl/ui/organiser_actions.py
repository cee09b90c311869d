"""The edits of categories and examples that the page can ask for."""

from typing import Literal, assert_never

from pydantic import Field

from savl.pipeline.organiser.editor import Editor
from savl.pipeline.organiser.exhibits import Exhibit, Suggestion
from savl.project.categories import Category
from savl.ui.fields import Id, Message, Text, Time


class Shown(Message):
    """A picture as the page was given it."""

    source: Id
    time: Time
    category: Id | None = None
    examples: tuple[Text, ...] = ()
    suggested: Id | None = None

    @property
    def exhibit(self) -> Exhibit:
        suggestion = Suggestion(self.suggested, "", 0) if self.suggested else None
        return Exhibit(self.source, self.time, self.category, self.examples, suggestion)


class _Pictures(Message):
    pictures: list[Shown] = Field(default_factory=list)

    @property
    def exhibits(self) -> list[Exhibit]:
        return [each.exhibit for each in self.pictures]


class SaveCategory(Message):
    kind: Literal["save-category"]
    category: Id | None
    """The one to change, or None to add one."""
    name: Text
    key: Text | None = None
    description: Text = ""
    synset: Text | None = None
    manual: bool = False

    @property
    def details(self) -> Category:
        return Category(self.name, self.key, self.description, self.synset, self.manual)


class FoundCategory(_Pictures):
    kind: Literal["found-category"]
    name: Text
    parent: Id | None = None


class MoveCategory(Message):
    kind: Literal["move-category"]
    category: Id
    parent: Id | None


class RemoveCategory(Message):
    kind: Literal["remove-category"]
    category: Id


class MergeCategories(Message):
    kind: Literal["merge-categories"]
    categories: list[Id]
    name: Text


class Part(_Pictures):
    name: Text


class SplitCategory(Message):
    kind: Literal["split-category"]
    category: Id
    parts: list[Part]


class FilePictures(_Pictures):
    kind: Literal["file-pictures"]
    into: Id | None
    """None puts each where it was suggested."""


class RejectSuggestions(_Pictures):
    kind: Literal["reject-suggestions"]


class ForgetExamples(_Pictures):
    kind: Literal["forget-examples"]


class WeighExample(Message):
    kind: Literal["weigh-example"]
    picture: Shown
    shape: float | None


class SetStillsAside(Message):
    kind: Literal["set-stills-aside"]
    category: Id
    stills: list[Text]


OrganiserAction = (
    SaveCategory
    | FoundCategory
    | MoveCategory
    | RemoveCategory
    | MergeCategories
    | SplitCategory
    | FilePictures
    | RejectSuggestions
    | ForgetExamples
    | WeighExample
    | SetStillsAside
)


def organise(editor: Editor, action: OrganiserAction) -> None:
    match action:
        case SaveCategory():
            if action.category is None:
                editor.add_category(action.details)
            else:
                stated = action.model_dump(exclude={"kind", "category"}, exclude_unset=True)
                editor.change_category(action.category, **stated)
        case FoundCategory():
            editor.add_category(Category(action.name), action.parent, action.exhibits)
        case MoveCategory():
            editor.move_category(action.category, action.parent)
        case RemoveCategory():
            editor.remove_category(action.category)
        case MergeCategories():
            editor.merge(action.categories, Category(action.name))
        case SplitCategory():
            names = [Category(part.name) for part in action.parts]
            editor.split(action.category, names, [part.exhibits for part in action.parts])
        case FilePictures():
            editor.file(action.exhibits, action.into)
        case RejectSuggestions():
            editor.reject(action.exhibits)
        case ForgetExamples():
            editor.forget(action.exhibits)
        case WeighExample():
            editor.weigh(action.picture.exhibit, action.shape)
        case SetStillsAside():
            editor.set_aside(action.category, action.stills)
        case _:
            assert_never(action)
