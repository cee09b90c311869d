"""A feed that cannot be opened leaves no project behind, and takes none away."""

from functools import partial

import pytest

from savl.api import Logger
from savl.errors import SavlError
from savl.ui.launcher import Launcher
from tests.live.studio import run_savl
from tests.senders import LOOPBACK, free_port, until
from tests.videos import numbered_video


@pytest.fixture
def dead():
    return f"rtsp://{LOOPBACK}:{free_port()}/main"


def fail(logger, *sources):
    with pytest.raises(SavlError, match="Connection refused"):
        logger.scan(*sources)


@pytest.mark.parametrize("command", [["scan"], ["log", "--no-browser"]], ids=["scan", "log"])
def test_a_command_leaves_nothing(command, dead, tmp_path):
    options = "-p", tmp_path / "new" / "project", "--recogniser", "sift", "-c", "cat"
    outcome = run_savl(*command, dead, *options, text=True)

    assert (outcome.returncode, "Connection refused" in outcome.stderr) == (1, True)
    assert list(tmp_path.iterdir()) == []


def test_nor_does_the_start_page(dead, tmp_path):
    project = tmp_path / "project"
    with Launcher(project, "sift", partial(Logger, project)) as launcher:
        launcher.launch([dead], [], None)
        assert "Connection refused" in until(lambda: launcher.problem)
    assert not project.exists()


def test_python_leaves_a_folder_as_it_was(dead, tmp_path):
    with Logger(tmp_path, recogniser="sift", categories=["cat"]) as logger:
        fail(logger, dead)
    logger.close()
    assert list(tmp_path.iterdir()) == []


def test_a_project_that_was_there_stays_even_if_it_is_empty(dead, tmp_path):
    Logger(tmp_path, recogniser="sift").close()
    with Logger(tmp_path) as logger:
        fail(logger, dead)
    Logger.existing(tmp_path).close()


@pytest.mark.parametrize("work", ["edit", "scan"])
def test_so_does_a_new_one_that_has_been_worked_on(work, dead, tmp_path):
    with Logger(tmp_path / "project", recogniser="sift") as logger:
        fail(logger, dead)
        if work == "edit":
            logger.edit.add_category("cat")
        else:
            logger.scan(numbered_video(tmp_path / "a.mp4", 5))
    Logger.existing(tmp_path / "project").close()
