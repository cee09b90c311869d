"""The server as any client meets it, over real sockets on loopback."""

import json
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import Any
from unittest.mock import ANY

import httpx
import pytest
from websockets.exceptions import ConnectionClosedError, InvalidStatus
from websockets.frames import CloseCode
from websockets.sync.client import ClientConnection, connect

from savl.errors import SavlError
from savl.media.pictures import from_jpeg
from savl.pipeline.session import Session
from savl.ui.channel import MAX_MESSAGE_BYTES
from savl.ui.server import listen
from tests.ui.desk import PATIENCE_SECONDS, SHOT_FRAMES, SHOTS
from tests.videos import read_number

ROUTES = ("", "js/main.js", "setup", "export?format=csv", "search?text=cat")
SOCKETS = ("control", "pictures", "sound")


def get(url: str, **headers: str) -> httpx.Response:
    return httpx.get(url, headers=headers, trust_env=False, timeout=PATIENCE_SECONDS)


def origin_of(url: str) -> str:
    return f"http://{httpx.URL(url).netloc.decode()}"


def open_socket(url: str, **options: Any) -> ClientConnection:
    options = {"origin": origin_of(url), "proxy": None, "close_timeout": 0} | options
    return connect(url.replace("http", "ws", 1), **options)


def act(control: ClientConnection, id_: str, **action: object) -> str | None:
    control.send(json.dumps({"kind": "act", "id": id_, "action": action}))
    answer = json.loads(control.recv(PATIENCE_SECONDS))
    assert answer["id"] == id_
    return answer["refusal"]


def cue(pictures: ClientConnection, source: str, time: str, frames: int, stride: int = 1) -> None:
    message = {"kind": "cue", "segment": 7, "source": source, "time": time, "stride": stride}
    pictures.send(json.dumps(message))
    pictures.send(json.dumps({"kind": "credit", "frames": frames, "side": 160}))


def next_frame(pictures: ClientConnection) -> tuple[dict[str, object], int]:
    packet = pictures.recv(PATIENCE_SECONDS, decode=False)
    past_header = 2 + int.from_bytes(packet[:2])
    picture = from_jpeg(packet[past_header:])
    assert picture.shape == (90, 160, 3)
    return json.loads(packet[2:past_header]), read_number(picture)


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


def test_every_route_needs_the_secret_its_own_host_and_its_own_origin(url: str) -> None:
    for route in ROUTES:
        assert get(url + route).status_code == HTTPStatus.OK
        refused = [
            get(f"{origin_of(url)}/{route}"),
            get(f"{url[:-2]}/{route}"),
            get(url + route, host="elsewhere.invalid"),
            get(url + route, origin="http://elsewhere.invalid"),
        ]
        assert {response.status_code for response in refused} == {HTTPStatus.FORBIDDEN}


def test_every_socket_needs_the_secret_and_its_own_origin(url: str) -> None:
    for path in SOCKETS:
        with open_socket(url + path) as socket:
            assert "Sec-WebSocket-Extensions" not in socket.response.headers
        for address, options in [
            (f"{origin_of(url)}/{path}", {}),
            (url + path, {"origin": "http://elsewhere.invalid"}),
            (url + path, {"origin": None}),
        ]:
            with pytest.raises(InvalidStatus, match="403"), open_socket(address, **options):
                pass


def test_the_page_may_load_nothing_from_elsewhere_and_leaks_no_address(url: str) -> None:
    headers = get(url).headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    assert headers["Referrer-Policy"] == "no-referrer"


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


def test_a_malformed_or_huge_message_closes_its_socket(url: str) -> None:
    for message, code in [
        ("{", CloseCode.POLICY_VIOLATION),
        (b"{}", CloseCode.POLICY_VIOLATION),
        (" " * (MAX_MESSAGE_BYTES + 1), CloseCode.MESSAGE_TOO_BIG),
    ]:
        with open_socket(url + "control") as control:
            control.send(message)
            with pytest.raises(ConnectionClosedError) as closed:
                control.recv(PATIENCE_SECONDS)
        assert closed.value.rcvd.code == code


def test_pictures_follow_their_cue_and_stop_at_their_credit(url: str, session: Session) -> None:
    source, _ = session.clips
    last = SHOTS * SHOT_FRAMES - 1
    with open_socket(url + "pictures") as pictures:
        cue(pictures, source, "2/1", frames=1)
        facts = {"time": "2/1", "end": "51/25", "timecode": "00:00:02:00", "decoded": ANY}
        assert next_frame(pictures) == ({"source": source, "segment": 7, **facts}, 50)
        cue(pictures, source, f"{last - 6}/25", frames=9, stride=4)
        assert [next_frame(pictures)[1] for _ in range(3)] == [last - 6, last - 2, last]
        assert json.loads(pictures.recv(PATIENCE_SECONDS))["kind"] == "end"


def test_a_viewer_that_reads_nothing_holds_up_no_other(url: str, session: Session) -> None:
    source, _ = session.clips
    with (
        open_socket(url + "pictures", max_queue=1) as stuck,
        open_socket(url + "pictures") as pictures,
        open_socket(url + "control") as control,
    ):
        cue(stuck, source, "0/1", frames=10**9)
        cue(pictures, source, "4/1", frames=3)
        assert [next_frame(pictures)[1] for _ in range(3)] == [100, 101, 102]
        assert act(control, "a", kind="deny", source=source, category=None, time="0/1") is None


def test_a_busy_port_is_one_clear_error() -> None:
    with listen(0) as taken, pytest.raises(SavlError, match=r"Port \d+ cannot be used"):
        listen(taken.getsockname()[1])


def test_a_chosen_host_is_served_and_still_needs_the_secret(
    videos: list[Path], tmp_path: Path
) -> None:
    with savl_log(videos[1], tmp_path, "--host", "localhost") as (run, url):
        assert get(f"{url}setup").status_code == HTTPStatus.OK
        assert get(f"{origin_of(url)}/setup").status_code == HTTPStatus.FORBIDDEN
        run.terminate()
        assert "not encrypted" in run.communicate(timeout=PATIENCE_SECONDS)[1]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_command_cleanly(stop: int, videos: list[Path], tmp_path: Path) -> None:
    with (
        savl_log(videos[1], tmp_path) as (run, url),
        open_socket(url + "control"),
        open_socket(url + "pictures"),
    ):
        run.send_signal(stop)
        _, errors = run.communicate(timeout=PATIENCE_SECONDS)
    assert run.returncode == 0
    assert "Traceback" not in errors
