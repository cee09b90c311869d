"""Facts that an earlier probe stored are read again, and nothing that rests on them is lost."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from savl.api import Logger
from savl.project import sources
from tests.durability.files import contents
from tests.durability.programs import heed_permissions, run
from tests.pipeline.programmes import FIRST, SECOND, shots_of, spans


def execute(statement):
    with closing(sqlite3.connect("savl-project/project.sqlite", isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def misprobe(name, **facts):
    changes = "".join(f", '$.{key}', {value!r}" for key, value in facts.items())
    execute(
        f"UPDATE sources SET info = json_set(json_remove(info, '$.probe', '$.version'){changes}) "
        f"WHERE CAST(path AS TEXT) LIKE '%{name}'"
    )


def open_console(logger):
    with logger.session("second.mov"):
        pass


@pytest.mark.parametrize(
    "use", [lambda logger: logger.scan("second.mov"), Logger.entries, open_console]
)
def test_they_are_read_again_once_and_the_cuts_stay(taught, use, monkeypatch):
    taught.close()
    misprobe("second.mov", start_timecode="09:00:00:00")
    execute("UPDATE chunks SET cuts = '3 7' WHERE number = 0")
    chunks = execute("SELECT * FROM chunks")

    with Logger() as logger:
        use(logger)
        monkeypatch.delattr(sources.Clip, "probe")
        [entry, *_] = logger.entries("second.mov")

    assert entry.clip.clock.label(0) == "10:00:00:00"
    assert execute("SELECT * FROM chunks") == chunks


@pytest.mark.parametrize("facts", [{"duration": "9"}, {"rate": "50"}])
def test_a_wrong_timeline_is_analysed_again_with_its_tags(taught, facts):
    taught.set_timecode("first.mp4", "01:00:00:05")
    taught.close()
    misprobe("first.mp4", **facts)
    execute("UPDATE chunks SET cuts = '' WHERE number = 0")

    with Logger() as logger:
        entries = logger.entries("first.mp4", origin="operator")
        assert logger.warnings == []

    assert spans(entries) == shots_of(FIRST, "cat", "dog")
    assert (entries[0].clip.info.duration, entries[0].clip.clock.label(0)) == (24, "01:00:00:05")


def test_a_given_timecode_keeps_its_instant_when_the_rate_is_corrected(taught):
    taught.close()
    misprobe("first.mp4", rate="50")
    execute("UPDATE sources SET timecode = '01:00:00:40' WHERE info LIKE '%\"50\"%'")

    with Logger() as logger:
        assert logger.entries("first.mp4")[0].clip.clock.label(0) == "01:00:00:20"


@pytest.mark.usefixtures("forks")
def test_a_read_only_project_is_put_right_in_passing(taught):
    taught.close()
    misprobe("second.mov", duration="5", start_timecode="09:00:00:00")
    execute("DELETE FROM found")
    project = Path("savl-project")
    for path in [*project.iterdir(), project]:
        path.chmod(0o555)
    before = contents(project)

    exported = run("export", "--format", "csv", "--source", "second.mov", prepare=heed_permissions)

    rows = exported.out.splitlines()[1:]
    assert len(rows) == len(shots_of(SECOND, "cat", "dog"))
    assert "10:00:10:00" in rows[-1]
    assert contents(project) == before
