import shutil

import pytest

from savl.api import Logger
from tests.live.studio import SHOT_SECONDS, SUBJECTS, background
from tests.videos import RATE, numbered_video

SHOTS = 15


@pytest.fixture(scope="session")
def lessons_learnt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lessons")
    lesson = numbered_video(
        folder / "lesson.mp4", int(SHOTS * SHOT_SECONDS * RATE), background=background
    )
    with Logger(folder / "project", recogniser="sift") as logger:
        for shot in range(SHOTS):
            if subject := SUBJECTS[shot % len(SUBJECTS)]:
                logger.tag(lesson, subject, (shot + 0.5) * SHOT_SECONDS)
        logger.scan(lesson)
        assert {status.activity for status in logger.categories()} == {"logging"}
    return folder / "project"


@pytest.fixture
def project(lessons_learnt, tmp_path):
    """One that logs cats and dogs by itself."""
    return shutil.copytree(lessons_learnt, tmp_path / "project")
