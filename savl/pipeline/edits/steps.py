"""Saving an edit as one step, and undoing and redoing steps."""

from collections.abc import Callable, Sequence

from savl.errors import SavlError
from savl.pipeline.edits.conflicts import check_reversible
from savl.project.events import Event, Undone, new_id
from savl.project.history import History
from savl.project.journal import Journal

type Edit = Callable[[History], Sequence[Event]]
"""Raises `SavlError` if it cannot be made."""


def take(journal: Journal, edit: Edit, id_: str | None = None, operator: str = "") -> None:
    """Save an edit's events as the step `id_`, unless that has been taken already."""
    step = id_ or new_id()

    def unless_taken(history: History) -> list[Event]:
        events = () if step in history.positions else edit(history)
        # Several events may refer to one another, so they keep their own ids.
        names = {"id": step, "step": None} if len(events) == 1 else {"step": step}
        return [event.model_copy(update={**names, "operator": operator}) for event in events]

    journal.amend(unless_taken)


def undo(
    journal: Journal, operator: str = "", target: str | None = None, id_: str | None = None
) -> None:
    """Take back the operator's latest step, or their step `target` if it still stands."""

    def undoing(history: History) -> list[Event]:
        steps = history.to_undo(operator)
        step = target or _latest(steps, "undo")
        return _reversing(history, step, step, "undone") if step in reversed(steps) else []

    take(journal, undoing, id_, operator)


def redo(
    journal: Journal, operator: str = "", target: str | None = None, id_: str | None = None
) -> None:
    """Restore what the operator last undid, or `target`, if they have done nothing new since."""

    def redoing(history: History) -> list[Event]:
        undos = history.to_redo(operator)
        step = target or _latest(list(undos), "redo")
        return _reversing(history, step, undos[step], "redone") if step in undos else []

    take(journal, redoing, id_, operator)


def _latest(steps: list[str], verb: str) -> str:
    if not steps:
        raise SavlError(f"There is nothing to {verb}.")
    return steps[-1]


def _reversing(history: History, step: str, event: str, verb: str) -> list[Event]:
    reversal = Undone(event=event)
    try:
        check_reversible(history, step, reversal)
    except SavlError as error:
        raise SavlError(f"That cannot be {verb} now. {error}") from error
    return [reversal]
