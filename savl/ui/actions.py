"""What the page can ask a session to save. Each has an id, so it happens once if sent twice."""

import logging
from typing import Annotated, Literal, TypeAlias, assert_never

from pydantic import Field, TypeAdapter, ValidationError

from savl.errors import SavlError
from savl.pipeline.session import Session
from savl.project.categories import Category
from savl.ui.fields import Id, Message, Text, Time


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


class Undo(Message):
    kind: Literal["undo"]


class Redo(Message):
    kind: Literal["redo"]


class SaveCategory(Message):
    kind: Literal["save-category"]
    category: Id | None
    """The one to change, or None to add one."""
    name: Text
    key: Text | None
    description: Text
    synset: Text | None
    manual: bool

    @property
    def details(self) -> Category:
        return Category(self.name, self.key, self.description, self.synset, self.manual)


Action: TypeAlias = Tag | Hold | Deny | Watched | Undo | Redo | SaveCategory
_ACTION: TypeAdapter[Action] = TypeAdapter(Annotated[Action, Field(discriminator="kind")])


def attempt(session: Session, id_: str, action: object) -> str | None:
    """Save an action, or say why not. Until it has either answer, the page sends it again."""
    try:
        _perform(session, id_, _ACTION.validate_python(action))
    except ValidationError:
        return "That action was not understood."
    except SavlError as error:
        return str(error)
    except Exception as error:
        logging.getLogger(__name__).exception("Saving an action failed")
        return f"Saving failed: {error!r}."
    return None


def _perform(session: Session, id_: str, action: Action) -> None:
    match action:
        case Tag():
            session.tag(id_, action.source, action.category, action.time)
        case Hold():
            session.hold(id_, action.tag, action.until, released=action.released)
        case Deny():
            session.deny(id_, action.source, action.category, action.time)
        case Watched():
            session.watched(id_, action.source, action.start, action.end)
        case Undo():
            session.undo(id_)
        case Redo():
            session.redo(id_)
        case SaveCategory():
            if action.category is None:
                session.add_category(id_, action.details)
            else:
                session.change_category(id_, action.category, action.details)
        case _:
            assert_never(action)
