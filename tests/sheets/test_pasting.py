"""Names, numbers and tables as people type and paste them."""

import io
import unicodedata
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest

from savl.bootstrap.stills import StillsLibrary
from savl.errors import SavlError
from savl.pipeline.sheets.category_list import read_category_list
from savl.project.categories import Category
from savl.tables import Table
from savl.tables.numbers import plain_time, whole_number
from tests.pipeline.programmes import write_stills
from tests.sheets.sheets import given, log


def full_width(text):
    return "".join(chr(ord(letter) + 0xFEE0) for letter in text)


def names(text, file="list.txt"):
    said = []
    return [row.category.name for row in read_category_list(file, text.encode(), said.append)], said


@pytest.mark.parametrize("file", ["list.txt", "list.csv"])
@pytest.mark.parametrize(
    "text",
    [
        "```\ncar\nred bus\n```",
        "~~~text\ncar\nred bus\n",
        "```csv\ncategory,key\ncar,c\nred bus,b\n```\n",
        "| Category | Key |\n|:--|---|\n| **car** | `c` |\n| red bus | |\n",
        "- car\n* red bus",
        "•car\n- [ ] red bus\n---",
        "1. car\n2) red bus",
        "- **car**: a vehicle\n- `red bus`",
        '[\n"car",\n"red bus"\n]',
        "“car”\n«red bus»",
        "\u200bcar\u200e\n\u200b\n\ufeffred\xa0bus\nCar.",
    ],
)
def test_markup_never_becomes_a_category(text, file):
    assert names(text, file) == (["car", "red bus"], [])


@pytest.mark.parametrize(
    "text",
    [
        "Here you are\n```\ncar\n```",
        "# Vehicles\ncar",
        "Here they are:\n- car\nIs that enough?",
        "```\ncategory,key\ncar,c\n```\nEnjoy",
        "category,key\ncar,c\nTotal,1",
        "category,owner\ncar,me",
    ],
)
def test_what_surrounds_a_list_is_passed_over_with_a_word(text):
    found, [warning] = names(text)

    assert found == ["car"]
    assert "Passed over" in warning


def test_names_that_only_look_like_markup_are_kept():
    lines = ["1. FC Köln", "name", "Total", "-ism", "#1", "C++", "🎬"]

    assert names("\n".join(lines)) == (lines, [])


def test_a_fence_is_refused_as_a_name():
    with pytest.raises(SavlError, match="code fence"):
        Category.parse("```csv")


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [
        *((each, "1.5") for each in ("1.5 s", "1,5s", "1.5 Sec.", "1500 ms", "“1.5”", "1.5秒")),
        *((each, "90") for each in ("1m30s", "1 min 30 s", "1.5 minutes", "\u0669\u0660")),
        (full_width("1.5"), "1.5"),
        ("\u200e1.5\xa0s", "1.5"),
        ("1h 0.5s", "3600.5"),
    ],
)
def test_a_time_may_have_units_and_any_digits(typed, seconds):
    assert Fraction(plain_time(typed)) == Fraction(seconds)


@pytest.mark.parametrize("typed", ["1m30", "1²", "5 sheep", "s", "1s 1s", "1.2.3 s"])
def test_what_is_not_a_time_is_not_made_into_one(typed):
    assert plain_time(typed) == typed


def test_whole_numbers_may_be_full_width():
    assert whole_number(full_width("1,234"), "frame") == 1234


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("time,end,category\n1.5 s,0:03,“Cat”", None),
        (f"time,end,category\n{full_width('1.5')},{full_width('3')},{full_width('cat')}", None),
        ("Time (s),End [s],category\n1.5,3,cat", None),
        ("```\n| time | end | category |\n|--|--|--|\n| 1.5 | 3 | cat |\n```", None),
        ("time,end,category\ns,-,name\n1.5,3,cat", "line 2: Passed over as a row of units."),
        ("time,end,category\n1.5,3,cat\nTotal,,1", "line 3: Passed over as a total."),
        ("category,time,end\ncat,1.5,3\nTotal,1.5,3", "line 3: Passed over as a total."),
    ],
)
def test_a_list_of_tags_is_read_as_it_was_meant(by_hand, text, remark):
    given(by_hand, text)

    assert by_hand.warnings == ([f"tags.csv, {remark}"] if remark else [])
    assert log(by_hand) == [("cat", 1.5, 3)]


def test_a_category_may_be_called_total(by_hand):
    given(by_hand, "category,time,end\ncat,1,2\nTotal,4,5")

    assert [entry.category for entry in by_hand.entries(origin="operator")] == ["cat", "Total"]


@pytest.mark.parametrize("text", ["time (ms),category\n5,cat", "time,category\nframes,\n5,cat"])
def test_times_in_another_unit_are_not_taken_for_seconds(by_hand, text):
    with pytest.raises(SavlError, match=r"The column time is in (ms|frames)"):
        given(by_hand, text)


def test_a_merged_cell_counts_for_each_of_its_rows():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in ["time", "present"], [1, "no"], [2], [3]:
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.save(content)

    table = Table.find("tags.xlsx", content.getvalue(), ["time"])

    assert table.read(["present"], lambda cells: cells["present"]) == ["no", "no", ""]


def test_a_decomposed_folder_of_stills_is_found_by_its_name_as_typed(tmp_path):
    folder = unicodedata.normalize("NFD", "café")
    write_stills(tmp_path, {"cat": folder})

    [sense] = StillsLibrary(tmp_path, lambda _: None, Path("unused")).senses("Café")

    assert sense.folders == {folder}
