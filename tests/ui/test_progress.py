"""What the console shows of how well each category is doing, in a real browser."""

import re

from playwright.sync_api import expect

from savl.project.categories import Category
from tests.ui.desk import SHOT_FRAMES, SHOTS, Desk, start_of

MEASURED = re.compile(r"Precision \d+% \(\d+–\d+\) · Recall \d+% \(\d+–\d+\)")
RECORD_PAINTING = """() => {
    window.painted = { labels: new Set(), curvePoints: 0 };
    const { prototype } = CanvasRenderingContext2D;
    const { fillText, lineTo } = prototype;
    prototype.fillText = function (text, ...at) {
        painted.labels.add(text);
        fillText.call(this, text, ...at);
    };
    prototype.lineTo = function (...at) {
        painted.curvePoints += 1;
        lineTo.call(this, ...at);
    };
}"""


def tag_every_shot(desk: Desk) -> None:
    for shot in range(SHOTS):
        time = start_of(shot * SHOT_FRAMES + 10)
        if name := ("cat", "dog", None)[shot % 3]:
            desk.session.tag(f"shot-{shot}", desk.source, desk.category(name), time)
        else:
            desk.session.deny(f"shot-{shot}", desk.source, None, time)


def test_accuracy_is_unknown_until_measured_and_in_reach_of_a_finger(desk: Desk) -> None:
    evidence = desk.page.locator(".card .evidence").first
    expect(evidence).to_have_text("Precision unknown · Recall unknown")
    tag_every_shot(desk)
    expect(evidence).to_have_text(MEASURED)
    expect(evidence).to_be_visible()

    for number in range(10):
        desk.session.edit(f"extra-{number}").add_category(Category(f"extra {number}", manual=True))
    expect(evidence).to_be_hidden()
    desk.tap(desk.button("Details"))
    desk.tap(desk.button("Tag cat"))
    expect(desk.page.locator("#detail .evidence")).to_have_text(MEASURED)
    desk.button("Edit cat").tap()
    expect(desk.page.locator("#editor-standing")).to_contain_text(MEASURED)


def test_the_timeline_draws_score_curves_and_the_source_s_own_timecode(desk: Desk) -> None:
    desk.page.evaluate(RECORD_PAINTING)
    tag_every_shot(desk)
    desk.until(lambda: desk.page.evaluate("painted.curvePoints") > SHOTS)
    desk.page.get_by_label("Source", exact=True).select_option(label="rushes.mov")
    desk.until(lambda: desk.page.evaluate("painted.labels.has('10:00:01:00')"))
