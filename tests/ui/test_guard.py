"""Who is let in, and what they can reach."""

import json
import os
import re
import shutil
from functools import partial
from http import HTTPStatus
from socket import create_connection

import httpx
import pytest
from fastapi.testclient import TestClient
from websockets.exceptions import InvalidStatus

from savl.api import Logger
from savl.ui.launcher import Launcher
from savl.ui.library import Library
from savl.ui.routes import application
from savl.ui.server import listen
from savl.ui.start_routes import start_application
from tests.guard.recordings import write_manifest
from tests.ui.client import get, open_socket, origin_of
from tests.ui.desk import PATIENCE_SECONDS

ELSEWHERE = "elsewhere.invalid"
NO_CHOICE = {"files": [], "camera": "", "url": "", "categories": [], "recogniser": "sift"}


@pytest.fixture
def allowed(tmp_path):
    (folder := tmp_path / "allowed").mkdir()
    return folder


@pytest.fixture
def launcher(tmp_path):
    with Launcher(tmp_path / "new", None, partial(Logger, tmp_path / "new")) as launcher:
        yield launcher


@pytest.fixture
def served(launcher, session, allowed):
    """The start page's routes, and the console's behind them."""
    launcher.session = session
    return start_application(launcher, Library([allowed]))


@pytest.fixture
def client(url):
    with httpx.Client(base_url=url, trust_env=False, timeout=PATIENCE_SECONDS) as client:
        yield client


def routes_of(*apps):
    """Each method and path in the applications' own tables, so that none can be forgotten."""
    paths = [each for app in apps for each in app.openapi()["paths"].items()]
    return {(method, path.removeprefix("/")) for path, methods in paths for method in methods}


def test_it_listens_on_loopback_unless_told_otherwise():
    with listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_every_route_needs_the_secret_its_own_host_and_its_own_origin(client, url, served, session):
    routes = routes_of(served, application(session)) | {("get", "js/main.js")}
    assert routes > {("post", "start"), ("get", "organiser/still"), ("post", "bin/add")}
    for method, path in routes:
        ask = partial(client.request, method)
        admitted = ask(url + path)
        refused = [
            ask(f"{origin_of(url)}/{path}"),
            ask(f"{url[:-2]}/{path}"),
            ask(f"{url[:-1]}x/{path}"),
            ask(url + path, headers={"Host": ELSEWHERE}),
            ask(url + path, headers={"Origin": f"http://{ELSEWHERE}"}),
            ask(url + path, headers={"Origin": "null"}),
        ]
        assert admitted.status_code in (HTTPStatus.OK, HTTPStatus.UNPROCESSABLE_ENTITY), path
        assert {response.status_code for response in refused} == {HTTPStatus.FORBIDDEN}, path
        assert admitted.headers["Content-Security-Policy"].startswith("default-src 'none';")
        assert admitted.headers["Referrer-Policy"] == "no-referrer"


@pytest.mark.parametrize("host", ["localhost:8000", "127.0.0.1"])
def test_a_tunnel_may_have_another_port_and_port_80_goes_unnamed(url, host):
    assert get(f"{url}setup", Host=host, Origin=f"http://{host}").status_code == HTTPStatus.OK
    assert get(f"{url}setup", Host=host, Origin=origin_of(url)).status_code == HTTPStatus.FORBIDDEN


def test_every_socket_needs_the_same(url, session):
    routes = application(session).routes
    paths = [route.path[1:] for route in routes if "WebSocket" in type(route).__name__]
    assert "control" in paths
    own = httpx.URL(url)
    for path in paths:
        with open_socket(url + path) as socket:
            assert "Sec-WebSocket-Extensions" not in socket.response.headers
        with create_connection((own.host, own.port)) as rebound:
            for address, options in [
                (f"{origin_of(url)}/{path}", {}),
                (url + path, {"origin": f"http://{ELSEWHERE}"}),
                (url + path, {"origin": None}),
                (url.replace(own.host, ELSEWHERE) + path, {"sock": rebound}),
            ]:
                with pytest.raises(InvalidStatus, match="403"), open_socket(address, **options):
                    pass


