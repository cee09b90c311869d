"""What a page is told of an undo or a redo that it has asked for."""

from savl.pipeline.edits.step_names import name_step
from savl.pipeline.sessions.session import Session
from savl.project.events import Undone
from savl.ui.bin_routes import source_names
from savl.ui.fields import exact


def reversal(session: Session, id_: str) -> dict[str, str | None] | None:
    """A sentence, and the `source` and `time` that it is about. None for any other action."""
    history = session.logbook.history()
    journal, positions = history.journal, history.positions
    if id_ not in positions or not isinstance(undo := journal[positions[id_]], Undone):
        return None
    target = journal[positions[undo.event]]
    verb, step = ("Redid", target.event) if isinstance(target, Undone) else ("Undid", undo.event)
    name = name_step(history, step)
    # An imported example's source is another project's.
    if name.source is None or name.source not in (names := source_names(session)):
        return {"text": f"{verb} {name.text}.", "source": None, "time": None}
    clip = session.clip_in_project(name.source)
    when = "" if name.time is None else f" at {clip.clock.timecode(name.time)}"
    return {
        "text": f"{verb} {name.text}{when} in {names[clip.id]}.",
        "source": clip.id,
        "time": None if name.time is None else exact(name.time),
    }
