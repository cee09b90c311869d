"""A feed goes on in its recording, and in no other."""

import threading
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest

from savl.api import Logger
from savl.errors import SavlError
from savl.export.formats import FORMATS
from savl.media.live import resuming
from savl.media.live.address import live_address
from savl.media.live.manifest import Manifest, Take
from savl.pipeline.sessions.kept_feeds import kept_feeds
from savl.project.entries import Origin
from savl.project.private import private_folder
from tests.live.studio import background
from tests.senders import LOOPBACK, Sender, free_port, transport_stream, until
from tests.videos import RATE, read_number

PATTERN = "lavfi:testsrc2=size=96x64:rate=25,realtime"


@pytest.fixture
def logger(tmp_path):
    with Logger(tmp_path / "project", recogniser="sift", categories=["cat"]) as logger:
        yield logger


@pytest.fixture(scope="module")
def stream(tmp_path_factory):
    return transport_stream(tmp_path_factory.mktemp("stream"), 100)


def only_clip(session):
    [clip] = session.clips.values()
    return clip


def log_briefly(logger, source, **options):
    with logger.session(source, **options) as session:
        clip = only_clip(session)
        until(lambda: clip.info.duration > clip.tape.resumed_at + 1)
    return clip


def gaps(logger):
    return [(entry.start, entry.end) for entry in logger.entries() if entry.origin is Origin.GAP]


def rewrite_manifest(clip, **facts):
    replace(Manifest.read(clip.path), **facts).write(clip.path)


def test_a_feed_goes_on_with_the_downtime_as_a_gap_and_all_of_it_is_analysed(logger):
    first = log_briefly(logger, f"Goal camera={PATTERN}")
    stopped = first.info.duration
    second = log_briefly(logger, PATTERN)

    assert (second.id, second.label) == (first.id, "Goal camera")
    [(lost, regained)] = gaps(logger)
    assert lost == stopped
    assert regained in logger.logbook.footage(first.id).survey.times
    assert logger.warnings == []


@pytest.mark.parametrize(("hours", "least_seconds"), [(5, 5 * 3600), (-1, 1)])
def test_the_gap_goes_by_the_date_but_is_never_nothing(logger, hours, least_seconds):
    clip = log_briefly(logger, PATTERN)
    rewrite_manifest(clip, began=clip.tape.manifest.began - timedelta(hours=hours))
    with logger.session(PATTERN) as session:
        [(lost, regained)] = until(lambda: only_clip(session).gaps)
        until(lambda: session.view(clip.id).scored_until >= regained)
    assert least_seconds <= regained - lost < least_seconds + 600


