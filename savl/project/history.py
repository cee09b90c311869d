"""What a journal amounts to, once undone events are left out."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from savl.errors import SavlError
from savl.project import events
from savl.project.categories import Category, identity
from savl.project.events import Event, Statement


class History:
    """An unchanging view of a journal, which threads may share."""

    def __init__(self, journal: Sequence[Event] = ()) -> None:
        self.journal = tuple(journal)
        self.positions = {event.id: position for position, event in enumerate(journal)}
        self.categories: dict[str, Category] = {}
        self.stills: Path | None = None
        self.holds: dict[str, events.Held] = {}
        """The last word on each tag that was held, by the tag's id."""
        self.watched: dict[str, list[events.Watched]] = defaultdict(list)
        self._void: set[str] = set()
        for event in reversed(journal):
            if isinstance(event, events.Undone) and event.id not in self._void:
                self._void.add(event.event)
        statements = []
        for event in journal:
            if event.id not in self._void:
                self._apply(event)
                statements += [event] if isinstance(event, Statement) else []
        self.statements: list[Statement] = [
            said for said in statements if said.category is None or said.category in self.categories
        ]
        """Every surviving yes and no, in order."""

    @property
    def learnt(self) -> dict[str, Category]:
        return {id_: category for id_, category in self.categories.items() if not category.manual}

    def said_of(self, source: str) -> list[Statement]:
        return [said for said in self.statements if said.source == source]

    def came_before(self, earlier: str, later: str) -> bool:
        return self.positions[earlier] < self.positions[later]

    def find(self, name: str) -> str | None:
        """The id of the category with this name, however it is spaced or capitalised."""
        wanted = identity(name)
        return next((id_ for id_, c in self.categories.items() if identity(c.name) == wanted), None)

    def require(self, name: str) -> str:
        if found := self.find(name):
            return found
        known = ", ".join(category.name for category in self.categories.values()) or "none"
        raise SavlError(f"There is no category {name!r}. The project has: {known}.")

    def to_undo(self, operator: str) -> Statement | None:
        return next((said for said in reversed(self.statements) if said.operator == operator), None)

    def to_redo(self, operator: str) -> events.Undone | None:
        """The operator's last undo, unless they have said something new since."""
        for event in reversed(self.journal):
            if event.operator != operator:
                continue
            if isinstance(event, Statement):
                return None
            if (
                isinstance(event, events.Undone)
                and event.id not in self._void
                and isinstance(self.journal[self.positions[event.event]], Statement)
            ):
                return event
        return None

    def _apply(self, event: Event) -> None:
        match event:
            case events.CategoryAdded():
                self.categories[event.id] = event.details
            case events.CategoryChanged() if event.category in self.categories:
                self.categories[event.category] = event.details
            case events.CategoryRemoved():
                self.categories.pop(event.category, None)
            case events.StillsChosen():
                self.stills = event.folder
            case events.Held():
                self.holds[event.tag] = event
            case events.Watched():
                self.watched[event.source].append(event)
