"""The meters, and the choice of channels, by what reaches the sound card."""

import socket
import subprocess

import numpy as np
import pytest
from av.stream import Disposition
from playwright.sync_api import expect

from savl.api import Logger
from tests.senders import LOOPBACK, free_port
from tests.sounds import Track, levels, pitched_video
from tests.ui.desk import Desk
from tests.videos import numbered_video

SECONDS = 20
MARKUP = "<b>"
LISTEN = """
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (...times) {
        window.lastHeard = this.buffer;
        start.apply(this, times);
    };
"""
LAST_HEARD = "window.lastHeard && lastHeard.getChannelData(0).slice(0, 1920).join()"
"""As text, since Playwright is so slow to copy an array that the page would fall behind."""


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("footage")
    microphones = [Track(rate=8000, end=SECONDS)] * 4
    languages = [
        Track(rate=8000, end=SECONDS, language=MARKUP),
        Track(rate=8000, end=SECONDS, language="eng", disposition=Disposition.default),
    ]
    return [
        pitched_video(folder / "camera.mov", microphones, live=[2, 4]),
        pitched_video(folder / "dubbed.mkv", languages),
        numbered_video(folder / "silent.mp4"),
    ]


@pytest.fixture
def sources(footage):
    return footage


@pytest.fixture
def session(sources, tmp_path):
    with (
        Logger(tmp_path / "project", recogniser="sift", every=250) as logger,
        logger.session(*sources) as session,
    ):
        yield session


@pytest.fixture
def desk(page, url, session):
    page.add_init_script(LISTEN)
    page.goto(url)
    expect(page.get_by_role("meter").first).to_be_visible()
    return Desk(page, session)


def await_pitches(desk, channels):
    def heard():
        samples = desk.page.evaluate(LAST_HEARD)
        return samples and set(levels(np.array(samples.split(","), float), 8))

    desk.page.evaluate("lastHeard = null")
    desk.until(lambda: heard() == channels)


def readings(desk):
    return desk.page.get_by_role("meter").evaluate_all("all => all.map((m) => m.value)")


def pressed(desk):
    buttons = desk.page.locator("#meters [aria-pressed=true]")
    return buttons.evaluate_all("all => all.map((button) => button.ariaLabel)")


def test_each_channel_is_metered_even_while_the_sound_is_muted(desk):
    assert readings(desk) == [-60] * 4

    for _ in ("heard", "muted"):
        desk.press("Space")
        desk.until(lambda: readings(desk) == [-60, -20, -60, -20])
        desk.press("Space", "s")
        assert readings(desk) == [-60] * 4


def test_all_are_heard_until_some_are_muted_or_soloed_which_is_remembered(desk):
    desk.press("Space")
    await_pitches(desk, {2, 4})
    desk.button("Mute channel 4").click()
    await_pitches(desk, {2})
    desk.button("Solo channel 4").press("Enter")
    await_pitches(desk, {4})
    assert readings(desk)[1] == -20

    desk.page.reload()

    desk.until(lambda: pressed(desk) == ["Mute channel 4", "Solo channel 4"])
    desk.press("Home", "Space")
    await_pitches(desk, {4})


def test_one_key_solos_each_channel_and_then_none(desk):
    for soloed in [1, 2, 3, 4, None]:
        desk.press("c")
        assert pressed(desk) == ([f"Solo channel {soloed}"] if soloed else [])


def test_a_source_with_other_tracks_has_its_own_choice_and_one_without_has_no_meters(desk):
    desk.button("Solo channel 1").click()
    desk.press("PageDown")
    desk.until(lambda: pressed(desk) == [f"Mute channel 1 ({MARKUP})"])
    expect(desk.page.locator(".channel").first).to_contain_text(MARKUP)
    desk.press("Space")
    await_pitches(desk, {2})
    desk.press("c")
    await_pitches(desk, {1})

    desk.press("PageDown")

    expect(desk.page.get_by_role("group", name="Sound channels")).to_be_hidden()


class TestLive:
    @pytest.fixture
    def sources(self, tmp_path):
        video = pitched_video(tmp_path / "a.mkv", [Track(codec="mp2", end=8)] * 3, live=[2, 3])
        address = f"udp://{LOOPBACK}:{free_port(socket.SOCK_DGRAM)}"
        command = ["ffmpeg", "-v", "error", "-re", "-stream_loop", "-1", "-i", video, "-map", "0"]
        command += ["-c", "copy", "-f", "mpegts", address]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL) as sender:
            yield [address]
            sender.kill()

    @pytest.mark.realtime
    def test_a_feeds_channels_are_metered_and_chosen(self, desk):
        desk.press("Shift")  # A browser allows sound once it has been touched.
        await_pitches(desk, {2, 3})
        desk.button("Solo channel 3").click()
        await_pitches(desk, {3})
        desk.press("s")
        desk.page.reload()
        desk.until(lambda: readings(desk) == pytest.approx([-60, -20, -20], abs=1))
        expect(desk.page.locator("#live")).to_have_text("LIVE")
