"""A computer that sleeps while it records, and one whose date is corrected."""

import sys
import time
from datetime import datetime, timedelta

import pytest

from savl.media.file import FileSource
from savl.media.live import manifest, recorder
from savl.media.live.address import live_address
from savl.media.live.feed import Feed
from savl.media.timecode import Clock
from tests.media.live.tapes import files, played
from tests.senders import transport_stream, until
from tests.videos import RATE

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It has no `clock_gettime`.")

HOUR = 3600


@pytest.fixture
def sleep(monkeypatch):
    """As on waking: the system's clocks have gone on, except for `time.monotonic`."""
    read = time.clock_gettime
    return lambda seconds: monkeypatch.setattr(time, "clock_gettime", lambda c: read(c) + seconds)


def stream_from(folder, first):
    return transport_stream(folder, times=[(first + n) / RATE for n in range(48)], size=(128, 72))


@pytest.mark.parametrize("sender_goes_on", ["unbroken", "jumping", "reconnecting"])
def test_sleep_is_a_gap_of_its_own_length(tmp_path, sender, sleep, sender_goes_on):
    later = stream_from(tmp_path, 58 if sender_goes_on == "unbroken" else HOUR * 25)
    began = time.monotonic()
    sender.send(stream_from(tmp_path, 10))
    with Feed(live_address(sender.url), tmp_path) as feed:
        tape = feed.tape
        until(lambda: tape.info.duration > 1.5)
        sleep(HOUR)
        if sender_goes_on == "reconnecting":
            sender.hang_up()
        sender.send(later)
        sender.hang_up()
        until(lambda: sum(take.end - take.start for take in tape.manifest.takes) == 96 / RATE)
    [(lost, regained)] = tape.manifest.gaps
    assert lost == 48 / RATE
    woke = (tape.manifest.utc(regained) - tape.manifest.began).total_seconds()
    assert HOUR - 2 < woke < HOUR + 2 + time.monotonic() - began
    assert [number for _, number in played(tape)] == [*range(48)] * 2
    with FileSource(files(tape)[1]) as second:
        assert Clock(RATE, tape.info.start_timecode).parse(second.info.start_timecode) == regained


def test_a_camera_whose_clock_sleeps_too_has_a_gap(tmp_path, sleep):
    with Feed(live_address("lavfi:color=size=64x36:rate=25,realtime"), tmp_path) as feed:
        sleep(HOUR)
        [(lost, regained)] = until(lambda: feed.tape.manifest.gaps)
    assert regained - lost == pytest.approx(HOUR, abs=30)


def test_putting_the_date_back_moves_nothing(tmp_path, sender, monkeypatch):
    class PutBack(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) - timedelta(hours=1)

    sender.send(stream_from(tmp_path, 10))
    sender.hang_up(for_seconds=3.5)
    with Feed(live_address(sender.url), tmp_path) as feed:
        wall = time.time
        monkeypatch.setattr(time, "time", lambda: wall() - HOUR)
        for module in (manifest, recorder):
            monkeypatch.setattr(module, "datetime", PutBack)
        sender.send(stream_from(tmp_path, 10))
        [(lost, regained)] = until(lambda: feed.tape.manifest.gaps)
    utc = feed.tape.manifest.utc
    assert timedelta(0) < utc(regained) - utc(lost) < timedelta(minutes=1)
