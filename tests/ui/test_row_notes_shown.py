"""What the console shows of a note that was written on a row of a table."""

from fractions import Fraction

from playwright.sync_api import expect

from savl.pipeline.sheets.tag_file import apply_tags
from savl.pipeline.sheets.tag_list import TagRow
from tests.ui.desk import Desk


def test_a_note_from_a_row_is_shown_after_its_categorys_name(page, url, session):
    clip, start, end = next(iter(session.clips.values())), Fraction(1), Fraction(2)
    rows = [TagRow(clip, "cat", start, end, note="purrs"), TagRow(clip, "dog", start, end)]
    apply_tags(session.logbook, rows, partial=True)

    Desk(page, session).open(url)

    expect(page.locator("[data-origin=note]")).to_contain_text("cat: purrs")