def test_the_page_runs_within_a_policy_that_the_browser_enforces(desk, faults):
    desk.press("1")
    assert desk.until(desk.logged)
    assert faults == []
    refused = desk.page.evaluate("""() => new Promise((resolve) => {
        const directives = new Set();
        document.addEventListener("securitypolicyviolation", ({ effectiveDirective }) => {
            if (directives.add(effectiveDirective).size === 3) resolve([...directives].sort());
        });
        try { document.body.innerHTML = "<b>markup</b>"; } catch {}
        document.body.setAttribute("style", "color: red");
        fetch("data:,elsewhere").catch(() => {});
    })""")
    assert refused == ["connect-src", "require-trusted-types-for", "style-src-attr"]
    desk.until(lambda: len(faults) >= len(refused))
    desk.page.close()
    faults.clear()


def test_the_page_files_lead_nowhere_else(url):
    for path in ("%2e%2e/guard.py", "js/%2e%2e%2f%2e%2e/guard.py", "%2f" + __file__[1:], "%00"):
        assert get(url + path).status_code == HTTPStatus.NOT_FOUND


def test_only_footage_in_an_allowed_folder_can_be_added(client, allowed, videos, session):
    outside = shutil.copy(videos[1], allowed.parent / "outside.mov")
    (allowed / "link.mov").symlink_to(outside)
    (allowed / "way out").symlink_to(allowed.parent)
    write_manifest(allowed / "recording", "take.mov")
    (allowed / "recording" / "take.mov").symlink_to(outside)
    shutil.copy(outside, allowed / ".hidden.mov")
    inside = ["../outside.mov", "link.mov", "way out/outside.mov", "recording", ".hidden.mov"]
    for path in (outside, f"file:{outside}", "lavfi:testsrc", *(allowed / each for each in inside)):
        answer = client.post("bin/add", json={"path": str(path)})
        assert "not footage in an allowed folder" in answer.json()["problem"], path
    for folder in (allowed.parent, allowed / "..", allowed / "way out", "/", ""):
        assert "allowed folder" in client.get("folder", params={"path": str(folder)}).text

    (allowed / "list.mp4").write_text("ffconcat version 1.0\nfile link.mov\n")
    answer = client.post("bin/add", json={"path": str(allowed / "list.mp4")})
    assert "is not a video file" in answer.json()["problem"]
    assert len(session.clips) == len(videos)
    own = shutil.copy(outside, allowed)
    assert client.post("bin/add", json={"path": own}).json() in session.clips


def test_the_start_page_cannot_name_a_file_by_any_other_field(client, videos, tmp_path):
    for url in ("file://{}", "file:{}", "concat:{}", "growing:{}", "lavfi:movie={}", "{}", "-"):
        answer = client.post("start", json=NO_CHOICE | {"url": url.format(videos[1])})
        assert re.search("not a URL|cannot be opened directly", answer.json()["problem"])
    (preset := tmp_path / "own.toml").write_text("")
    answer = client.post("start", json=NO_CHOICE | {"recogniser": str(preset)})
    assert answer.json()["problem"] == "There is no such recogniser."
    (names := tmp_path / "names.txt").write_text("confidential")
    answer = client.post("start/list", json={"name": str(names), "content": ""})
    assert "lists no categories" in answer.json()["problem"]


def test_a_page_on_another_machine_cannot_open_an_address_or_a_camera(served):
    # Requests are handed straight to the application, so these addresses are only labels.
    tablet = TestClient(served, "http://192.0.2.1", client=("192.0.2.2", 1))
    for live in ({"url": "tcp://127.0.0.1:1"}, {"camera": "camera:0"}):
        assert "only on the machine" in tablet.post("start", json=NO_CHOICE | live).text


def test_a_working_folder_whose_name_is_not_text_still_has_a_start_page(allowed):
    (folder := allowed / os.fsdecode(b"caf\xe9")).mkdir()
    app = start_application(Launcher(folder, None, Logger), Library([folder, allowed]))
    choices = TestClient(app, client=("127.0.0.1", 1)).get("start/choices").json()
    assert (choices["project"], choices["roots"]) == ("caf\ufffd", [str(allowed)])


def test_a_refusal_does_not_repeat_what_was_sent(client):
    body = json.dumps({"url": "rtsp://admin:hunter2@camera.invalid/", "camera": "\ud83d"})
    answer = client.post("start", content=body, headers={"Content-Type": "application/json"})
    cause = "Input should be a valid string, unable to parse raw data as a unicode string"
    assert answer.json() == {"problem": f"That request was refused. camera: {cause}."}
