"""A password goes to the server that it was given for, and nowhere else."""

import logging
import socket
from base64 import b64encode
from hashlib import md5
from urllib.parse import urlsplit
from urllib.request import parse_http_list, parse_keqv_list

import pytest

from savl.errors import SavlError
from savl.media.live.address import live_address
from savl.media.live.opening import open_address
from savl.media.probe import probe_source
from tests.media.live.tapes import played, steady
from tests.senders import LOOPBACK, free_port
from tests.websites import answering, playlist, redirect

LOGIN = "me:hunter%2F2"


def basic(body):
    def answer(request):
        if request.headers["Authorization"] == f"Basic {b64encode(b'me:hunter/2').decode()}":
            return 200, {}, body
        return 401, {"WWW-Authenticate": "Basic"}, b""

    return answer


def digest(body):
    def hashed(*parts):
        return md5(":".join(parts).encode()).hexdigest()

    def answer(request):
        sent = request.headers.get("Authorization", "").removeprefix("Digest ")
        right = hashed(hashed("me", "cam", "hunter/2"), "abc", hashed("GET", request.path))
        if parse_keqv_list(parse_http_list(sent)).get("response") == right:
            return 200, {}, body
        return 401, {"WWW-Authenticate": 'Digest realm="cam", nonce="abc"'}, b""

    return answer


@pytest.mark.parametrize("guarded", [basic, digest])
def test_it_opens_the_playlist_and_its_segments(guarded, website, segments, received, caplog):
    caplog.set_level(logging.INFO)
    site = website()
    pages = {"/live?key=hunter": playlist(0, f"{site.url}/1"), "/0": segments[0], "/1": segments[1]}
    site.pages = {path: guarded(body) for path, body in pages.items()}

    assert played(received(f"http://{LOGIN}@{site.host}/live?key=hunter").tape) == steady(range(96))
    assert "hunter" not in caplog.text
    with pytest.raises(SavlError, match="password is wrong"):
        probe_source(f"http://me:other@{site.host}/live?key=hunter")


@pytest.mark.parametrize("route", [redirect, lambda url: basic(playlist(url))])
def test_it_is_not_passed_on_to_another_server(route, website, segments):
    site, other = website(), website()
    site.pages["/live"], other.pages["/a"] = route(f"{other.url}/a"), basic(segments[0])

    with pytest.raises(SavlError, match=f"401 from {other.host}"):
        probe_source(f"http://{LOGIN}@{site.host}/live")
    assert b"authorization" not in b"".join(other.heard).lower()


def test_nor_by_a_redirect_in_rtsp():
    heard = []
    with (
        answering('RTSP/1.0 401 No\r\nWWW-Authenticate: Basic realm="cam"', heard) as other,
        answering(f"RTSP/1.0 302 Moved\r\nLocation: rtsp://{other}/a") as camera,
        pytest.raises(SavlError, match=r"password is wrong or missing \(401\)"),
    ):
        probe_source(f"rtsp://{LOGIN}@{camera}/a")
    assert b"authorization" not in b"".join(heard).lower()


def test_a_cookie_is_sent_back(website, segments):
    site = website()
    site.pages["/live"] = lambda _: (200, {"Set-Cookie": "pass=1"}, playlist("a"))
    site.pages["/a"] = lambda asked: (200 if asked.headers["Cookie"] else 403, {}, segments[0])

    assert probe_source(f"{site.url}/live").codec == "h264"


def test_a_proxy_is_used_for_the_source_and_not_for_the_relay(website, segments, monkeypatch):
    proxy, source = website(), f"http://{LOOPBACK}:{free_port()}"
    proxy.pages = {f"{source}/live": playlist("a"), f"{source}/a": segments[0]}
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "")

    assert probe_source(f"{source}/live").codec == "h264"


def test_the_relay_serves_nobody_else(website, segments):
    site = website()
    site.pages["/a"] = basic(segments[0])
    with open_address(live_address(f"http://{LOGIN}@{site.host}/a")) as container:
        relay = urlsplit(container.name)
        site.heard.clear()
        with socket.create_connection((relay.hostname, relay.port)) as caller:
            caller.sendall(f"GET /guess/{site.url}/a HTTP/1.0\r\n\r\n".encode())
            assert caller.recv(1) == b""
    assert site.heard == []


def test_an_address_can_be_kept_off_the_command_line(website, segments, monkeypatch):
    site = website()
    site.pages["/a"] = basic(segments[0])
    monkeypatch.setenv("STAGE", f"http://{LOGIN}@{site.host}/a")
    assert live_address("env:STAGE").name == site.url
    assert probe_source("env:STAGE").codec == "h264"

    monkeypatch.setenv("STAGE", "hunter2")
    with pytest.raises(SavlError, match=r"^The environment variable STAGE does not hold a URL\.$"):
        live_address("env:STAGE")
