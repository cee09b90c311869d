"""The page draws each frame in its own proportions."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from savl.api import Logger
from savl.pipeline.sessions.session import Session
from tests.media.shapes import assert_is_figure, joined, part
from tests.ui.desk import Desk


@pytest.fixture
def session(tmp_path: Path) -> Iterator[Session]:
    path = joined(tmp_path / "turned.ts", part((72, 128)), part((128, 72), 2))
    with Logger(tmp_path / "project", recogniser="sift") as logger, logger.session(path) as session:
        yield session


def test_a_picture_that_changes_shape_stays_in_proportion(desk: Desk) -> None:
    canvas = desk.page.locator("#picture")
    for key, size in ("End", [128, 72]), ("Home", [72, 128]):
        desk.press(key)
        desk.until(lambda size=size: canvas.evaluate("c => [c.width, c.height]") == size)
        screenshot = Image.open(BytesIO(canvas.screenshot())).convert("RGB")
        screenshot.thumbnail((256, 256))
        assert_is_figure(np.array(screenshot))
