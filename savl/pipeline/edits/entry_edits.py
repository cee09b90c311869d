"""The events that an edit of entries comes to, checked before any is saved."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from savl.errors import SavlError
from savl.pipeline.edits.clashes import changed_fields
from savl.pipeline.log.operator_log import OperatorLog
from savl.project.entries import MAX_RATING, Entry, Origin
from savl.project.events import Event, Revised, Tagged, new_id
from savl.project.history import History
from savl.project.sources import Clip


@dataclass(frozen=True)
class Change:
    """Whatever is left out stays as it is, so an empty change accepts an entry."""

    category: str | None = None
    start: Fraction | None = None
    end: Fraction | None = None
    rating: int | None = None

    @property
    def stated(self) -> dict[str, Any]:
        return {field: value for field, value in vars(self).items() if value is not None}


def changed(entry: Entry, change: Change, operator: str, duration: Fraction) -> Entry:
    result = replace(entry.adopted_by(operator), **change.stated)
    if not 0 <= result.start < min(result.end, duration):
        raise SavlError("An entry must start within its source, and end after it starts.")
    if not 0 <= result.rating <= MAX_RATING:
        raise SavlError(f"A rating is at most {MAX_RATING} stars.")
    return replace(result, end=min(result.end, max(duration, entry.end)))


@dataclass(frozen=True)
class EntryEdits:
    """One operator's edits of one source's log. Each is given entries as they were `seen`."""

    clip: Clip
    history: History
    log: OperatorLog
    shown: Callable[[Fraction, Fraction], tuple[Entry, ...]]
    """Gives the recogniser's entries that are in view in a span."""
    operator: str = ""

    def awaits_verdict(self, seen: Entry) -> bool:
        """Whether no operator has since accepted, edited, covered or ruled out a found entry."""
        if not (category := self.history.tree.resolve(seen.category)):
            return False
        found = replace(seen, category=category)
        return self.log.left_of([found]) == [found]

    def revising(self, seen: Entry, change: Change) -> list[Event]:
        """An entry that the change makes a copy of another takes that one's place."""
        was = self._as_it_stands(seen) if change.stated else self._unaltered(seen)
        now = self._changed(was, Change(**changed_fields("entry", seen, change.stated, was)))
        if was.origin == Origin.OPERATOR and now == was.adopted_by(self.operator):
            return []
        twins = [e for e in self._own(now) if e.id != was.id and self._claim(e) == self._claim(now)]
        now = replace(now, rating=now.rating or max((twin.rating for twin in twins), default=0))
        return [*(self._revised(twin, None) for twin in twins), self._revised(was, now)]

    def deleting(self, seen: Entry) -> list[Event]:
        was = self._unaltered(seen)
        if was.origin != seen.origin:
            raise SavlError("Someone has just accepted that entry.")
        return [self._revised(was, None)]

    def splitting(self, seen: Entry, time: Fraction) -> list[Event]:
        """The first part keeps the entry's id, and both keep its rating."""
        was, frame = self._as_it_stands(seen), self.clip.clock.frame
        if not frame(was.start) < frame(time) < frame(was.end):
            raise SavlError("To split an entry, go to any frame of it but the first.")
        head = self._changed(was, Change(end=time))
        tail = replace(head, start=time, end=was.end, given_id=new_id())
        tag = Tagged(
            id=tail.id,
            source=self.clip.id,
            category=tail.category,
            time=tail.start,
            end=tail.end,
            shown=self._beside(tail),
        )
        rating = [self._revised(replace(tail, rating=0), tail)] if tail.rating else []
        return [self._revised(was, head), tag, *rating]

    def joining(self, seen: Entry, other: Entry) -> list[Event]:
        """One entry, with the first's id and the higher rating, covers both and all between."""
        first, second = self._unaltered(seen), self._unaltered(other)
        if first.id == second.id or len({self._claim(each)[0] for each in (first, second)}) > 1:
            raise SavlError("Only two entries of one category can be joined.")
        span = min(first.start, second.start), max(first.end, second.end)
        whole = self._changed(first, Change(None, *span, max(first.rating, second.rating)))
        # One that was found gives way by itself, and deleting it would teach that it was wrong.
        absorbed = [self._revised(second, None)] if second.origin == Origin.OPERATOR else []
        return [*absorbed, self._revised(first, whole)]

    def _as_it_stands(self, seen: Entry) -> Entry:
        """An operator's entry as it is now, or a found one as seen, however it was re-scored."""
        self.history.current(seen.category)
        if current := next((entry for entry in self.log.entries if entry.id == seen.id), None):
            return current
        if seen.origin == Origin.OPERATOR:
            raise SavlError("That entry is no longer in the log.")
        if not self.awaits_verdict(seen):
            raise SavlError("That entry has been dealt with already.")
        return seen

    def _unaltered(self, seen: Entry) -> Entry:
        """For an action on the whole of an entry, which any change since would make another."""
        if self._claim(current := self._as_it_stands(seen)) != self._claim(seen):
            raise SavlError("That entry has been changed since you saw it.")
        return current

    def _changed(self, entry: Entry, change: Change) -> Entry:
        result = changed(entry, change, self.operator, self.clip.info.duration)
        frame = self.clip.clock.frame
        is_trimmed = (result.start, result.end) != (entry.start, entry.end)
        if is_trimmed and frame(result.start) == frame(result.end):
            raise SavlError("An entry must be at least one frame long.")
        self.history.current(result.category)
        return result

    def _revised(self, was: Entry, now: Entry | None) -> Revised:
        about = now or was
        self.clip.check_unbroken(about.start, about.end)
        shown = self._beside(replace(about, category=was.category))
        return Revised(source=self.clip.id, was=was, now=now, shown=shown)

    def _beside(self, entry: Entry) -> tuple[Entry, ...]:
        """What the recogniser shows of other categories during an entry."""
        return tuple(e for e in self.shown(entry.start, entry.end) if e.category != entry.category)

    def _own(self, near: Entry) -> list[Entry]:
        return [entry for _, _, entry in self.log.near((float(near.start), float(near.end)))]

    def _claim(self, entry: Entry) -> tuple[str | None, Fraction, Fraction]:
        return self.history.tree.resolve(entry.category), entry.start, entry.end
