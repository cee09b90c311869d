"""What the screen says and does when a feed or the network fails."""

import os
import random
import time
from bisect import bisect
from contextlib import ExitStack, closing
from itertools import pairwise
from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from savl.api import Logger
from savl.media.file import SLACK
from savl.project.events import Denied, Held, Tagged
from tests.ui.client import serving
from tests.ui.desk import Desk
from tests.ui.outages import GOP, Camera, Network, coded_pictures
from tests.videos import RATE, read_number

SECONDS = float(os.environ.get("SAVL_OUTAGE_SECONDS", "40"))
SEED = int(os.environ.get("SAVL_OUTAGE_SEED", "1"))
SECONDS_TO_NOTICE = 3
BLANK = 0
"""The number that is read from an empty screen, which no camera sends."""
FRAMES_A_CAMERA = int((SECONDS + 90) * RATE) // GOP * GOP
FROZEN = "logged on a frozen picture"

WATCH_SCREEN = """() => {
    const text = (id) => document.getElementById(id).checkVisibility()
        ? document.getElementById(id).textContent : "";
    const look = () => [
        Date.now() / 1000, document.getElementById("source").value, numberShown(), text("live"),
        document.getElementById("play").ariaLabel === "Pause",
    ];
    Object.assign(window, { looks: [], presses: [], drawn: new Set() });
    setInterval(() => looks.push(look()), 100);
    const note = ({ code }) => code.startsWith("Digit") && presses.push(look());
    addEventListener("keydown", note, true);
    const context = document.getElementById("picture").getContext("2d");
    const draw = context.drawImage.bind(context);
    context.drawImage = (...picture) => {
        draw(...picture);
        drawn.add(numberShown());
    };
    drawn.add(numberShown());
}"""


class Look(NamedTuple):
    time: float
    source: str
    number: int
    badge: str
    playing: bool


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    return coded_pictures(tmp_path_factory.mktemp("cameras"), GOP + 2 * FRAMES_A_CAMERA)


@pytest.fixture
def cameras(pictures):
    """Each has numbers of its own, so a picture tells which it came from."""
    with ExitStack() as stack:
        yield [
            stack.enter_context(closing(Camera(pictures, range(first, first + FRAMES_A_CAMERA))))
            for first in (GOP, GOP + FRAMES_A_CAMERA)
        ]


@pytest.fixture
def session(cameras, tmp_path):
    with (
        Logger(tmp_path / "project", recogniser="sift", categories=["cat=1", "dog=2"]) as logger,
        logger.session(*(camera.url for camera in cameras)) as session,
    ):
        yield session


@pytest.fixture
def network(session):
    with serving(session) as url, closing(Network(url)) as network:
        yield network


@pytest.fixture
def url(network):
    return network.url


@pytest.fixture
def desk(page, url, session, faults):
    page.goto(url)
    expect(page.locator("#live")).to_have_text("LIVE")
    desk = Desk(page, session)
    desk.until(desk.shown)
    page.evaluate(WATCH_SCREEN)
    yield desk
    page.goto("about:blank")
    # The browser reports each request that the network loses.
    faults[:] = [each for each in faults if "net::ERR" not in each and "WebSocket" not in each]


def looks(desk, which="looks"):
    return [Look(*each) for each in desk.page.evaluate(which)]


def says(desk, badge):
    desk.until(lambda: desk.page.locator("#live").text_content() == badge)


def tagged_numbers(desk):
    desk.saved()
    return [number_at(desk, tag.source, tag.time) for tag in desk.events(Tagged)]


def number_at(desk, source, moment):
    with closing(desk.session.clips[source].open()) as recording:
        return read_number(recording.frame_at(moment).picture())


def lose_signal(desk, camera):
    """Wait until SAVL has given up on the connection, which yields its last few pictures."""
    tape = desk.session.clips[desk.source].tape
    camera.fall_silent()
    desk.until(lambda: tape.silence > 2)
    desk.until(lambda: tape.silence < 2)
    says(desk, "No signal")


