"""What the page can ask a session to save. Each has an id, so it happens once if sent twice."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter, ValidationError

from savl.errors import StorageError, explanation
from savl.pipeline.edits.entry_edits import Change
from savl.pipeline.edits.timecode_edits import Timecodes
from savl.pipeline.sessions.session import Session
from savl.project.categories import Category
from savl.project.entries import MAX_RATING, Entry, Origin
from savl.ui.fields import Id, Message, Text, Time
from savl.ui.organiser_actions import OrganiserAction, organise


class Tag(Message):
    kind: Literal["tag"]
    source: Id
    category: Id
    time: Time


class Hold(Message):
    kind: Literal["hold"]
    tag: Id
    until: Time
    released: bool


class Deny(Message):
    kind: Literal["deny"]
    source: Id
    category: Id | None
    time: Time


class Watched(Message):
    kind: Literal["watched"]
    source: Id
    start: Time
    end: Time


class Seen(Message):
    """An entry as the page showed it."""

    id: Text
    category: Id
    start: Time
    end: Time
    origin: Origin
    rating: Annotated[int, Field(ge=0, le=MAX_RATING)] = 0

    @property
    def entry(self) -> Entry:
        return Entry(
            self.category, self.start, self.end, self.origin, given_id=self.id, rating=self.rating
        )


class AboutEntry(Message):
    source: Id
    seen: Seen


class Revise(AboutEntry):
    kind: Literal["revise"]
    category: Id | None = None
    start: Time | None = None
    end: Time | None = None
    rating: int | None = None


class Delete(AboutEntry):
    kind: Literal["delete"]


class Split(AboutEntry):
    kind: Literal["split"]
    time: Time


class Join(AboutEntry):
    kind: Literal["join"]
    other: Seen


class AcceptAll(Message):
    kind: Literal["accept-all"]
    source: Id
    least_percent: int


class AddNote(Message):
    kind: Literal["add-note"]
    source: Id
    time: Time
    text: Text


class ChangeNote(Message):
    kind: Literal["change-note"]
    note: Id
    text: Text
    seen: Text | None = None


class Details(Message):
    name: Text
    key: Text | None
    description: Text
    synset: Text | None
    manual: bool


class ChangeCategory(Message):
    kind: Literal["change-category"]
    category: Id
    seen: Details
    wanted: Details


class TimecodeSettings(Message):
    timecode: Text
    shift: Text


class SetTimecodes(Message):
    kind: Literal["set-timecodes"]
    source: Id
    seen: TimecodeSettings
    wanted: TimecodeSettings


class MarkReviewed(Message):
    kind: Literal["mark-reviewed"]
    source: Id
    reviewed: bool


class Undo(Message):
    kind: Literal["undo"]
    target: Id


class Redo(Message):
    kind: Literal["redo"]
    target: Id


Action = (
    Tag
    | Hold
    | Deny
    | Watched
    | Revise
    | Delete
    | Split
    | Join
    | AcceptAll
    | AddNote
    | ChangeNote
    | ChangeCategory
    | SetTimecodes
    | MarkReviewed
    | Undo
    | Redo
    | OrganiserAction
)
_ACTION: TypeAdapter[Action] = TypeAdapter(Annotated[Action, Field(discriminator="kind")])


def attempt(session: Session, id_: str, action: object, operator: str) -> str | None:
    """Save an action, or say why not. Until it has either answer, the page sends it again.

    Raises:
        StorageError: It is neither saved nor refused, and is to be attempted again.
    """
    try:
        # One that is saved already stays so, even if it could not be done as things now stand.
        if id_ not in session.logbook.history().positions:
            _perform(session, id_, _ACTION.validate_python(action), operator)
    except ValidationError as error:
        if most := error.errors()[0].get("ctx", {}).get("max_length"):
            return f"Text may have at most {most:,} characters."
        return "That action was not understood."
    except StorageError:
        raise
    except Exception as error:
        return explanation(error, "Saving")
    return None


def _perform(session: Session, id_: str, action: Action, operator: str) -> None:
    match action:
        case Tag():
            session.tag(id_, action.source, action.category, action.time, operator)
        case Hold():
            session.hold(id_, action.tag, action.until, released=action.released)
        case Deny():
            session.deny(id_, action.source, action.category, action.time, operator)
        case Watched():
            session.watched(id_, action.source, action.start, action.end, operator)
        case Revise():
            change = Change(action.category, action.start, action.end, action.rating)
            session.revise(id_, action.source, action.seen.entry, change, operator)
        case Delete():
            session.revise(id_, action.source, action.seen.entry, None, operator)
        case Split():
            session.split(id_, action.source, action.seen.entry, action.time, operator)
        case Join():
            session.join(id_, action.source, action.seen.entry, action.other.entry, operator)
        case AcceptAll():
            session.accept_all(id_, action.source, action.least_percent, operator)
        case AddNote():
            session.note(id_, action.source, action.time, action.text, operator)
        case ChangeNote():
            session.change_note(id_, action.note, action.text, operator, action.seen)
        case ChangeCategory():
            old, new = (Category(**dict(each)) for each in (action.seen, action.wanted))
            session.change_category(id_, action.category, old, new, operator)
        case SetTimecodes():
            seen, wanted = (Timecodes(**dict(each)) for each in (action.seen, action.wanted))
            session.set_timecodes(id_, action.source, seen, wanted, operator)
        case MarkReviewed():
            session.mark_reviewed(id_, action.source, action.reviewed, operator)
        case Undo():
            session.edit(id_, operator).undo(action.target)
        case Redo():
            session.edit(id_, operator).redo(action.target)
        case _:
            organise(session.edit(id_, operator), action)
