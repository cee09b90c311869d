from pathlib import Path

import pytest

from savl.api import Logger
from tests.videos import numbered_video


@pytest.fixture
def by_hand(tmp_path, monkeypatch):
    """A project whose categories are never learnt, beside the eight seconds of a.mp4."""
    monkeypatch.chdir(tmp_path)
    numbered_video(Path("a.mp4"), 200, size=(64, 36))
    Path("manual.csv").write_text("category,manual\ncat,yes\ndog,yes\n")
    with Logger(recogniser="sift", category_list="manual.csv", every=100) as logger:
        yield logger
