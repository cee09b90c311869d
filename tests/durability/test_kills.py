"""SIGKILL at random moments. KILLS sets how many there are, and SEED which."""

import os
import shutil
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from savl.api import Logger
from savl.presets import shipped_presets
from savl.project.database import FILE_NAME
from savl.project.entries import Origin
from tests.durability.crashes import OUTPUT, SUBJECTS, Crashes, finish, scan
from tests.durability.files import contents
from tests.pipeline.programmes import FIRST, write_programme

KILLS = int(os.environ.get("KILLS", 5))
SEED = int(os.environ.get("SEED", 0))
ACTIVITIES = ("tagging", "editing", "recording", "scanning", "exporting")
PROJECT = Path("savl-project")
PRESET = Path("small.toml")
"""As `sift`, at the footage's own size, which makes a round cheap."""


def test_no_acknowledged_action_is_lost(forks, studio):
    random, tally = Random(SEED), Counter()
    stream = write_programme(studio / "sent.ts", FIRST).read_bytes()
    PRESET.write_text(shipped_presets()["sift"].read_text().replace("side = 400", "side = 160"))
    begin_project()
    with scan() as program:
        program.run_until(lambda: False)
        assert program.outcome().status == 0, program.outcome().err

    while (wanted := KILLS - sum(tally[activity] for activity in ACTIVITIES)) > 0:
        # Each project suffers every kind of crash, one upon another.
        begin_project()
        crashes = Crashes(random, stream, program.seconds_worked)
        for activity in random.sample(ACTIVITIES, min(wanted, len(ACTIVITIES))):
            if not getattr(crashes, activity)():
                continue  # It had finished, which counts for nothing.
            tally[activity] += 1
            check_project(crashes.saved)
            if activity == "exporting":
                tally["drafts left, and then removed"] += any(OUTPUT.glob(".*"))
                check_export(crashes.export)
        tally["actions acknowledged"] += len(crashes.saved)
        print(dict(tally))
    assert tally["actions acknowledged"]


def begin_project():
    shutil.rmtree(PROJECT, ignore_errors=True)
    with Logger(recogniser=PRESET, categories=SUBJECTS) as logger:
        logger.tag("first.mp4", "cat", 1)


def check_project(saved):
    """It is judged in a copy, so that the next program meets the wreck just as it was left."""
    with tempfile.TemporaryDirectory() as folder:
        wreck = shutil.copytree(PROJECT, Path(folder, "wreck"))
        with Logger.existing(wreck) as logger:
            history = logger.logbook.history()
            assert saved.keys() <= {id_ for e in history.journal for id_ in (e.id, e.step)}
            check_tags_are_logged(logger, saved.values())
            recovered = whole_log(logger)
        assert list(wreck.rglob(".savl-*")) == []
        forget_what_was_derived(wreck)
        with Logger.existing(wreck) as logger:
            rebuilt = whole_log(logger)
    assert [entry[:-1] for entry in recovered] == [entry[:-1] for entry in rebuilt]
    assert [e[-1] for e in recovered] == pytest.approx([e[-1] for e in rebuilt], abs=0.02)


def check_tags_are_logged(logger, actions):
    subjects = {logger.logbook.history().require(name): name for name in SUBJECTS}
    logs = {source.clip.id: source for source in logger.select().sources}
    for tag in actions:
        if tag["kind"] == "tag" and tag["category"] in subjects:
            log = logs[tag["source"]]
            # A frame that never reached the disk counts for the last that did.
            time = min(Fraction(tag["time"]), log.clip.info.duration - 1 / log.clip.info.rate)
            assert any(
                entry.start <= time < entry.end
                for entry in log.entries
                if (entry.category, entry.origin) == (subjects[tag["category"]], Origin.OPERATOR)
            ), tag


def whole_log(logger):
    logger.scan("first.mp4", "second.mov")
    entries = logger.entries(suggestions=True)
    assert logger.warnings == []
    return [(e.source, e.category, e.start, e.end, e.origin, e.confidence) for e in entries]


def forget_what_was_derived(project):
    """But for a recording's features: live, late frames are passed over, and the last are lost."""
    with closing(sqlite3.connect(project / FILE_NAME)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        database.executescript("""
            CREATE TEMP VIEW live AS SELECT id FROM sources WHERE manifest NOT NULL;
            DELETE FROM chunks WHERE source NOT IN live;
            DELETE FROM examples WHERE event NOT IN (
                SELECT id FROM events WHERE json_extract(body, '$.source') IN live
            );
            DELETE FROM found;
            UPDATE sources SET scored_as = NULL;
        """)


def check_export(command):
    """Whatever is there is what an undisturbed run writes, and that run clears up."""
    destination = command[-1]
    left = contents(destination)
    if command[0] == "backup" and left:
        Logger.existing(destination).close()
    shutil.rmtree(destination, ignore_errors=True)
    finish(command)
    assert left.keys() in (set(), contents(destination).keys())
    assert command[0] != "export" or left in ({}, contents(destination))
    assert list(OUTPUT.iterdir()) == [destination]
