from pathlib import Path

import pytest

from tests.durability.files import contents
from tests.durability.test_read_only import savl, sealed
from tests.export.test_clips import numbers

pytestmark = pytest.mark.usefixtures("forks")


def test_clips_are_cut_from_a_project_that_cannot_be_written(logger):
    logger.tag("second.mov", "cat", 1, 1.4)
    logger.close()
    project = sealed("savl-project")
    before = contents(project)

    status, out, _ = savl("clips", "-o", "reel.mp4", "--handles", "0", "--origin", "operator")

    assert (status, out) == (0, "reel.mp4\n")
    assert numbers(Path("reel.mp4")) == list(range(25, 35))
    assert contents(project) == before
