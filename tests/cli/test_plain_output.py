"""What the commands print for scripts, and the numbers that their options take."""

import csv
import json


def test_export_prints_csv_unless_told_otherwise(savl, taught):
    rows = list(csv.DictReader(savl("export").out.splitlines()))

    assert [(row["category"], float(row["start_s"])) for row in rows] == [
        (entry.category, entry.start) for entry in taught.entries()
    ]


def test_options_take_units_and_percentages(savl, taught):
    typed = savl("export", "--from", "4.5 s", "--to", "0,1 min", "--min-confidence", "100%")

    assert typed.out == savl("export", "--from", "4.5", "--to", "6", "--min-confidence", "1").out
    assert typed.out != savl("export").out


def test_categories_are_listed_as_json(savl, taught):
    taught.edit.add_category("pet=p")
    taught.edit.move_category("cat", "pet")

    listed = {each["name"]: each for each in json.loads(savl("category", "list", "--json").out)}

    cat = listed["cat"]
    assert (set(listed), listed["pet"]["key"]) == ({"cat", "dog", "pet"}, "p")
    assert (cat["parent"], cat["activity"], cat["tags"]) == ("pet", "logging", 4)
    assert cat["precision"]["low"] <= cat["precision"]["value"] <= cat["precision"]["high"]