def test_with_no_private_folder_a_feed_is_logged_and_says_so(logger, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SAVL_STATE", str(tmp_path / "file"))
    with logger.session(PATTERN) as session:
        assert only_clip(session).live
        assert "cannot be resumed" in session.feeds.notices[0]


def test_a_scan_reports_only_what_is_new(logger, tmp_path):
    clip = log_briefly(logger, PATTERN)
    logger.tag(clip.path, "cat", 0, 0.5)
    log_briefly(logger, PATTERN)
    news, remarks, stop = [], [], threading.Event()

    def hear(bulletin):
        news.append(bulletin)
        stop.set()

    logger.scan(PATTERN, on_news=hear, on_problem=remarks.append, stop=stop)

    assert [(each.news, each.entry.start) for each in news] == [("gap", gaps(logger)[1][0])]
    assert "goes on in its recording" in remarks[0]


def test_not_if_a_new_one_is_asked_for_or_it_was_too_long_ago(logger, monkeypatch):
    ids = {log_briefly(logger, PATTERN).id, log_briefly(logger, PATTERN, resume=False).id}
    monkeypatch.setattr(resuming, "LONGEST_DOWNTIME", timedelta(0))
    assert len(ids | {log_briefly(logger, PATTERN).id}) == 3


def test_a_recording_that_another_program_holds_is_left_alone(logger):
    with logger.session(PATTERN) as session, Logger(logger.logbook.project.folder) as other:
        held = only_clip(session)
        assert log_briefly(other, PATTERN).path != held.path
        on_disk = Manifest.read(held.path)
        assert (on_disk.closed, len(on_disk.takes)) == (False, 1)


def test_feeds_that_differ_only_in_a_secret_or_a_path_are_told_apart(logger, stream):
    tails = "a:hunter2@{}/main", "a:hunter3@{}/main", "a:hunter2@{}/sub", "{}/?key=hunter4"
    with closing(Sender()) as sender:
        urls = [f"tcp://{tail.format(sender.url.removeprefix('tcp://'))}" for tail in tails]

        def source_of(url):
            sender.send(stream)
            sender.hang_up()
            return log_briefly(logger, url).id

        ids = list(map(source_of, urls))
        assert len(set(ids)) == len(urls)
        assert source_of(urls[1]) == ids[1]

    folders = logger.logbook.project.folder, private_folder()
    kept = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    assert not any(b"hunter2" in file.read_bytes() for file in kept)
    assert not any(b"hunter4" in file.read_bytes() for file in kept)
    assert len(kept_feeds(logger.logbook.project.folder).all()) == len(urls)


def test_an_outage_that_lasts_until_savl_stops_is_a_gap(logger, sender, stream, tmp_path):
    sender.send(stream)
    sender.hang_up()
    with logger.session(f"Goal camera={sender.url}") as session:
        clip = only_clip(session)
        until(lambda: session.feeds.problems and clip.info.duration == 4)
    logger.tag(clip.path, "cat", 1)

    [(lost, stopped)] = gaps(logger)
    assert lost == 4
    assert stopped > 5
    for name, each in FORMATS.items():
        logger.export(tmp_path / f"{name}{each.extension}", name)
    assert logger.scan(clip.path, tags=tmp_path / "csv.csv").new_tags == 0


def test_a_growing_file_goes_on_where_it_was_left_unless_it_is_another_capture(logger, tmp_path):
    def log(data):
        (path := tmp_path / "capture.ts").write_bytes(data)
        return log_briefly(logger, f"growing:{path}")

    data = transport_stream(tmp_path, 300, background=background)
    first, second = log(data[: len(data) // 2]), log(data)

    assert second.id == first.id
    with second.open() as recording:
        frames = [(frame.time * RATE, read_number(frame.picture())) for frame in recording.frames()]
    assert all(time == number for time, number in frames)
    assert frames[-1][0] > first.info.duration * RATE
    assert log(transport_stream(tmp_path, 300)).id != first.id


def check_one_clip_and_no_phantom(logger, folder):
    assert len(logger.clips(folder / "clips")) == 1
    logger.export(folder / "log.fcpxml")
    assert (folder / "log.fcpxml").read_text().count("<asset ") == 1


def test_a_crashed_recording_ends_at_its_last_frame_and_keeps_a_press_beyond_it(logger, tmp_path):
    clip = log_briefly(logger, PATTERN)
    [take] = clip.tape.manifest.takes
    rewrite_manifest(clip, closed=False, takes=(replace(take, end=take.end + 7 / RATE),))

    with Logger.existing(tmp_path / "project") as reopened:
        with reopened.session(clip.path) as session:
            assert only_clip(session).info.duration == take.end
            cat = reopened.logbook.history().require("cat")
            session.tag("tap", clip.id, cat, take.end + 5 / RATE)
        assert [(entry.category, entry.end) for entry in reopened.entries()] == [("cat", take.end)]
        check_one_clip_and_no_phantom(reopened, tmp_path)


def test_a_lost_tail_that_a_manifest_already_lists_is_neither_cut_nor_a_clip(logger, tmp_path):
    clip = log_briefly(logger, PATTERN)
    [take] = clip.tape.manifest.takes
    rewrite_manifest(clip, takes=(take, tail := Take(take.end, take.end + 7 / RATE, None)))

    with Logger.existing(tmp_path / "project") as reopened:
        reopened.tag(clip.path, "cat", 0, tail.end)
        check_one_clip_and_no_phantom(reopened, tmp_path)


def test_a_feed_that_is_down_holds_up_no_other_and_joins_when_it_can(logger, stream):
    port = free_port()
    with logger.session(f"Far=tcp://{LOOPBACK}:{port}", f"Near={PATTERN}") as session:
        assert only_clip(session).label == "Near"
        assert "no signal yet from Far" in session.feeds.problems[0]
        with closing(Sender(port)) as sender:
            sender.send(stream)
            until(lambda: len(session.clips) == 2)
            _, far = session.clips
            until(lambda: session.view(far).analysed)


def test_a_resumed_feed_that_is_down_opens_with_no_signal_and_its_past_plays(logger, stream):
    with closing(Sender()) as sender:
        sender.send(stream)
        sender.hang_up()
        with logger.session(sender.url) as session:
            until(lambda: only_clip(session).info.duration == 4)
    with logger.session(sender.url) as session:
        clip = only_clip(session)
        assert (clip.live, session.view(clip.id).feed.receiving) == (True, False)
        with clip.open() as recording:
            assert recording.frame_at(99 / RATE).end == 4


@pytest.mark.parametrize(
    "text",
    ["rtsp:/a:hunter2@host/x?y=-", "Goal=rtsp:/a:hunter2@host", "x" * 61 + "=rtsp://hunter2"],
)
def test_a_mistake_in_a_named_address_is_refused_without_quoting_it(text):
    with pytest.raises(SavlError) as refusal:
        live_address(text)
    assert "hunter2" not in str(refusal.value)
