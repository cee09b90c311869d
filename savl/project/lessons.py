"""What an operator's acts teach, once later edits to the log are taken into account."""

from collections.abc import Iterable

from savl.project.entries import Entry, Origin
from savl.project.events import Act, Denied, Revised, Statement, Tagged


def lessons(acts: Iterable[Act]) -> list[Statement]:
    """Every yes and no that still stands, in order.

    An edit takes back the tags behind the entry as it was, and says what the entry has become.
    Entries accepted in bulk teach nothing, since nobody looked at them.
    """
    said: list[Statement] = []
    for act in acts:
        if isinstance(act, Statement):
            said.append(act)
        elif isinstance(act, Revised) and not _only_rates(act):
            if act.was.origin == Origin.OPERATOR:
                said = [each for each in said if not _lies_behind(each, act.source, act.was)]
            said += filter(None, [_lesson(act)])
    return said


def _only_rates(edit: Revised) -> bool:
    return edit.now is not None and _claim(edit.now) == _claim(edit.was)


def _claim(entry: Entry) -> tuple[object, ...]:
    return entry.category, entry.start, entry.end, entry.origin


def _lies_behind(said: Statement, source: str, entry: Entry) -> bool:
    same_subject = (said.source, said.category) == (source, entry.category)
    return isinstance(said, Tagged) and same_subject and entry.holds(said.time)


def _lesson(edit: Revised) -> Statement | None:
    """Deleting one's own entry only retracts it; deleting the recogniser's says it was wrong."""
    if edit.now is None and edit.was.origin == Origin.OPERATOR:
        return None
    kind, entry = (Tagged, edit.now) if edit.now else (Denied, edit.was)
    return kind(
        id=edit.id,
        operator=edit.operator,
        source=edit.source,
        category=entry.category,
        time=entry.start,
        end=entry.end,
        shown=edit.shown,
    )
