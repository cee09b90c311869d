"""What can happen in a project. The journal of these events is the truth; the rest is derived.

Sources and categories are referred to by id. A category's is that of the event that added it.
"""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Literal
from uuid import uuid4

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from savl.project.categories import Category
from savl.project.entries import Entry, Origin

TAP_REACH = Fraction(3)
SETTING_UP = "setting up"
"""The step of whatever a command line or a tag file implies, which nobody is offered to undo."""


def new_id() -> str:
    return uuid4().hex


class _Event(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str = Field(default_factory=new_id)
    """Made by whoever acted, so that an event that is delivered twice is stored once."""
    operator: str = ""
    step: str | None = None
    """The id that it shares with the other events of one action, which are undone together."""

    @property
    def step_id(self) -> str:
        return self.step or self.id


class CategoryAdded(_Event):
    kind: Literal["category-added"] = "category-added"
    details: Category
    parent: str | None = None
    split_from: str | None = None
    """The category that takes whatever was said of this one, if the split is undone."""


class CategoryChanged(_Event):
    kind: Literal["category-changed"] = "category-changed"
    category: str
    details: Category


class CategoryRemoved(_Event):
    kind: Literal["category-removed"] = "category-removed"
    category: str


class CategoryMoved(_Event):
    kind: Literal["category-moved"] = "category-moved"
    category: str
    parent: str | None


class CategoriesMerged(_Event):
    """The category takes in the `others`, with their entries, examples and children."""

    kind: Literal["categories-merged"] = "categories-merged"
    category: str
    others: tuple[str, ...]
    details: Category


class StillsChosen(_Event):
    kind: Literal["stills-chosen"] = "stills-chosen"
    folder: Path


class StillSetAside(_Event):
    kind: Literal["still-set-aside"] = "still-set-aside"
    category: str
    still: str
    """Its path from the folder of stills."""


@dataclass(frozen=True, slots=True)
class MovedFrame:
    """A frame that the event `said` taught now teaches the category `to`, or with None nothing."""

    said: str
    time: Fraction
    to: str | None


@dataclass(frozen=True, slots=True)
class MovedEntry:
    was: Entry
    to: str


class ExamplesMoved(_Event):
    """Some frames teach another category or none, and some entries have gone with them."""

    kind: Literal["examples-moved"] = "examples-moved"
    source: str
    frames: tuple[MovedFrame, ...]
    entries: tuple[MovedEntry, ...] = ()


class ExampleWeighed(_Event):
    """How far a frame's shape counts against its appearance. None leaves it to the kernel."""

    kind: Literal["example-weighed"] = "example-weighed"
    source: str
    time: Fraction
    shape_weight: float | None


class _Observation(_Event):
    source: str
    time: Fraction
    shown: tuple[Entry, ...] = ()
    """The automatic entries and suggestions that the operator had in view."""


class _Statement(_Observation):
    remote: bool = False
    """Said of an exported log, so none of the footage around it was seen."""


class Tagged(_Statement):
    """The category is in the frame at `time`, or from `time` up to `end` exactly."""

    kind: Literal["tagged"] = "tagged"
    category: str
    end: Fraction | None = None
    reach: Fraction = TAP_REACH
    """How far either side of a tap its entry may run."""


class Held(_Event):
    """A tag's key stayed down, or latched, up to `until`. A long hold saves several."""

    kind: Literal["held"] = "held"
    tag: str
    until: Fraction
    released: bool = True


class Denied(_Statement):
    """The category, or with None every category, is not in the frame at `time` or up to `end`."""

    kind: Literal["denied"] = "denied"
    category: str | None
    end: Fraction | None = None

    @property
    def spares_others(self) -> bool:
        """Whether it cuts only its own operator's entries, which it says by being its own step."""
        return self.step == self.id


class Watched(_Observation):
    """The operator saw the footage from `time` up to `end` play."""

    kind: Literal["watched"] = "watched"
    end: Fraction
    about: tuple[str, ...] | None = None
    """The categories that they were looking for, if not all."""


class Revised(_Event):
    """An entry was accepted, trimmed, relabelled or rated. With no `now`, it was deleted."""

    kind: Literal["revised"] = "revised"
    source: str
    was: Entry
    now: Entry | None
    shown: tuple[Entry, ...] = ()
    """The other automatic entries and suggestions that the operator had in view."""
    remote: bool = False
    """Said of an exported log, so none of the footage around it was seen."""


@dataclass(frozen=True, slots=True)
class InheritedWord:
    """A yes or a no. A no without a category is "nothing here"."""

    category: str | None
    present: bool


class Inherited(_Event):
    """A frame that another project learnt from. Its source is not one of this project's."""

    kind: Literal["inherited"] = "inherited"
    source: str
    time: Fraction
    shot: str
    said: tuple[InheritedWord, ...]
    """In order. A frame of which nothing was said was only watched."""
    shown: tuple[tuple[str, Origin], ...] = ()
    """What the recogniser had logged or suggested there."""
    logged: tuple[str, ...] = ()
    """The categories that the operator's entries said were, or might well be, there."""
    unheard_of: tuple[str, ...] = ()
    """The categories that its operator could not have tagged."""

    @property
    def stored_under(self) -> str:
        return inherited_name(self.source, self.time, is_tagged=bool(self.said))


def inherited_name(source: str, time: Fraction, *, is_tagged: bool) -> str:
    """What a frame's picture is kept under. It is saved before its event, so that is not the id."""
    return f"{'tagged' if is_tagged else 'watched'} {source} {time}"


class AcceptedInBulk(_Event):
    kind: Literal["accepted-in-bulk"] = "accepted-in-bulk"
    source: str
    entries: tuple[Entry, ...]


class Noted(_Event):
    kind: Literal["noted"] = "noted"
    source: str
    time: Fraction
    text: str


class NoteChanged(_Event):
    """The note that the event `note` made has other words, or with none is deleted."""

    kind: Literal["note-changed"] = "note-changed"
    note: str
    text: str


class Shifted(_Event):
    """A source's timecodes are exported `offset` seconds on from its own."""

    kind: Literal["shifted"] = "shifted"
    source: str
    offset: Fraction


class Reviewed(_Event):
    """An operator has finished with a source, or has taken that back."""

    kind: Literal["reviewed"] = "reviewed"
    source: str
    reviewed: bool


class Undone(_Event):
    """Another event, or a whole step, no longer counts. Undoing this in turn is a redo."""

    kind: Literal["undone"] = "undone"
    event: str


Statement = Tagged | Denied
Act = Statement | Revised | AcceptedInBulk | ExamplesMoved
"""What changes a source's entries."""
CategoryEdit = (
    CategoryAdded
    | CategoryChanged
    | CategoryMoved
    | CategoryRemoved
    | CategoriesMerged
    | StillSetAside
)
Undoable = (
    Act | CategoryEdit | ExampleWeighed | Inherited | Noted | NoteChanged | Shifted | Reviewed
)
Event = Undoable | StillsChosen | Held | Watched | Undone

EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="kind")])
