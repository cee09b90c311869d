"""The server as any client meets it, over real sockets on loopback."""

import json
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from time import monotonic, sleep
from unittest.mock import ANY

import pytest

from savl.errors import SavlError
from savl.pipeline.sessions.session import Session
from savl.project.events import Denied
from savl.ui.server import listen
from tests.ui.client import act, cue, get, next_frame, open_socket, origin_of, serving
from tests.ui.desk import PATIENCE_SECONDS, SHOT_FRAMES, SHOTS


@contextmanager
def savl_log(video: Path, project: Path, *options: str) -> Iterator[tuple[subprocess.Popen, str]]:
    command = [sys.executable, "-m", "savl", "log", video, "-p", project, "--no-browser"]
    command += ["--recogniser", "sift", *options]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            yield run, run.stdout.readline().strip()
        finally:
            run.kill()


def test_mistakes_are_explained(url: str, session: Session) -> None:
    source, _ = session.clips
    assert "is not a time" in get(f"{url}time?source={source}&text=soon").json()["problem"]
    assert "no format" in get(f"{url}export?format=vhs").json()["problem"]
    tag = {"kind": "tag", "source": source, "category": session.logbook.history().require("cat")}
    with open_socket(url + "control") as control:
        for time in ("1e999999999", "1/0", "-1/1", "9" * 99 + "/1", 1.5):
            assert act(control, "a", **tag, time=time) == "That action was not understood."
        assert act(control, "b", **tag, time="999/1") == "That time is outside the source."
    assert session.logbook.history().statements == []


def test_what_a_page_sent_just_before_it_closed_is_saved(session: Session) -> None:
    deny = {"kind": "deny", "source": next(iter(session.clips)), "category": None, "time": "0/1"}
    ids = [f"a{number}" for number in range(10)]
    with serving(session) as url:
        with open_socket(url + "control", close_timeout=PATIENCE_SECONDS) as control:
            for id_ in ids:
                control.send(json.dumps({"kind": "act", "id": id_, "action": deny}))
        deadline = monotonic() + PATIENCE_SECONDS
        while ids[-1] not in session.logbook.history().positions and monotonic() < deadline:
            sleep(0.01)

    assert [e.id for e in session.logbook.history().journal if isinstance(e, Denied)] == ids


def test_a_saved_action_is_not_refused_when_it_is_sent_again(url: str, session: Session) -> None:
    source, cat = next(iter(session.clips)), session.logbook.history().require("cat")
    tag = {"kind": "tag", "source": source, "category": cat, "time": "0/1"}
    with open_socket(url + "control") as control:
        assert act(control, "a", **tag) is None
        assert act(control, "b", kind="remove-category", category=cat) is None
        assert act(control, "a", **tag) is None
        assert act(control, "c", **tag) is not None


def test_pictures_follow_their_cue_and_stop_at_their_credit(url: str, session: Session) -> None:
    source, _ = session.clips
    last = SHOTS * SHOT_FRAMES - 1
    with open_socket(url + "pictures") as pictures:
        cue(pictures, source, "2/1", frames=1)
        facts = {"time": "2/1", "end": "51/25", "timecode": "00:00:02:00"}
        facts |= {"decoded": ANY, "stale": False}
        assert next_frame(pictures) == ({"source": source, "segment": 7, **facts}, 50)
        cue(pictures, source, f"{last - 6}/25", frames=9, stride=4)
        assert [next_frame(pictures)[1] for _ in range(3)] == [last - 6, last - 2, last]
        assert json.loads(pictures.recv(PATIENCE_SECONDS))["kind"] == "end"


def test_small_messages_are_not_held_back_to_be_sent_together() -> None:
    with (
        listen(0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as connection,
    ):
        assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_busy_port_is_one_clear_error() -> None:
    with listen(0) as taken, pytest.raises(SavlError, match=r"Port \d+ cannot be used"):
        listen(taken.getsockname()[1])


@pytest.mark.parametrize(
    ("stop", "options"), [(signal.SIGINT, []), (signal.SIGTERM, ["--host", "localhost"])]
)
def test_the_command_needs_the_secret_on_any_host_and_a_signal_ends_it_cleanly(
    stop: int, options: list[str], videos: list[Path], tmp_path: Path
) -> None:
    with (
        savl_log(videos[1], tmp_path, *options) as (run, url),
        open_socket(url + "control"),
        open_socket(url + "pictures"),
    ):
        assert get(f"{origin_of(url)}/setup").status_code == HTTPStatus.FORBIDDEN
        run.send_signal(stop)
        _, errors = run.communicate(timeout=PATIENCE_SECONDS)
    assert run.returncode == 0
    assert "Traceback" not in errors
    assert ("not encrypted" in errors) == bool(options)
