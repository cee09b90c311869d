"""What can happen in a project. The journal of these events is the truth; the rest is derived.

Sources and categories are referred to by id. A category's is that of the event that added it.
"""

from fractions import Fraction
from pathlib import Path
from typing import Annotated, Literal, TypeAlias
from uuid import uuid4

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from savl.project.categories import Category
from savl.project.entries import Entry

TAP_REACH = Fraction(3)


def new_id() -> str:
    return uuid4().hex


class _Event(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str = Field(default_factory=new_id)
    """Made by whoever acted, so that an event that is delivered twice is stored once."""
    operator: str = ""


class CategoryAdded(_Event):
    kind: Literal["category-added"] = "category-added"
    details: Category


class CategoryChanged(_Event):
    kind: Literal["category-changed"] = "category-changed"
    category: str
    details: Category


class CategoryRemoved(_Event):
    kind: Literal["category-removed"] = "category-removed"
    category: str


class StillsChosen(_Event):
    kind: Literal["stills-chosen"] = "stills-chosen"
    folder: Path


class _Observation(_Event):
    source: str
    time: Fraction
    shown: tuple[Entry, ...] = ()
    """The automatic entries and suggestions that the operator had in view."""


class Tagged(_Observation):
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


class Denied(_Observation):
    """The category, or with None every category, is not in the frame at `time` or up to `end`."""

    kind: Literal["denied"] = "denied"
    category: str | None
    end: Fraction | None = None


class Watched(_Observation):
    """The operator saw the footage from `time` up to `end` play."""

    kind: Literal["watched"] = "watched"
    end: Fraction


class Revised(_Event):
    """An entry was accepted, trimmed, relabelled or rated. With no `now`, it was deleted."""

    kind: Literal["revised"] = "revised"
    source: str
    was: Entry
    now: Entry | None
    shown: tuple[Entry, ...] = ()
    """The other automatic entries and suggestions that the operator had in view."""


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
    """Another event no longer counts. Undoing this one in turn is a redo."""

    kind: Literal["undone"] = "undone"
    event: str


Statement: TypeAlias = Tagged | Denied
Act: TypeAlias = Statement | Revised | AcceptedInBulk
"""What changes a source's entries."""
Undoable: TypeAlias = Act | Noted | NoteChanged | Shifted
Event: TypeAlias = (
    CategoryAdded
    | CategoryChanged
    | CategoryRemoved
    | StillsChosen
    | Undoable
    | Held
    | Watched
    | Reviewed
    | Undone
)

EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="kind")])
