"""The values that travel between the page and the server, and their limits."""

from fractions import Fraction
from typing import Annotated

from pydantic import BaseModel, ConfigDict, GetPydanticSchema, StringConstraints
from pydantic_core import core_schema

from savl.errors import SavlError
from savl.pipeline.sessions.session import Session
from savl.project.entries import MAX_OPERATOR_LENGTH
from savl.project.sources import Clip

_MAX_TEXT_LENGTH = 1000
_MAX_PATH_LENGTH = 4096
# Fraction alone would accept "1e999999999", and spend minutes on it.
_TIME_PATTERN = r"^[0-9]{1,20}/[1-9][0-9]{0,19}$"
_LATEST_SECONDS = 10**9
"""Far beyond any footage, and yet within what FFmpeg can count."""


def _time(text: str) -> Fraction:
    if (time := Fraction(text)) > _LATEST_SECONDS:
        raise ValueError("no source is that long")
    return time


type Id = Annotated[str, StringConstraints(pattern=r"^[0-9A-Za-z-]{1,64}$")]
type Text = Annotated[str, StringConstraints(max_length=_MAX_TEXT_LENGTH)]
type PathText = Annotated[str, StringConstraints(max_length=_MAX_PATH_LENGTH)]
type Operator = Annotated[str, StringConstraints(max_length=MAX_OPERATOR_LENGTH)]
type Time = Annotated[
    Fraction,
    GetPydanticSchema(
        lambda _type, _handler: core_schema.no_info_after_validator_function(
            _time, core_schema.str_schema(pattern=_TIME_PATTERN)
        )
    ),
]


class Message(BaseModel):
    """Something that the page sent."""

    model_config = ConfigDict(frozen=True, extra="forbid")


def exact(time: Fraction) -> str:
    """A time as the page is given it, and gives it back.

    >>> exact(Fraction(1001, 30000)), exact(Fraction(2))
    ('1001/30000', '2/1')
    """
    return f"{time.numerator}/{time.denominator}"


def open_clip(session: Session, source: str) -> Clip:
    """The clip that the page means. It can reach only those that the session has opened."""
    if source not in session.clips:
        raise SavlError("That source is not open.")
    return session.clips[source]
