"""A list of tags, a row for each key press."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache, partial

from savl.errors import SavlError
from savl.project.categories import MAX_CATEGORIES, Category
from savl.project.entries import MAX_OPERATOR_LENGTH, MAX_RATING
from savl.project.notes import checked_text
from savl.project.sources import Clip, find_clip
from savl.project.text import tidy
from savl.tables import Table
from savl.tables.markdown import is_fence
from savl.tables.numbers import plain_number, whole_number, yes_or_no
from savl.tables.table import Cells
from savl.typed import undecorated

HEADERS = ("time", "category"), ("photograph", "category")
_OPTIONAL = ("end", "present", "source")
_NOTE_COLUMNS = ("note", "notes", "comment", "comments", "remark", "remarks")


@dataclass(frozen=True)
class TagRow:
    clip: Clip
    category: str
    """Empty for a note by itself."""
    time: Fraction
    end: Fraction | None = None
    present: bool = True
    note: str = ""
    rating: int = 0
    operator: str = ""

    def __post_init__(self) -> None:
        check_times(self.clip, self.time, self.end)


def read_tag_list(table: Table, clips: Sequence[Clip]) -> list[TagRow]:
    called = cache(partial(clip_named, clips))
    when = [name for name in ("time", "photograph") if name in table.header]
    columns = [*when, "category", *_OPTIONAL]
    note = next((name for name in _NOTE_COLUMNS if name in table.header), "note")
    extras = note, "rating", "operator"
    return table.read(columns, lambda cells: _tag(cells, cells[note], called), extras=extras)


def check_times(clip: Clip, start: Fraction, end: Fraction | None) -> None:
    info = clip.info
    if end is not None and end <= start:
        raise SavlError(f"The end, {float(end):g} s, is not after {float(start):g} s.")
    clip.check_unbroken(start, end or start)
    # An end that was rounded up may lie a little beyond the last picture.
    if start >= info.duration or (end or 0) > info.duration + 1 / info.rate:
        raise SavlError(
            f"{float(end or start):g} s is past the end of {clip.path.name}, "
            f"which lasts {float(info.duration):g} s."
        )


def clip_named(clips: Sequence[Clip], cell: str) -> Clip:
    if not cell and len(clips) != 1:
        raise SavlError("With several sources, each row needs a source.")
    if "\0" in cell:
        raise SavlError(f"There is no source {cell!r}.")
    return find_clip(clips, cell) if cell else clips[0]


@lru_cache(maxsize=MAX_CATEGORIES)
def category_name(cell: str) -> str:
    if "\n" in cell:
        raise SavlError("A category runs over several lines. Is a quotation mark left open?")
    if is_fence(cell):
        raise SavlError(f"{cell!r} is a code fence, not a category.")
    return Category(undecorated(cell)).checked().name


def rating_in(cell: str) -> int:
    """A number, or that many stars."""
    is_drawn = not cell.strip("★☆")
    stars = cell.count("★") if is_drawn else whole_number(cell, "rating")
    if stars > MAX_RATING:
        raise SavlError(f"A rating is at most {MAX_RATING} stars, not {cell}.")
    return stars


def operator_in(cell: str) -> str:
    if len(name := tidy(cell)) > MAX_OPERATOR_LENGTH:
        raise SavlError(f"An operator's name may have at most {MAX_OPERATOR_LENGTH} characters.")
    return name


def _tag(cells: Cells, note: str, called: Callable[[str], Clip]) -> TagRow:
    clip, note = called(cells["source"]), checked_text(note)
    return TagRow(
        clip,
        "" if note and not cells["category"] else category_name(cells["category"]),
        _moment(cells, clip),
        clip.clock.parse(plain_number(cells["end"])) if cells["end"] else None,
        yes_or_no(cells["present"], "present", blank=True),
        note,
        rating_in(cells["rating"]),
        operator_in(cells["operator"]),
    )


def _moment(cells: Cells, clip: Clip) -> Fraction:
    if clip.album and (name := cells.get("photograph")):
        return clip.album.time_of(name)
    if "time" not in cells:
        raise SavlError(f"A row needs a time, or a photograph if {clip.path.name} is a folder.")
    return clip.clock.parse(plain_number(cells["time"]))
