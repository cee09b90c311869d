"""Other programs use the project, and back it up, while a console is logging."""

import shutil
import socket
import sqlite3
import threading
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import pytest

from savl.api import Logger
from savl.errors import SavlError
from savl.project import connections
from savl.project.database import FILE_NAME, Database, make_database
from savl.project.entries import Origin
from tests.durability.files import contents
from tests.durability.operators import Operator
from tests.durability.programs import Program, run
from tests.guard.recordings import write_manifest
from tests.pipeline.programmes import FIRST, spans, write_programme


def console(source, *options):
    return Program("log", source, "-c", "cat", "--recogniser", "sift", "--no-browser", *options)


def run_while_tagging(operator, *command):
    """Returns the command's outcome, and the actions that were saved before it began."""
    earlier = set(operator.saved)

    def tag_again():
        operator.tag(operator.category("cat"), 1)
        operator.await_answers()

    with Program(*command) as program:
        program.run_until(tag_again, every=0.05)
        assert program.outcome().status == 0, program.outcome().err
        return program.outcome().out, earlier


def ids_in(project):
    with Logger.existing(project) as logger:
        return {event.id for event in logger.logbook.history().journal}


def test_export_search_and_backup_hold_what_was_saved(forks, studio):
    with console("first.mp4") as program, Operator(program.url) as operator:
        operator.send("add-note", source=operator.source, time="9/1", text="a good bite")
        operator.tag(operator.category("cat"), 7)
        operator.await_answers()

        assert "first.mp4,cat,6" in run_while_tagging(operator, "export", "--format", "csv")[0]
        assert "a good bite" in run_while_tagging(operator, "search", "bite")[0]
        _, saved_by_then = run_while_tagging(operator, "backup", "backup")

    assert saved_by_then <= ids_in("backup") <= ids_in("savl-project")
    assert operator.saved.keys() <= ids_in("savl-project")


def test_two_consoles_lose_none_of_each_others_actions(forks, studio):
    with (
        console("first.mp4") as one,
        console("first.mp4") as other,
        Operator(one.url) as ann,
        Operator(other.url) as bob,
    ):
        for second in range(20):
            for operator in (ann, bob):
                operator.tag(operator.category("cat"), second)
        for operator in (ann, bob):
            operator.send("save-category", category=None, name="bird")
        for operator in (ann, bob):
            operator.await_answers()

    [(action, refusal)] = ann.refused + bob.refused
    assert (action["kind"], "already" in refusal) == ("save-category", True)
    assert (ann.saved | bob.saved).keys() <= ids_in("savl-project")


def test_a_program_that_keeps_the_project_locked_is_named(studio, monkeypatch):
    monkeypatch.setattr(connections, "_BUSY_SECONDS", 0)
    with (
        Logger(recogniser="sift") as logger,
        closing(sqlite3.connect(Path("savl-project", FILE_NAME))) as other,
    ):
        other.execute("BEGIN IMMEDIATE")

        with pytest.raises(SavlError, match="another program is keeping it locked"):
            logger.edit.add_category("cat")


def test_a_new_project_waits_for_another_program_that_has_it_locked(tmp_path):
    make_database(tmp_path, ("sift", "{}", None, ""), [])
    with closing(sqlite3.connect(tmp_path / FILE_NAME, check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        (finishing := threading.Timer(0.2, other.rollback)).start()
        try:
            with closing(Database(tmp_path)) as database:
                assert database.rows("PRAGMA journal_mode") == [("wal",)]
        finally:
            finishing.join()


def on_another_computer():
    socket.gethostname = lambda: "edit suite.local"


def test_a_second_computer_is_refused_while_the_first_lives(forks, studio):
    options = "--recogniser", "sift", "--no-browser"
    with Program("log", "first.mp4", *options, prepare=on_another_computer) as program:
        assert program.url
        with pytest.raises(SavlError, match=r"savl-project is open on edit suite\.local"):
            Logger()

    Logger().close()
    assert [path.name for path in Path("savl-project").iterdir()] == [FILE_NAME]


def test_a_damaged_recording_is_backed_up_as_it_is(logger):
    (recordings := logger.logbook.project.recordings).mkdir()
    recording = write_manifest(recordings / "camera", "take.mov")
    shutil.copy("second.mov", recording / "take.mov")
    (recording / "recording.json").write_bytes(b"")

    logger.back_up("backup")

    copies = contents(Path("backup/recordings"))
    assert sorted(copies.values()) == sorted(contents(recording).values())


@pytest.mark.parametrize("recordings", ["--recordings", "--no-recordings"])
def test_a_backup_during_a_recording_outlives_the_project(forks, studio, sender, recordings):
    sender.send(write_programme(studio / "sent.ts", FIRST).read_bytes(), over_seconds=3)
    with console(sender.url) as program, Operator(program.url) as operator:
        operator.listen_until(lambda: Fraction(operator.view.get("duration", 0)) > 20)
        operator.tag(operator.category("cat"), 7)
        operator.await_answers()

        assert run("backup", "backup", recordings).status == 0
    shutil.rmtree("savl-project")

    with Logger.existing("backup") as backup:
        [entry] = backup.entries(origin=Origin.OPERATOR)
        assert entry.start <= 7 < entry.end < entry.clip.info.duration
        assert entry.clip.is_offline() == (recordings == "--no-recordings")
        if recordings == "--recordings":
            assert backup.clips("clips", origin=Origin.OPERATOR)


def test_a_backup_still_finds_footage_that_lies_in_the_project(studio):
    with Logger(".", recogniser="sift") as logger:
        logger.tag("first.mp4", "cat", 1, 2)
        logger.back_up(studio.parent / "backup")

    with Logger.existing(studio.parent / "backup") as backup:
        [entry] = backup.entries(origin=Origin.OPERATOR)
        assert (spans([entry]), entry.clip.path) == ([("cat", 1, 2)], studio / "first.mp4")


def test_a_backup_replaces_nothing(logger):
    logger.back_up("backup")
    first = contents(Path("backup"))
    logger.edit.add_category("cat")

    with pytest.raises(SavlError, match="backup exists already"):
        logger.back_up("backup")

    assert contents(Path("backup")) == first


def test_damage_is_found_by_a_backup_and_not_copied(studio, taught_original):
    file = shutil.copytree(taught_original, studio / "savl-project") / FILE_NAME
    with closing(sqlite3.connect(file)) as database:
        database.executescript(
            "PRAGMA writable_schema = ON; DELETE FROM sqlite_schema WHERE name = 'found_by_source'"
        )

    with Logger() as logger, pytest.raises(SavlError, match="savl-project is damaged"):
        logger.back_up("backup")

    assert not Path("backup").exists()
