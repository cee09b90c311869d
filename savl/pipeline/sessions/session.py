"""Live logging: everything that an operator can do to what a monitor shows.

Each action is saved before its method returns, and is learnt from in the background. Actions take
an id from their caller, so one that is delivered twice happens once.
"""

import threading
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from savl.errors import SavlError
from savl.pipeline.edits import steps
from savl.pipeline.edits.clashes import changed_fields
from savl.pipeline.edits.entry_edits import Change, EntryEdits
from savl.pipeline.edits.timecode_edits import Timecodes, retiming
from savl.pipeline.organiser.editor import Editor
from savl.pipeline.organiser.naming import by_id
from savl.pipeline.sessions.monitor import Monitor
from savl.pipeline.sheets.category_list import Listed
from savl.pipeline.teaching.tutor import Knowledge
from savl.project import events
from savl.project.categories import Category
from savl.project.entries import Entry, Origin
from savl.project.history import History
from savl.project.notes import checked_text
from savl.project.sources import Clip
from savl.project.start_timecodes import timecode_changes

_LONGEST_OVERRUN = 600
"""In seconds. Pictures may go on past the duration that their file states."""
_EDITING = threading.Lock()
"""Held from checking an edit until it is saved, so that no other comes between."""


class Session(Monitor):
    """Threads may share it. Categories and sources are named by id, and times are frames' own."""

    def tag(self, id_: str, source: str, category: str, time: Fraction, operator: str = "") -> None:
        """A category's key went down on the frame at `time`."""
        self._save(
            events.Tagged(
                id=id_,
                operator=operator,
                source=source,
                category=self._category(category),
                time=time,
                reach=self.logbook.options.tap_reach,
                shown=self._shown(source, time),
            )
        )

    def hold(self, id_: str, tag: str, until: Fraction, *, released: bool) -> None:
        """The key of the tag with id `tag` has stayed down up to `until`, the end of a frame."""
        history = self.logbook.history()
        pressed = history.journal[history.positions[tag]] if tag in history.positions else None
        if not isinstance(pressed, events.Tagged):
            raise SavlError("That key press was never saved.")
        until = min(until, self._clip(pressed.source).info.duration)
        self._save(
            events.Held(id=id_, operator=pressed.operator, tag=tag, until=until, released=released)
        )

    def deny(
        self, id_: str, source: str, category: str | None, time: Fraction, operator: str = ""
    ) -> None:
        """The category, or with None every category, is not in the frame at `time`.

        Other operators' entries stay as they are.
        """
        self._save(
            events.Denied(
                id=id_,
                step=id_,
                operator=operator,
                source=source,
                category=None if category is None else self._category(category),
                time=time,
                shown=self._shown(source, time),
            )
        )

    def watched(
        self, id_: str, source: str, start: Fraction, end: Fraction, operator: str = ""
    ) -> None:
        """The operator saw this span play. Report it every few seconds, while its log is fresh."""
        self._check_span(source, start, end)
        shown = self._shown(source, start, end)
        self._save(
            events.Watched(
                id=id_, operator=operator, source=source, time=start, end=end, shown=shown
            )
        )

    def revise(
        self, id_: str, source: str, seen: Entry, change: Change | None, operator: str = ""
    ) -> None:
        """Change an entry, which makes it the operator's own, or with None delete it."""
        self._edit_entries(
            id_,
            source,
            [seen],
            operator,
            lambda edits: edits.revising(seen, change) if change else edits.deleting(seen),
        )

    def split(self, id_: str, source: str, seen: Entry, time: Fraction, operator: str = "") -> None:
        """Make two entries of one, the second from the frame at `time`."""
        self._edit_entries(id_, source, [seen], operator, lambda edits: edits.splitting(seen, time))

    def join(self, id_: str, source: str, seen: Entry, other: Entry, operator: str = "") -> None:
        """Make one entry of two, and of the footage between them."""
        self._edit_entries(
            id_, source, [seen, other], operator, lambda edits: edits.joining(seen, other)
        )

    def awaits_verdict(self, source: str, seen: Entry) -> bool:
        """Whether no operator has dealt with an entry that the recogniser found."""
        self._check_span(source, seen.start, seen.end)
        return self._entry_edits(source, self.logbook.history()).awaits_verdict(seen)

    def accept_all(self, id_: str, source: str, least_percent: int, operator: str = "") -> None:
        """Accept every automatic entry and suggestion that is at least this sure."""
        log = self._logs.log(self._clip(source).id, self._recognition.findings.get(source))
        entries = tuple(
            e for e in log if e.origin != Origin.OPERATOR and e.percent >= least_percent
        )
        if entries:
            self._save(
                events.AcceptedInBulk(id=id_, operator=operator, source=source, entries=entries)
            )

    def note(self, id_: str, source: str, time: Fraction, text: str, operator: str = "") -> None:
        self._check_within(source, time)
        if not (text := checked_text(text)):
            raise SavlError("A note needs some words.")
        self._save(events.Noted(id=id_, operator=operator, source=source, time=time, text=text))

    def change_note(
        self, id_: str, note: str, text: str, operator: str = "", seen: str | None = None
    ) -> None:
        """Reword a note, or with no words delete it, unless it no longer reads as it was `seen`."""

        def rewording(history: History) -> list[events.Event]:
            if note not in history.notes:
                raise SavlError("That note is no longer in the log.")
            if seen not in (None, current := history.notes[note].text):
                raise SavlError(f"Someone else has just changed that note to “{current}”.")
            return [events.NoteChanged(note=note, text=checked_text(text))]

        self._take(id_, rewording, operator)

    def change_category(
        self, id_: str, category: str, seen: Category, wanted: Category, operator: str = ""
    ) -> None:
        """Change only those of a category's details that differ from what was `seen`."""
        with _EDITING:
            history = self.logbook.history()
            current = history.categories[history.current(category)]
            changes = changed_fields("category", seen, vars(wanted), current)
            self.edit(id_, operator).change_category(category, **changes)

    def set_timecodes(
        self, id_: str, source: str, seen: Timecodes, wanted: Timecodes, operator: str = ""
    ) -> None:
        """Change a source's start timecode and its shift as one step, or else neither."""

        def changing(history: History) -> list[events.Event]:
            if id_ in history.positions:
                return []
            clip = self.logbook.reread_timecode(self._clip(source).id)
            shift = history.shifts.get(source, Fraction(0))
            return retiming(clip, shift, seen, wanted, id_, operator)

        with _EDITING:
            self.logbook.project.journal.amend(changing)
        self._step_taken(id_)

    def mark_reviewed(self, id_: str, source: str, reviewed: bool, operator: str = "") -> None:
        self.logbook.project.sources.get(source)  # It need not be open, but it must exist.
        self._save(events.Reviewed(id=id_, operator=operator, source=source, reviewed=reviewed))

    def edit(self, id_: str, operator: str = "") -> Editor:
        """For one edit of the categories or their examples, or one undo or redo."""
        return Editor(self.logbook, by_id, partial(self._step_taken, id_), id_, operator)

    def ensure_categories(self, categories: Sequence[Category | Listed]) -> None:
        """Add those that are new."""
        self.logbook.set_up(categories)
        self._journal_changed()

    def clip_in_project(self, source: str) -> Clip:
        """Any of the project's sources, whether or not it is open."""
        return self.clips.get(source) or self.logbook.project.sources.get(source)

    def learnt(self) -> Knowledge:
        """The model in use, once it has taken in all that has been saved so far."""
        return self._recognition.catch_up()

    def _edit_entries(
        self,
        id_: str,
        source: str,
        seen: Sequence[Entry],
        operator: str,
        edit: Callable[[EntryEdits], list[events.Event]],
    ) -> None:
        for entry in seen:
            self._check_span(source, entry.start, entry.end)
        self._take(
            id_, lambda history: edit(self._entry_edits(source, history, operator)), operator
        )

    def _entry_edits(self, source: str, history: History, operator: str = "") -> EntryEdits:
        clip, log = self._clip(source), self.logbook.operator_log(source, history)
        return EntryEdits(clip, history, log, partial(self._shown, source), operator)

    def _take(self, id_: str, edit: steps.Edit, operator: str) -> None:
        with _EDITING:
            steps.take(self.logbook.project.journal, edit, id_, operator)
        self._journal_changed()

    def _step_taken(self, id_: str) -> None:
        """A step may set, undo or redo a start timecode, which the open sources then follow."""
        history = self.logbook.history()
        taken = [history.journal[history.positions[id_]]] if id_ in history.positions else []
        for source, *_ in timecode_changes(taken, history.journal, history.positions):
            clip = self.logbook.reread_timecode(source)
            if source in self.clips:
                self.clips[source] = clip
        self._journal_changed()

    def _check_within(self, source: str, time: Fraction) -> None:
        if not 0 <= time <= self._clip(source).last_shown:
            raise SavlError("That time is outside the source.")

    def _check_span(self, source: str, start: Fraction, end: Fraction) -> None:
        """The journal is for good, so an absurd span would slow every later use of the project."""
        if not 0 <= start <= end <= self._clip(source).info.duration + _LONGEST_OVERRUN:
            raise SavlError("That time is outside the source.")

    def _category(self, id_: str) -> str:
        """An id that was merged away is saved as it is, so that undoing the merge restores it."""
        self.logbook.history().current(id_)
        return id_

    def _shown(
        self, source: str, start: Fraction, end: Fraction | None = None
    ) -> tuple[Entry, ...]:
        self._check_within(source, start)
        return self._logs.during(source, self._recognition.findings.get(source), start, end)

    def _save(self, event: events.Event) -> None:
        self.logbook.project.journal.append(event)
        self._journal_changed()
