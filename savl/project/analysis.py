"""What becomes of a source's stored analysis when its footage, or what is known of it, changes."""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction

from savl.media.damage import SHORTEST_LOSS
from savl.project.checking import checked_time
from savl.project.database import GARBLED, Database
from savl.project.features import CHUNK_SECONDS, DISCARDED, KEY_FRAMES, leave_word
from savl.project.sources import Clip

type Span = tuple[Fraction, Fraction]


class Analysis:
    """The bookkeeping of a project's `chunks` and `unread` rows."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def unread(self, clip: Clip) -> list[Span]:
        """Where damage has been found to have taken a file's pictures."""
        query = "SELECT rowid, CAST(start AS BLOB), CAST(end AS BLOB) FROM unread WHERE source = ?"
        spans = []
        for row, first, last in self._database.derived_rows(query, clip.id):
            try:
                start, end = checked_time(first), checked_time(last)
                clip.check_span(start, end)
                spans.append((start, end))
            except GARBLED:
                with self._database.repairing():
                    self._database.rows("DELETE FROM unread WHERE rowid = ?", row)
                    self.sample_again(clip.id)
        return spans

    def losses(self, clip: Clip) -> list[Span]:
        """What is `unread`, and whatever lies beyond the last picture that could be read."""
        query = (
            "SELECT number, CAST(read_until AS BLOB) FROM chunks "
            "WHERE source = ? AND fingerprint != ?"
        )
        spans = self.unread(clip)
        for number, until in self._database.derived_rows(query, clip.id, DISCARDED):
            with suppress(*GARBLED):
                start = max(checked_time(until), Fraction(number * CHUNK_SECONDS))
                end = min(clip.info.duration, Fraction((number + 1) * CHUNK_SECONDS))
                spans += [(start, end)] if end - start >= SHORTEST_LOSS else []
        return spans

    def sample_again(self, source: str, numbers: Iterable[int] | None = None) -> None:
        """Discard the samples of some chunks, or of all. Their cuts stay."""
        statement = (
            "UPDATE chunks SET fingerprint = ?, every = iif(every = ?, every, 0) WHERE source = ?"
        )
        values = DISCARDED, KEY_FRAMES, source
        if numbers is None:
            self._database.rows(statement, *values)
        for number in numbers or ():
            self._database.rows(f"{statement} AND number = ?", *values, number)
        self._database.rows("UPDATE sources SET scored_as = NULL WHERE id = ?", source)

    def start_again(self, source: str) -> None:
        """Discard all that was worked out from a source's pictures, cuts included."""
        had_any = self._database.rows("SELECT 1 FROM chunks WHERE source = ? LIMIT 1", source)
        for table in "chunks", "unread", "found":
            self._database.rows(f"DELETE FROM {table} WHERE source = ?", source)
        self._database.rows("UPDATE sources SET scored_as = NULL WHERE id = ?", source)
        if had_any:
            leave_word(self._database, source)