def test_a_dead_feed_is_never_called_live_and_a_press_on_it_is_warned_of(desk, cameras):
    notices = desk.page.locator("#notices")
    lose_signal(desk, cameras[0])
    desk.until(lambda: desk.session.clips[desk.source].tape.silence > 1)
    badges = [look.badge for look in looks(desk)]
    assert set(badges[badges.index("No signal") :]) == {"No signal"}
    expect(desk.page.locator("#frozen")).to_contain_text("no signal")

    desk.press("1")
    expect(notices).to_contain_text(FROZEN)
    assert tagged_numbers(desk) == [desk.shown_at("keydown")]
    notices.get_by_role("button").last.click()

    desk.press("Space", "2")
    expect(desk.page.locator("#frozen")).to_be_hidden()
    desk.saved()
    expect(notices).to_be_empty()

    cameras[0].resume()
    desk.press("End")
    says(desk, "LIVE")
    expect(desk.page.locator("#frozen")).to_be_hidden()


def test_each_camera_has_its_own_picture_and_badge_when_one_is_dead(desk, cameras):
    dead, healthy = cameras
    lose_signal(desk, dead)
    for camera, badge in [(healthy, "LIVE"), (dead, "No signal"), (healthy, "LIVE")]:
        desk.press("PageDown")
        desk.until(lambda camera=camera: desk.shown() in camera.numbers)
        says(desk, badge)

    by_source = dict(zip(desk.session.clips, cameras, strict=True))
    for look in looks(desk):
        camera = by_source[look.source]
        assert look.number == BLANK or look.number in camera.numbers
        assert camera is dead or look.badge != "No signal"


@pytest.mark.parametrize("fault", ["drop", "hang"])
def test_the_page_says_that_its_link_has_failed_and_then_returns_to_live(
    desk, cameras, network, fault
):
    getattr(network, fault)()
    says(desk, "Reconnecting")
    expect(desk.page.locator("#recording")).to_be_hidden()
    expect(desk.page.locator("#saving")).to_contain_text("Offline")
    expect(desk.page.locator("#frozen")).to_contain_text("out of reach")
    desk.press("1")
    expect(desk.page.locator("#notices")).to_contain_text(FROZEN)

    _, edge = cameras[0].sent[-1]
    network.restore()
    says(desk, "LIVE")
    desk.until(lambda: desk.shown() > edge)
    assert tagged_numbers(desk) == [desk.shown_at("keydown")]


def test_a_page_that_was_out_of_sight_returns_to_live(desk):
    set_hidden = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    desk.page.evaluate(set_hidden, True)
    says(desk, "Back to live")
    desk.page.evaluate(set_hidden, False)
    says(desk, "LIVE")
    desk.play_on(3)


FAULTS = ["fall_silent", "hang_up", "drop", "hang"]
KEYS = [
    *["1", "2", "1", "2", "Alt+1", "Shift+2", "0"],
    *["End", "End", "End", "End", "PageDown", "PageDown", "Home", "Space", "j", "k", "l", "]"],
    *["ArrowLeft", "ArrowRight", "Shift+ArrowLeft", "Shift+ArrowRight"],
    *["ArrowUp", "ArrowDown", "Shift+ArrowUp", "Shift+ArrowDown"],
]


