"""A project that was made for an attempt that fails is unmade, unless someone else has joined."""

from contextlib import ExitStack
from functools import partial

import pytest

from savl.api import Logger
from savl.errors import SavlError
from savl.project.project import is_project
from savl.project.sources import Clip
from savl.ui.launcher import Launcher


@pytest.mark.parametrize("other", ["absent", "waiting", "finished"])
def test_a_failure_unmakes_only_a_project_that_nobody_uses(other, tmp_path, videos, monkeypatch):
    project = tmp_path / "project"

    def wait_in_vain(*_, **__):
        if other == "waiting":
            others.enter_context(Logger(project))
        elif other == "finished":
            with Logger(project) as logger:
                logger.logbook.add(Clip.probe(videos[1]))
        raise SavlError("No signal.")

    monkeypatch.setattr(Logger, "session", wait_in_vain)
    with ExitStack() as others:
        with Launcher(project, "sift", partial(_unwatched, project)) as launcher:
            launcher.launch([], [], None)

        assert launcher.problem == "No signal."
        assert is_project(project) == project.exists() == (other != "absent")


def _unwatched(project, recogniser, progress):
    """Leaving the launcher then waits for the attempt, and does not interrupt it."""
    return Logger(project, recogniser=recogniser)
