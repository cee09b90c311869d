"""Damage in what was worked out from the footage costs nothing but the time to do that again."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from savl.api import Logger
from savl.project.packing import pack_vectors
from tests.durability.test_damage import DATABASE, execute, overwrite_table
from tests.pipeline.programmes import FIRST, shots_of, spans

NOT_TEXT = "CAST(x'ff' AS TEXT)"
TOO_SHORT = f"x'{pack_vectors(np.ones((1, 10), np.float32)).hex()}'"
HARMS = [
    *(f"UPDATE chunks SET times = {v}" for v in ("'x y'", "''", "'1/0'", "'3 2'", NOT_TEXT)),
    *(f"UPDATE chunks SET cuts = {v}" for v in ("'x'", "x'00ff'", "'4 2'", "'500'", "2.5")),
    *(f"UPDATE chunks SET read_until = {v}" for v in ("'soon'", "'1'", "'9999'")),
    *(f"UPDATE chunks SET vectors = {v}" for v in ("7", "x''", TOO_SHORT)),
    "UPDATE chunks SET times = times || ' 249/25' WHERE number = 0",
    "UPDATE chunks SET cuts = '2 2 10' WHERE number = 0",
    "UPDATE chunks SET every = 'often'",
    "UPDATE chunks SET number = 'one' WHERE number = 1",
    "UPDATE chunks SET number = 77 WHERE number = 1",
    "INSERT INTO unread SELECT id, 'x', 'y' FROM sources",
    "INSERT INTO unread SELECT id, '9', '2' FROM sources",
    *(f"UPDATE found SET {change}" for change in ("confidence = 'x'", "origin = 'operator'")),
    *(f"UPDATE found SET {change}" for change in (f"category = {NOT_TEXT}", "end = '11'")),
    "DELETE FROM found WHERE rowid % 2",
    *(f"UPDATE examples SET time = {v}" for v in ("'x'", "x'31'", "'-50'")),
    *(f"UPDATE examples SET vector = {v}" for v in ("'x'", TOO_SHORT)),
    "UPDATE examples SET picture = 'x', vector = 3",
]


def whole_log(logger):
    return [(e.source, e.category, e.start, e.end, e.origin) for e in logger.entries()]


@pytest.mark.parametrize("harm", HARMS, ids=lambda harm: harm[:60])
def test_it_is_made_again_and_a_backup_does_not_pass_it_on(taught, harm):
    sound = whole_log(taught)
    taught.close()
    execute(f"{harm}; UPDATE sources SET scored_as = 'stale' || scored_as")

    with Logger() as logger:
        logger.back_up("backup")
        [warning] = logger.warnings
        assert "is damaged, and was left out of the backup" in warning
        assert (whole_log(logger), logger.warnings) == (sound, [])
    with Logger("backup") as backup:
        backup.back_up("second backup")
        assert backup.warnings == []
        assert (whole_log(backup), backup.warnings) == (sound, [])


@pytest.mark.parametrize("harm", ["category = 'x'", "end = start", "confidence = 7", "end = '1/0'"])
def test_found_entries_that_have_no_checksum_must_make_sense(taught, harm):
    sound = whole_log(taught)
    execute(f"""
        UPDATE found SET {harm};
        UPDATE sources SET scored_as = substr(scored_as, 1, instr(scored_as, ' #') - 1);
    """)

    assert whole_log(taught) == sound


@pytest.mark.parametrize("harm", ["chunks SET cuts = 'x'", "found SET start = '1'"])
def test_a_scan_makes_it_again(taught, harm):
    sound = taught.scan("second.mov").entries
    taught.close()
    execute(f"UPDATE {harm}")

    with Logger() as logger:
        assert (logger.scan("second.mov").entries, logger.warnings) == (sound, [])


@pytest.mark.parametrize(
    "harm",
    [
        lambda: execute("UPDATE chunks SET times = 'x'"),
        lambda: execute("UPDATE chunks SET vectors = garbled(vectors); DELETE FROM found"),
        lambda: execute("UPDATE examples SET picture = 1, vector = 1; DELETE FROM found"),
        lambda: execute("DROP TABLE found; DROP TABLE examples"),
        lambda: overwrite_table("found"),
        lambda: overwrite_table("unread"),
    ],
    ids=["times", "vectors", "examples", "tables dropped", "page of found", "page of unread"],
)
def test_tags_are_exported_without_the_footage(studio, taught_original, harm):
    shutil.copytree(taught_original, DATABASE.parent)
    harm()

    with Logger() as logger:
        assert spans(logger.entries(origin="operator")) == shots_of(FIRST, "cat", "dog")


def test_tags_are_exported_though_no_chunk_can_be_read(taught):
    taught.close()
    overwrite_table("chunks")

    with Logger() as logger:
        tagged = [entry.category for entry in logger.entries(origin="operator")]
        assert tagged == [category for category, *_ in shots_of(FIRST, "cat", "dog")]
        assert "savl-project is damaged" in logger.warnings[-1]


@pytest.mark.parametrize("time", ["'x'", "'-3'", "'99999'", NOT_TEXT])
def test_a_damaged_playhead_is_the_start(taught, time):
    execute(f"INSERT INTO playheads SELECT id, '', {time} FROM sources")

    sources = taught.logbook.project.sources
    assert {sources.playhead(clip.id) for clip in sources.all()} == {0}
    taught.back_up("backup")
    with closing(sqlite3.connect(Path("backup", DATABASE.name))) as backup:
        assert not backup.execute("SELECT * FROM playheads").fetchall()
