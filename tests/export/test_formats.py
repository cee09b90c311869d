import csv
import io
import json
from pathlib import Path

import pytest

from savl.errors import SavlError

CONTRACT = {
    "source": "second.mov",
    "category": "cat",
    "start_s": 4.4,
    "end_s": 5.2,
    "start_tc": "10:00:04:10",
    "end_tc": "10:00:05:05",
    "start_frame": 110,
    "end_frame": 130,
    "origin": "operator",
    "confidence": 1.0,
    "note": "",
}


def exported(logger, name, category="cat"):
    logger.tag("second.mov", category, 4.4, 5.2)
    logger.export(name)
    return Path(name).read_text(encoding="utf-8-sig")


def test_csv_begins_with_the_contracts_columns(logger):
    header, row = csv.reader(io.StringIO(exported(logger, "log.csv")))

    assert header[: len(CONTRACT)] == list(CONTRACT)
    assert row[: len(CONTRACT)] == list(map(str, CONTRACT.values()))


def test_json_has_the_same_columns(logger):
    [entry] = json.loads(exported(logger, "log.JSON"))

    assert entry.items() >= CONTRACT.items()


@pytest.mark.parametrize(
    ("name", "cell"),
    [("=1+1", "'=1+1"), ("@home", "'@home"), ("-5", "'-5"), ('café, "猫"', 'café, "猫"')],
)
def test_names_survive_csv_but_never_as_formulas(logger, name, cell):
    [row] = csv.DictReader(io.StringIO(exported(logger, "log.csv", name)))

    assert row["category"] == cell


def test_an_empty_log_is_still_well_formed(logger):
    logger.export("log.json")
    logger.export("log.csv")

    assert json.loads(Path("log.json").read_text()) == []
    assert len(Path("log.csv").read_text().splitlines()) == 1


@pytest.mark.parametrize("precious", ["second.mov", "savl-project/project.sqlite"])
def test_an_export_never_overwrites_footage_or_the_project(logger, precious):
    logger.scan("second.mov")
    before = Path(precious).read_bytes()

    with pytest.raises(SavlError, match="not overwritten"):
        logger.export(precious, "csv")

    assert Path(precious).read_bytes() == before
