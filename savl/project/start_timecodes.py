"""Changes of a source's start timecode, as steps that can be undone.

The timecode is kept in the source's row. The journal has a `Shifted` event whose id holds the old
timecode and the new, so that whatever undoes or redoes the event can put the row right.
"""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from savl.project.events import Event, Shifted, Undone

_OWN = "own"
_ID = re.compile(r".* timecode (\S+) to (\S+)")


class TimecodeChange(NamedTuple):
    """None stands for the file's own timecode."""

    source: str
    was: str | None
    now: str | None

    def as_event(self, step: str, shift: Fraction, operator: str) -> Shifted:
        """It restates the source's `shift`."""
        id_ = f"{step} timecode {self.was or _OWN} to {self.now or _OWN}"
        return Shifted(id=id_, step=step, operator=operator, source=self.source, offset=shift)


def timecode_change(event: Event) -> TimecodeChange | None:
    """The change that an event stands for, if it does."""
    if isinstance(event, Shifted) and (match := _ID.fullmatch(event.id)):
        was, now = (None if label == _OWN else label for label in match.groups())
        return TimecodeChange(event.source, was, now)
    return None


def timecode_changes(
    events: Sequence[Event], journal: Sequence[Event], positions: dict[str, int]
) -> Iterator[TimecodeChange]:
    """What saving some events after a journal does. Such a change is the first of its step."""
    for event in events:
        target, is_undone = event, False
        while isinstance(target, Undone) and target.event in positions:
            target, is_undone = journal[positions[target.event]], not is_undone
        if change := timecode_change(target):
            yield change._replace(was=change.now, now=change.was) if is_undone else change
