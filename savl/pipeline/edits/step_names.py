"""What a step did and where, in words that tell an operator what an undo has changed."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import takewhile

from savl.project import events
from savl.project.entries import Origin
from savl.project.events import CategoryEdit, Event
from savl.project.history import History
from savl.project.start_timecodes import timecode_change

_LONGEST_QUOTATION = 60


@dataclass(frozen=True)
class StepName:
    text: str
    """It can follow "Undid"."""
    source: str | None = None
    time: Fraction | None = None


def name_step(history: History, step: str) -> StepName:
    """Name any step of the journal, whether or not it stands."""
    start = history.positions[step]
    made = list(takewhile(lambda event: event.step_id == step, history.journal[start:]))
    if isinstance(made[0], CategoryEdit):
        return StepName(_of_categories(history, made[0]))
    match made:
        case [events.Revised(was=was), events.Tagged() as tail, *_] if was.holds(tail.time):
            name = _name(history, was.category)
            return StepName(f"splitting an entry of {name}", tail.source, tail.time)
        case [events.Revised(now=None), *_, events.Revised(now=now) as last] if now:
            name = _name(history, now.category)
            return StepName(f"joining entries of {name}", last.source, now.start)
        case [events.Shifted(), events.Shifted(source=source)]:
            return StepName("the start timecode and the shift", source)
        case [events.Tagged() | events.Denied() as first, _, *_]:
            return StepName("sorting pictures", first.source, first.time)
    return _of_one(history, made[0])


def _of_one(history: History, event: Event) -> StepName:
    match event:
        case events.Tagged():
            return StepName(f"the tag {_name(history, event.category)}", event.source, event.time)
        case events.Denied():
            said = f"“not” {_name(history, event.category)}" if event.category else "“nothing here”"
            return StepName(said, event.source, event.time)
        case events.Revised():
            text = f"{_verb(event)} an entry of {_name(history, event.was.category)}"
            return StepName(text, event.source, event.was.start)
        case events.AcceptedInBulk():
            first = min((entry.start for entry in event.entries), default=None)
            return StepName(f"accepting {len(event.entries):,} at once", event.source, first)
        case events.Noted():
            return StepName(f"the note {_quoted(event.text)}", event.source, event.time)
        case events.NoteChanged() if isinstance(note := _event(history, event.note), events.Noted):
            text = f"{'rewording' if event.text else 'deleting'} the note {_quoted(note.text)}"
            return StepName(text, note.source, note.time)
        case events.Shifted():
            text = "the start timecode" if timecode_change(event) else "the shift"
            return StepName(text, event.source)
        case events.Reviewed():
            return StepName(f"the mark “{'' if event.reviewed else 'not '}reviewed”", event.source)
        case events.ExampleWeighed():
            return StepName("weighing an example", event.source, event.time)
        case events.ExamplesMoved():
            first = min((frame.time for frame in event.frames), default=None)
            return StepName("moving examples", event.source, first)
    return StepName("importing examples")


def _of_categories(history: History, event: CategoryEdit) -> str:
    match event:
        case events.CategoryAdded(split_from=str(whole)):
            return f"splitting the category {_name(history, whole)}"
        case events.CategoryAdded():
            return f"adding the category {_quoted(event.details.name)}"
        case events.CategoriesMerged():
            return f"merging categories into {_quoted(event.details.name)}"
        case events.CategoryChanged():
            verb = "editing"
        case events.CategoryMoved():
            verb = "moving"
        case events.CategoryRemoved():
            verb = "removing"
        case events.StillSetAside():
            verb = "setting aside stills of"
    return f"{verb} the category {_name(history, event.category)}"


def _verb(edit: events.Revised) -> str:
    was, now = edit.was, edit.now
    if now is None:
        return "deleting" if was.origin == Origin.OPERATOR else "rejecting"
    if now.category != was.category:
        return "relabelling"
    if (now.start, now.end) != (was.start, was.end):
        return "trimming"
    return "rating" if was.origin == Origin.OPERATOR else "accepting"


def _name(history: History, category: str) -> str:
    """One that has gone is called what it was at first."""
    if current := history.tree.resolve(category):
        return _quoted(history.categories[current].name)
    added = _event(history, category)
    return _quoted(added.details.name) if isinstance(added, events.CategoryAdded) else "a category"


def _event(history: History, id_: str) -> Event | None:
    return history.journal[history.positions[id_]] if id_ in history.positions else None


def _quoted(text: str) -> str:
    return f"“{text if len(text) <= _LONGEST_QUOTATION else text[:_LONGEST_QUOTATION] + '…'}”"
