import shutil
import sqlite3
import threading
from contextlib import closing
from datetime import datetime
from fractions import Fraction

import pytest

from savl.api import Logger
from savl.errors import SavlError
from savl.media.live import memory
from savl.media.pictures import from_jpeg
from savl.pipeline.analysis.sampling import Describer
from savl.project.entries import Origin
from tests.live.studio import SHOT_FRAMES, background, number_recorded
from tests.senders import Sender, transport_stream, until
from tests.videos import RATE, read_number


def programme(folder, frames):
    return transport_stream(folder, frames, background=background)


def logged(entries):
    return [(e.category, e.start, e.end) for e in entries if e.clip.tape]


def numbers_taught(project, event):
    with closing(sqlite3.connect(project / "project.sqlite")) as database:
        rows = database.execute("SELECT picture FROM examples WHERE event = ?", [event])
        return [read_number(from_jpeg(jpeg)) for (jpeg,) in rows]


def test_an_entry_is_open_at_the_edge_long_before_its_chunk_is_stored(project, sender, tmp_path):
    sender.send(programme(tmp_path, 45), over_seconds=1.8)
    with Logger(project) as logger, logger.session(sender.url) as session:
        [source], cat = session.clips, logger.logbook.history().require("cat")
        [entry] = until(lambda: session.view(source).log)
        assert (entry.category, entry.start, entry.origin) == (cat, 0, Origin.AUTO)
        scores = session.look_at(source, session.view(source).duration)
        assert max(scores, key=scores.get) == cat
        assert logger.logbook.project.features.chunks(source) == []


@pytest.mark.parametrize("record", [True, False])
def test_a_tag_teaches_the_exact_frame_and_outlasts_the_run(project, sender, tmp_path, record):
    sender.send(programme(tmp_path, 100))
    with Logger(project, categories=["bird"], record=record) as logger:
        with logger.session(sender.url) as session:
            [(source, clip)] = session.clips.items()
            until(lambda: clip.info.duration > 3)
            session.tag("tag", source, logger.logbook.history().require("bird"), 63 / RATE)
        assert numbers_taught(project, "tag") == [63]
    assert bool(list(project.glob("recordings/*/*.mov"))) == record
    with Logger(project) as logger:
        [bird] = [e for e in logger.entries(sender.url) if e.origin == Origin.OPERATOR]
        assert logger.warnings == []
    assert bird.start == 2
    row = bird.columns()
    assert number_recorded(project, row) == SHOT_FRAMES if record else row["recording"] == ""
    start = datetime.fromisoformat(row["start_utc"])
    assert (start - clip.tape.manifest.began).total_seconds() == pytest.approx(2, abs=0.001)


def test_a_long_hold_with_recording_off_teaches_what_is_still_in_memory(
    project, sender, tmp_path, monkeypatch
):
    monkeypatch.setattr(memory, "SECONDS_KEPT", 3)
    sender.send(programme(tmp_path, 150), over_seconds=3)
    with Logger(project, record=False) as logger, logger.session(sender.url) as session:
        [source] = session.clips
        until(lambda: session.view(source).duration > 5.5)
        session.tag("tag", source, logger.logbook.history().require("cat"), Fraction(0))
        session.hold("hold", "tag", Fraction(11, 2), released=True)
        session.feeds.close()
        assert session.settle()
        assert session.view(source).problems == []
    assert all(number > 60 for number in numbers_taught(project, "hold"))


def test_a_gap_is_marked_and_no_entry_spans_it(project, sender, tmp_path):
    cat = programme(tmp_path, 40)
    sender.send(cat)
    sender.hang_up(for_seconds=2)
    sender.send(cat)
    sender.hang_up()
    with Logger(project, categories=["bird"]) as logger:
        with logger.session(sender.url) as session:
            [source] = session.clips
            [(lost, back)] = until(lambda: session.view(source).gaps)
            end = back + 40 / RATE
            until(lambda: session.view(source).duration == end)
            session.tag("tag", source, logger.logbook.history().require("bird"), Fraction(1))
            session.hold("hold", "tag", back + 1, released=True)
        with pytest.raises(SavlError, match="cannot run into the gap"):
            logger.tag(session.clips[source].path, "bird", 1, back + 1)
        logger.edit.change_category("bird", manual=True)
    # The log needs neither the project's old place nor its recordings.
    moved = project.rename(tmp_path / "moved")
    with Logger(moved) as logger:
        entries = logger.entries()
        assert number_recorded(moved, entries[-1].columns()) == 0
        shutil.rmtree(moved / "recordings")
        assert logged(logger.entries()) == logged(entries)
    assert logged(entries) == [
        *[("cat", 0, lost), ("bird", 0, lost), ("(no signal)", lost, back)],
        *[("cat", back, end), ("bird", back, back + 1)],
    ]


def test_several_cameras_are_all_recorded_and_recognised(project, sender, tmp_path):
    stop, opened = threading.Event(), {}

    def note(bulletin):
        opened[bulletin.entry.source] = bulletin.entry.category
        if len(opened) == 2:
            stop.set()

    with closing(Sender()) as other, Logger(project) as logger:
        sender.send(programme(tmp_path, 45))
        other.send(transport_stream(tmp_path, 45, background=lambda _: background(SHOT_FRAMES)))
        logger.scan(sender.url, other.url, on_news=note, stop=stop)
        logs = [logger.entries(each.url) for each in (sender, other)]
        # Either may have fallen silent by the time that the other is recognised.
        seen = [[e.category for e in log if e.origin is not Origin.GAP] for log in logs]
        assert seen == [["cat"], ["dog"]]
    assert len(list(project.glob("recordings/*/*.mov"))) == 2


def test_a_slow_recogniser_leaps_to_the_edge_and_fills_in_later(
    project, sender, tmp_path, monkeypatch
):
    arrived, described = threading.Event(), []
    describe = Describer.describe

    def slowly(self, frame):
        arrived.wait()
        if threading.current_thread().name == "Live analysis":
            described.append(frame.time)
        return describe(self, frame)

    monkeypatch.setattr(Describer, "describe", slowly)
    sender.send(programme(tmp_path, 900))
    sender.hang_up()
    with Logger(project) as logger, logger.session(sender.url) as session:
        [source] = session.clips
        until(lambda: session.view(source).duration == 36)
        arrived.set()
        until(lambda: session.view(source).scored_until > 35)
        left_behind = [time for time in described if time < 30]
        assert 0 < len(left_behind) <= 6
        assert max(left_behind) < 10
        until(lambda: len(session.view(source).analysed) == 1)
        assert len(session.logbook.footage(source).survey.times_in(10, 30)) >= 40
