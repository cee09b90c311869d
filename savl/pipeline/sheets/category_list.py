"""A list of categories in a file: a table, or one a line as `--category` takes them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Self

from savl.errors import SavlError
from savl.pipeline.edits.category_edits import ensuring, moving
from savl.pipeline.sheets.tag_list import category_name
from savl.project.categories import Category, check_together, identity, likeness
from savl.project.events import SETTING_UP, Event
from savl.project.history import History
from savl.tables import Table, delimited
from savl.tables.markdown import list_items, without_markup
from savl.tables.numbers import yes_or_no
from savl.tables.sheet import Sheet
from savl.tables.table import Cells, NoHeaderError, blaming, single_column
from savl.typed import undecorated

_HEADERS = ("category",), ("name",), ("categories",)
_DETAILS = ("key", "description", "parent", "manual", "synset")


@dataclass(frozen=True)
class Listed:
    category: Category
    parent: str = ""
    """The name of the category that it goes inside, which is added if it is new."""

    @property
    def line(self) -> str:
        """As much of it as `Category.parse` can be told."""
        name, key, description = self.category.name, self.category.key, self.category.description
        return name + (f": {description}" if description else "") + (f"={key}" if key else "")

    def retyped(self, typed: Category) -> Self:
        """With what a line can say replaced, and the rest kept."""
        hidden = self.category
        return replace(self, category=replace(typed, manual=hidden.manual, synset=hidden.synset))


def read_category_list(
    name: str,
    content: bytes,
    warn: Callable[[str], object] = lambda _: None,
    parse: Callable[[str], Listed] = lambda line: Listed(Category.parse(line).checked()),
) -> list[Listed]:
    """Every category in a file, or a `SavlError` that names the first bad row.

    Args:
        warn: Told of rows and columns that were passed over.
        parse: Reads a line of a list that has no header.
    """
    listed: dict[str, Listed] = {}
    table, rows = _read(name, content, parse)
    for place, row in zip(map(table.sheet.place, table.rows), rows, strict=True):
        with blaming(place):
            first = listed.setdefault(likeness(row.category.name), row)
            if first != replace(row, category=replace(row.category, name=first.category.name)):
                raise SavlError(f"{row.category.name!r} is listed already, with other details.")
            if first is row:
                check_together(each.category for each in listed.values())
    if not listed:
        raise SavlError(f"{name} lists no categories.")
    with blaming(name):
        listing(History(), listed.values())
    for warning in table.warnings:
        warn(warning)
    return list(listed.values())


def listing(history: History, wanted: Iterable[Category | Listed]) -> list[Event]:
    """As `ensuring`, and then put each inside the parent that it states."""
    rows = [each if isinstance(each, Listed) else Listed(each) for each in wanted]
    parents: dict[str, Category] = {}
    for row in (row for row in rows if row.parent):
        parents.setdefault(likeness(row.parent), Category(row.parent))
    for row in rows:
        parents.pop(likeness(row.category.name), None)
    events = ensuring(history, [*(row.category for row in rows), *parents.values()])
    history = history.extended(events)
    for row in (row for row in rows if row.parent):
        moves = moving(history, history.require(row.category.name), history.require(row.parent))
        moves = [move.model_copy(update={"step": SETTING_UP}) for move in moves]
        history, events = history.extended(moves), events + moves
    return events


def _read(name: str, content: bytes, parse: Callable[[str], Listed]) -> tuple[Table, list[Listed]]:
    # A description in a plain list may hold commas.
    is_plain = PurePath(name).suffix.lower() in ("", ".txt", ".md")
    try:
        table = Table.find(name, content, *_HEADERS)
    except NoHeaderError:
        sheet = delimited.lines(name, content) if is_plain else single_column(name, content)
        if sheet is None:
            raise
        return _read_lines(sheet, parse)
    if is_plain and len(table.header) == 1 and _is_under_items(name, content, table.header[0]):
        return _read_lines(delimited.lines(name, content), parse)
    column, *others = (column for (column,) in _HEADERS if column in table.header)
    if others:
        raise SavlError(
            f"{name} has columns called both {column} and {others[0]}. "
            "If one holds the others' groups, call it parent."
        )
    return table, table.read([column, *_DETAILS], lambda cells: _listed(cells[column], cells))


def _is_under_items(name: str, content: bytes, header: str) -> bool:
    """A line that says "name" in the midst of a plain list is a category, and not a header."""
    items = _items(delimited.lines(name, content)).rows
    return bool(items) and identity(items[0].cells[0]) != header


def _read_lines(sheet: Sheet, parse: Callable[[str], Listed]) -> tuple[Table, list[Listed]]:
    table = _items(sheet)
    if any(row.cells[0].startswith("|") for row in table.rows):
        raise SavlError(f"{sheet.name} is a table, so it needs a column called category.")
    return table, table.read(["line"], lambda cells: parse(cells["line"]))


def _items(sheet: Sheet) -> Table:
    lines, outside = without_markup(sheet.remaining_rows(), under_header=False)
    items, prose = list_items(lines)
    warnings = sheet.passed_over(sorted(outside + prose), "text around the list")
    return Table(sheet, ["line"], items, warnings=warnings)


def _listed(name: str, cells: Cells) -> Listed:
    category = Category(
        category_name(name),
        undecorated(cells["key"]) or None,
        cells["description"],
        cells["synset"] or None,
        yes_or_no(cells["manual"], "manual", blank=False),
    )
    return Listed(category.checked(), cells["parent"] and category_name(cells["parent"]))