def work_through_faults(desk, cameras, network):
    """Press keys while one thing after another fails. Returns when the network was down."""
    faults, keys, downtimes = random.Random(SEED), random.Random(SEED), []

    def work(seconds):
        # The same keys are pressed however long each takes.
        for _ in range(round(seconds * 3)):
            if keys.random() < 0.1:
                ruler = desk.page.locator("#ruler").bounding_box()
                desk.page.mouse.click(ruler["x"] + keys.random() * ruler["width"], ruler["y"] + 5)
            else:
                desk.page.keyboard.press(keys.choice(KEYS), delay=keys.choice([0, 0, 0, 450]))
            desk.page.wait_for_timeout(keys.choice([0, 0, 100, 600]))

    def fail(begin, end, seconds):
        began = time.time()
        begin()
        work(seconds / 2)
        desk.press("End")
        desk.page.wait_for_timeout(seconds * 500)
        end()
        return began, time.time()

    # Each kind comes once for long enough that it must be noticed, and then any for any time.
    due = [(kind, SECONDS_TO_NOTICE + 1) for kind in faults.sample(FAULTS, len(FAULTS))]
    finish = time.monotonic() + SECONDS
    while due or time.monotonic() < finish:
        kind, seconds = due.pop() if due else (faults.choice(FAULTS), faults.choice([0.5, 1.5, 7]))
        if hasattr(network, kind):
            downtimes.append(fail(getattr(network, kind), network.restore, seconds))
        else:
            watched = list(desk.session.clips).index(desk.page.locator("#source").input_value())
            camera = cameras[watched]
            fail(getattr(camera, kind), camera.resume, seconds)
        work(faults.choice([1, 4]))
    return downtimes


def judge(look, recent, camera, downtimes):
    """Check one look at the screen against what had been true for some time, and say what that was.

    Args:
        recent: The looks of that time.
    """
    since = look.time - SECONDS_TO_NOTICE
    assert look.number == BLANK or look.number in camera.numbers
    same_source = all(each.source == look.source for each in recent)
    unknown = set() if same_source else {""}
    for began, ended in downtimes:
        if began < since and look.time < ended:
            assert look.badge in {"Reconnecting", ""}
            return "offline"
        if began < look.time and since < ended:
            return "changing"
    sent = [(at, number) for at, number in camera.sent if since < at <= look.time]
    if not sent:
        assert look.badge in {"No signal", "Back to live"} | unknown
        return "dead"
    times = [since, *(at for at, _ in sent), look.time]
    if max(later - earlier for earlier, later in pairwise(times)) > 0.3:
        return "changing"
    assert look.badge in {"LIVE", "Back to live"} | unknown
    if all(each.badge == "LIVE" for each in recent[-10:]):
        assert look.number >= sent[0][1]
    if all(each.playing for each in recent):
        assert len({each.number for each in recent}) > 1, "The player has stuck."
    return "alive"


@pytest.mark.realtime
def test_the_screen_stays_true_through_random_keys_outages_and_dropped_links(
    desk, cameras, network
):
    """SAVL_OUTAGE_SECONDS lengthens it, and SAVL_OUTAGE_SEED varies it."""
    by_source = dict(zip(desk.session.clips, cameras, strict=True))
    downtimes = work_through_faults(desk, cameras, network)

    for _ in cameras:
        desk.press("PageDown", "k", "Home")
        source = desk.page.locator("#source").input_value()
        first = number_at(desk, source, 0)
        desk.until(lambda first=first: desk.shown() == first)
        desk.press("End")
        desk.until(lambda edge=by_source[source].sent[-1][1]: desk.shown() > edge)
        says(desk, "LIVE")

    seen, truths = looks(desk), set()
    for index, look in enumerate(seen):
        first = bisect(seen, (look.time - SECONDS_TO_NOTICE,))
        if first:
            truths.add(judge(look, seen[first : index + 1], by_source[look.source], downtimes))
    assert truths >= {"alive", "dead", "offline"}

    desk.saved()
    desk.session.feeds.close()
    statements = desk.events(Tagged | Denied)
    pressed = iter((look.source, look.number) for look in looks(desk, "presses"))
    # In order, though a press that closes a latch or meets a blank screen states nothing.
    assert all((s.source, number_at(desk, s.source, s.time)) in pressed for s in statements)
    assert len(statements) > SECONDS / 5
    sources, drawn = {each.id: each.source for each in statements}, desk.page.evaluate("[...drawn]")
    for held in desk.events(Held):
        ends = (held.until - 2 * SLACK, held.until)  # A denial ends a hold before its own frame.
        assert any(number_at(desk, sources[held.tag], end) in drawn for end in ends)
