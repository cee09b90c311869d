"""Changing a source's start timecode and its shift, together or not at all."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from savl.pipeline.edits.clashes import changed_fields
from savl.pipeline.edits.shifting import read_offset, write_offset
from savl.project.events import Event, Shifted
from savl.project.sources import Clip
from savl.project.start_timecodes import TimecodeChange


@dataclass(frozen=True)
class Timecodes:
    """A source's settings as text. Empty is the file's own timecode, and no shift."""

    timecode: str = ""
    shift: str = ""

    @classmethod
    def of(cls, clip: Clip, shift: Fraction) -> Self:
        return cls(clip.timecode or "", write_offset(shift, clip.clock) if shift else "")


def retiming(
    clip: Clip, shift: Fraction, seen: Timecodes, wanted: Timecodes, step: str, operator: str
) -> list[Event]:
    """The events of one step, which change whichever settings differ from those `seen`."""
    changes = changed_fields("source", seen, vars(wanted), Timecodes.of(clip, shift))
    after = clip.starting_at(changes["timecode"] or None) if "timecode" in changes else clip
    offset = read_offset(changes["shift"] or "0", after.clock) if "shift" in changes else shift
    events: list[Event] = []
    if after.timecode != clip.timecode:
        change = TimecodeChange(clip.id, clip.timecode, after.timecode)
        events.append(change.as_event(step, shift, operator))
    if offset != shift:
        events.append(Shifted(step=step, operator=operator, source=clip.id, offset=offset))
    return events
