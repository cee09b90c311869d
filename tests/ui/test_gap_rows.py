"""A live source's gaps in the log, in a real browser."""

import pytest
from playwright.sync_api import expect

from savl.api import Logger
from savl.project.entries import Origin
from tests.senders import transport_stream
from tests.ui.desk import Desk


@pytest.fixture
def session(sender, tmp_path):
    sender.send(transport_stream(tmp_path, 100), over_seconds=4)
    with (
        Logger(tmp_path / "project", recogniser="sift", categories=["cat=1"]) as logger,
        logger.session(sender.url) as session,
    ):
        yield session


def test_a_gap_is_a_row_that_leads_past_it_and_is_no_entry(page, url, session, sender, tmp_path):
    desk = Desk(page, session)
    page.goto(url)
    sender.hang_up()
    expect(page.locator("#live")).to_have_text("No signal")
    sender.send(transport_stream(tmp_path, 70), over_seconds=2.8)
    row = desk.rows(Origin.GAP).first
    expect(row).to_contain_text("No signal")
    expect(page.locator("#log-count")).to_have_text("0 entries")

    clip = session.clips[desk.source]
    lost, regained = clip.gaps[0]
    expect(row).to_contain_text(clip.clock.timecode(lost))
    desk.until(lambda: clip.info.duration > regained + 1)
    desk.press("k")
    row.get_by_role("button").click()
    expect(page.locator("#timecode")).to_have_text(clip.clock.timecode(regained))
