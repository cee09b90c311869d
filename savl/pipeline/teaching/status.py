"""How far each category has come, in the operator's terms."""

from dataclasses import dataclass, replace
from enum import StrEnum

from savl.learning.evidence import MIN_SHOTS, Estimate
from savl.learning.thresholds import Calibration
from savl.pipeline.teaching.tutor import Knowledge
from savl.project.categories import Category
from savl.project.history import History


class Phase(StrEnum):
    BOOTSTRAPPING = "bootstrapping"
    """Not tagged yet, so it knows only its stills or its name."""
    UPDATING = "updating"
    MANUAL = "manual"


class Activity(StrEnum):
    WAITING = "waiting"
    SUGGESTING = "suggesting"
    LOGGING = "logging"


@dataclass(frozen=True)
class CategoryStatus:
    id: str
    category: Category
    phase: Phase
    activity: Activity
    tags: int
    """Its own and its descendants'."""
    needs: str
    """What would move it on, or nothing if it is logging."""
    sense: str | None = None
    """Which stills it starts from."""
    suggests_from: float | None = None
    logs_from: float | None = None
    """The confidences at which it acts."""
    precision: Estimate | None = None
    recall: Estimate | None = None
    """As measured on shots that were held out. None until there are enough."""
    parent: str | None = None
    keystrokes: str = ""
    """What tags it in the console: its key, or a sequence such as ".q" if it has none."""
    colour: int = 0
    """Its place in the console's palette."""


def statuses(history: History, knowledge: Knowledge | None) -> list[CategoryStatus]:
    """The categories as `history` has them, with what `knowledge`, which may lag it, has learnt.

    Each is followed by its descendants.
    """
    return [
        replace(
            _status(id_, history.categories[id_], history.tags_of(id_), knowledge),
            parent=history.tree.parent(id_),
            keystrokes=history.tree.keystrokes(id_),
            colour=history.tree.colours[id_],
        )
        for id_ in history.tree.in_order()
    ]


def _status(id_: str, category: Category, tags: int, knowledge: Knowledge | None) -> CategoryStatus:
    if category.manual:
        return CategoryStatus(id_, category, Phase.MANUAL, Activity.WAITING, tags, "")
    calibration = knowledge.calibrations.get(id_) if knowledge else None
    sense = knowledge.senses.get(id_) if knowledge else None
    activity, suggests_from, logs_from = Activity.WAITING, None, None
    if knowledge and calibration and id_ in knowledge.model.trained:
        activity = Activity.LOGGING if calibration.logs else Activity.SUGGESTING
        suggests_from = calibration.confidence_at(calibration.suggest_at)
        logs_from = calibration.confidence_at(calibration.log_at) if calibration.logs else None
    return CategoryStatus(
        id_,
        category,
        Phase.UPDATING if tags else Phase.BOOTSTRAPPING,
        activity,
        tags,
        "" if activity == Activity.LOGGING else _needs(tags, calibration),
        sense.description if sense else None,
        suggests_from,
        logs_from,
        calibration.precision if calibration else None,
        calibration.recall if calibration else None,
    )


def _needs(tags: int, calibration: Calibration | None) -> str:
    if not tags:
        return "a first tag"
    if calibration is None or not calibration.shots_with:
        return "a moment to learn"
    if not calibration.shots_without:
        return "a shot without it"
    if calibration.shots_with < MIN_SHOTS:
        return f"tags in {_more_shots(MIN_SHOTS - calibration.shots_with)}"
    if calibration.shots_without < MIN_SHOTS:
        return f"{_more_shots(MIN_SHOTS - calibration.shots_without)} without it"
    return "tags and corrections"


def _more_shots(count: int) -> str:
    return "1 more shot" if count == 1 else f"{count} more shots"
