"""What `--tags` takes: a list of tags, or an exported log that has been corrected."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from savl.errors import SavlError
from savl.pipeline.logbook import Logbook
from savl.pipeline.sheets.annotating import apply_ratings
from savl.pipeline.sheets.corrected_log import Corrections, read_corrections
from savl.pipeline.sheets.correcting import apply_corrections
from savl.pipeline.sheets.receipt import RECEIPT_COLUMN
from savl.pipeline.sheets.tag_list import HEADERS, TagRow, read_tag_list
from savl.pipeline.sheets.tagging import apply_tag_list
from savl.project.categories import MAX_CATEGORIES, identity
from savl.project.sources import Clip
from savl.tables.table import Table, content_of

type Tags = Sequence[TagRow] | Corrections


def read_tags(
    path: Path,
    clips: Sequence[Clip],
    logbook: Logbook | None = None,
    warn: Callable[[str], object] = lambda _: None,
) -> Tags:
    """All that a file says, or a `SavlError` that names a bad row. Nothing is saved.

    A list of tags is about `clips`. An exported log may be about any of the logbook's too.
    `warn` is told of rows and columns that were passed over.
    """
    table = _table(path)
    tags = _tags_in(table, path, clips, logbook)
    for warning in table.warnings:
        warn(warning)
    return tags


def _table(path: Path) -> Table:
    content = content_of(path)
    if content.lstrip()[:1] in (b"[", b"{", b"<") and path.suffix.lower() not in (".csv", ".txt"):
        raise SavlError(f"{path} is not a table. A log is read back only as CSV or .xlsx.")
    return Table.find(str(path), content, *HEADERS, [RECEIPT_COLUMN], ["category", "start_s"])


def _tags_in(table: Table, path: Path, clips: Sequence[Clip], logbook: Logbook | None) -> Tags:
    clips = list(map(logbook.project.sources.recognise, clips)) if logbook else clips
    is_list = "time" in table.header or {RECEIPT_COLUMN, "start_s"}.isdisjoint(table.header)
    if "id" in table.header and (RECEIPT_COLUMN in table.header or not is_list):
        corrections = read_corrections(table, clips, logbook)
        _check_count(path, {row.edits.category for row in corrections.rows})
        return corrections
    if not is_list:
        raise SavlError(
            f"{path} looks like an exported log, but without its column id nothing shows "
            "which rows were edited. Keep that, or to teach every row, "
            "rename start_s to time and end_s to end."
        )
    if not clips:
        raise SavlError(f"The tags in {path} need a video file to refer to.")
    rows = read_tag_list(table, clips)
    _check_count(path, {row.category for row in rows})
    return rows


def apply_tags(
    logbook: Logbook,
    tags: Tags,
    *,
    partial: bool = False,
    warn: Callable[[str], object] = lambda _: None,
) -> int:
    """Save all or none, and return how many rows were new. Applying them again changes nothing.

    Args:
        partial: Whether a list leaves occurrences out, so that its silence means nothing.
        warn: Told of rows that may have been meant otherwise than they were taken.
    """
    if isinstance(tags, Corrections):
        return apply_corrections(logbook, tags, warn)
    return apply_tag_list(logbook, tags, partial=partial)


def rate_entries(logbook: Logbook, tags: Tags, analyse: Callable[[Iterable[Clip]], object]) -> None:
    """Save a list's ratings, once its tags have been saved. `analyse` finds clips' cuts."""
    if not isinstance(tags, Corrections):
        apply_ratings(logbook, tags, analyse)


def _check_count(path: Path, names: set[str] | set[str | None]) -> None:
    if len({identity(name) for name in names if name}) > MAX_CATEGORIES:
        raise SavlError(f"{path} may name at most {MAX_CATEGORIES} categories.")
