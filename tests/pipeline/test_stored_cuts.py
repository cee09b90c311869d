"""Taps rest on the cuts that were first stored, so nothing replaces those with others."""

import sqlite3
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import pytest

from savl.api import Logger
from savl.project.entries import Origin
from savl.project.packing import pack_times
from savl.project.sources import Clip
from tests.pipeline.programmes import SECOND, spans, write_programme

FOUND_THEN = [Fraction(2), Fraction(3), Fraction(8)]
"""By an earlier finder, which had a false cut at 3 s and missed those at 4 s and 6 s."""


def change(statement, *values):
    with closing(sqlite3.connect("savl-project/project.sqlite")) as database, database:
        database.execute(statement, values)


def cuts_and_log(**options):
    with Logger(**options) as logger:
        logger.scan("a.mp4")
        cuts = logger.logbook.add(Clip.probe(Path("a.mp4").resolve())).survey.cuts
        return cuts, spans(logger.entries("a.mp4"), Origin.OPERATOR)


@pytest.fixture(autouse=True)
def tapped(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_programme(tmp_path / "a.mp4", SECOND)
    (tmp_path / "tags.csv").write_text("time,category\n5.2,cat\n")
    with Logger(recogniser="sift") as logger:
        logger.scan("a.mp4", tags="tags.csv")
    change("UPDATE chunks SET cuts = ? WHERE number = 0", pack_times(FOUND_THEN))


AS_IT_WAS = [*FOUND_THEN, 10], [("cat", 3, 8)]


@pytest.mark.parametrize("options", [{"every": 3}, {"every": 200}, {"quick": True}])
def test_sampling_at_another_spacing_keeps_them(options):
    assert cuts_and_log(**options) == cuts_and_log() == AS_IT_WAS


def test_converting_keeps_them():
    with Logger() as logger:
        logger.convert("paper")
    assert cuts_and_log() == AS_IT_WAS


def test_a_quick_scan_after_a_conversion_that_was_interrupted_keeps_them():
    change("UPDATE chunks SET fingerprint = 'another'")
    assert cuts_and_log(quick=True) == cuts_and_log() == AS_IT_WAS


@pytest.mark.parametrize("damage", ["vectors = x'00'", "times = 'nonsense'", "every = 0"])
def test_making_samples_again_keeps_them(damage):
    change(f"UPDATE chunks SET {damage}")
    change("UPDATE sources SET scored_as = NULL")
    assert cuts_and_log() == cuts_and_log() == AS_IT_WAS


def test_a_chunk_that_was_partly_read_keeps_those_that_it_had():
    change(
        "UPDATE chunks SET every = 0, read_until = '5', cuts = ? WHERE number = 0",
        pack_times(FOUND_THEN[:2]),
    )
    assert cuts_and_log() == ([2, 3, 6, 8, 10], [("cat", 3, 6)])
