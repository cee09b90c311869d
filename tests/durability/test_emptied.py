"""A project that has lost its contents is never taken for a new one."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from savl.api import Logger
from savl.errors import SavlError
from savl.project import database
from tests.durability.files import contents
from tests.durability.test_damage import DATABASE, execute


def without_tables():
    DATABASE.unlink()
    with closing(sqlite3.connect(DATABASE)) as connection:
        connection.execute("PRAGMA journal_mode = WAL")


def only_a_recording():
    DATABASE.unlink()
    (recording := DATABASE.with_name("recordings") / "camera").mkdir(parents=True)
    (recording / "recording.json").write_text("{}")


@pytest.mark.parametrize(
    "harm",
    [
        lambda: DATABASE.write_bytes(b""),
        lambda: DATABASE.write_bytes(DATABASE.read_bytes()[:1]),
        lambda: DATABASE.write_bytes(DATABASE.read_bytes()[:4096]),
        without_tables,
        only_a_recording,
        *(lambda t=t: execute(f"DELETE FROM {t}") for t in ("recogniser", "events", "sources")),
        lambda: execute("DROP TABLE events"),
    ],
    ids=[
        *("nothing", "a byte", "a page", "no tables", "missing"),
        *("no recogniser", "no events", "no sources", "no journal"),
    ],
)
def test_it_is_refused_and_left_alone(studio, taught_original, harm):
    project = shutil.copytree(taught_original, DATABASE.parent)
    harm()
    before = contents(project)

    with pytest.raises(SavlError, match=r"^The project savl-project is damaged[^\n]*$"):
        Logger(recogniser="sift")

    assert contents(project) == before


def test_a_project_that_was_never_finished_is_made_by_the_next_attempt(studio, monkeypatch):
    def killed(connection):
        shutil.copytree(DATABASE.parent, "wreck")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(database, "_add_tables", killed)
        with pytest.raises(KeyboardInterrupt):
            Logger(recogniser="sift")

    Logger("wreck", recogniser="sift", categories=["cat"]).close()

    assert [path.name for path in Path("wreck").iterdir()] == [DATABASE.name]


def test_a_project_with_no_sources_overwrites_no_log(taught):
    taught.export("log.csv")
    log = Path("log.csv").read_bytes()

    with Logger("new", recogniser="sift") as new, pytest.raises(SavlError, match="has no sources"):
        new.export("log.csv")

    assert Path("log.csv").read_bytes() == log
