"""A project in a folder that cannot be written gives all that it would give in any other."""

import json
import os
import shutil
from pathlib import Path

import pytest

from savl.api import Logger
from savl.errors import SavlError
from savl.media.live.address import live_address
from savl.media.live.feed import Feed
from tests.durability.files import contents
from tests.durability.programs import heed_permissions, run
from tests.senders import transport_stream, until

pytestmark = pytest.mark.usefixtures("forks")


def sealed(project, leaving_out=()):
    copy = shutil.copytree(project, Path("sealed"), ignore=shutil.ignore_patterns(*leaving_out))
    for path in [*copy.rglob("*"), copy]:
        path.chmod(0o555)
    return copy


def savl(*arguments):
    return run(*arguments, "-p", "sealed", prepare=heed_permissions)


@pytest.mark.parametrize("state", ["closed", "crashed", "crashed and copied without its index"])
def test_it_is_exported_with_tags_that_were_never_learnt(taught, state):
    taught.tag("second.mov", "field", 3)
    if state == "closed":
        taught.close()
    project = sealed("savl-project", ["*-shm"] if "copied" in state else [])
    before = contents(project)

    exported = savl("export", "--format", "csv", "--suggestions")

    assert exported == run("export", "--format", "csv", "--suggestions")
    assert "first.mp4,field," in exported.out
    assert contents(project) == before


def test_a_recording_that_was_never_analysed_still_gives_its_tags(logger, studio, sender):
    sender.send(transport_stream(studio))
    sender.hang_up()
    with Feed(live_address(sender.url), logger.logbook.project.recordings) as feed:
        until(lambda: feed.tape.info.duration > 2)
    logger.tag(feed.tape.folder, "cat", 1, 2)
    sealed("savl-project")

    exported = savl("export", "--format", "csv")

    assert ",cat,1.0,2.0," in exported.out
    assert "has not been scanned yet" in exported.err


def test_it_is_searched_and_backed_up(studio, tiny_preset):
    with Logger(recogniser=tiny_preset, categories=["cat"]) as logger:
        logger.scan("second.mov")
    sealed("savl-project")

    found = savl("search", "a dog", "--json")

    assert json.loads(found.out) == json.loads(run("search", "a dog", "--json").out) != []
    assert savl("backup", "backup").status == 0
    with Logger.existing("backup") as backup:
        backup.tag("second.mov", "cat", 5)


def test_a_reader_is_told_if_it_is_changed_under_them(taught, monkeypatch):
    taught.close()
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda *_: False)
        reader = Logger()
    Logger(categories=["bird"]).close()

    with reader, pytest.raises(SavlError, match="was changed while it was being read"):
        reader.entries()


@pytest.mark.parametrize(
    "command",
    [
        "log first.mp4 --no-browser",
        "scan second.mov",
        "category add bird",
        "timecode first.mp4 01:00:00:00",
        "shift first.mp4 --by 1",
        "relink .",
        "convert --recogniser paper",
    ],
)
def test_whatever_would_change_it_is_refused(studio, taught_original, command):
    sealed(taught_original)

    status, _, message = savl(*command.split())

    assert status == 1
    assert message == (
        "savl: Nothing can be saved in the project sealed: it is read-only. "
        "It can still be exported, searched and backed up.\n"
    )
