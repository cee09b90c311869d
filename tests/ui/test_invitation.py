"""The console's secret stays out of the browser's command line."""

import os
import threading
import webbrowser

import httpx
import pytest
from fastapi.responses import PlainTextResponse

from savl.cli import serving
from savl.ui.server import Console, listen
from tests.senders import until


@pytest.fixture
def opened(monkeypatch):
    """The console's own address, and the one that the browser was started with."""
    consoles, handed = [], []

    def console(*arguments):
        consoles.append(Console(*arguments))
        return consoles[0]

    monkeypatch.setattr(serving, "Console", console)
    monkeypatch.setattr(serving.gc, "freeze", lambda: None)
    monkeypatch.setattr(webbrowser, "open", handed.append)
    with listen(0) as listener:
        arguments = PlainTextResponse("Console"), listener
        thread = threading.Thread(target=serving.serve, args=arguments, kwargs={"browser": True})
        thread.start()
        until(lambda: handed)
        yield consoles[0].url, handed[0]
        consoles[0].stop()
        thread.join()


def test_the_browsers_address_leads_to_the_console_once(opened):
    url, handed = opened
    assert url.split("/")[-2] not in handed

    page = httpx.get(handed, follow_redirects=True)

    assert (page.url, page.text) == (url, "Console")
    assert httpx.get(handed).status_code == 403


def test_another_user_who_is_quicker_is_refused_and_spoils_nothing(opened, monkeypatch):
    _, handed = opened
    with monkeypatch.context() as patch:
        patch.setattr(os, "getuid", lambda: 54321)
        patch.setattr("savl.ui.peers._ROOT", 54321)  # The tests may be run as root.
        assert httpx.get(handed).status_code == 403
    assert httpx.get(handed).status_code == 307
