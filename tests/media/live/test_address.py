from types import SimpleNamespace

import av
import pytest

from savl.errors import SavlError
from savl.media.live.address import live_address
from savl.media.live.devices import DRIVERS


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("rtsp://admin:hunter2@cam.example/main", "rtsp://cam.example"),
        ("RTSP://admin:hun@ter2@cam.example:554", "rtsp://cam.example:554"),
        ("rtsp://admin:hunter/2@cam.example/main", "rtsp://…"),
        ("rtsp://cam.example/user=admin&password=hunter2", "rtsp://cam.example"),
        ("rtmp://ingest.example/live/hunter2", "rtmp://ingest.example"),
        ("https://cdn.example/index.m3u8?token=hunter2", "https://cdn.example"),
    ],
)
def test_secrets_stay_in_the_url_alone(url, name):
    address = live_address(url)
    assert address.name == name
    assert "ter" not in repr(address)
    assert address.url.lower() == url.lower()


@pytest.mark.parametrize("text", ["rushes.mov", "take:1.mov", "C://rushes/a.mov", "camera"])
def test_anything_else_is_a_file(text):
    assert live_address(text) is None


@pytest.mark.parametrize(
    "text", [" rtsp://a:hunter2@cam.example", "rtmp:/cam.example/hunter2", "a1:hunter2@cam.example"]
)
def test_a_mistyped_address_is_not_quoted(text):
    with pytest.raises(SavlError, match="neither a file nor an address") as error:
        live_address(text)
    assert "hunter2" not in str(error.value)


def test_a_protocol_that_is_not_built_in_points_to_the_pipe():
    with pytest.raises(SavlError, match=r"^srt://host.example cannot .* savl log -"):
        live_address("srt://host.example?passphrase=hunter2")


@pytest.fixture
def every_node_captures(monkeypatch):
    monkeypatch.setattr("savl.media.live.devices._captures", lambda _: True)


@pytest.mark.usefixtures("every_node_captures")
def test_cameras_are_numbered_without_the_microphones(monkeypatch):
    devices = [
        SimpleNamespace(name=name, description=name, media_types=[kind])
        for name, kind in [("mic", "audio"), ("front", "video"), ("rear", "video")]
    ]
    monkeypatch.setattr(av, "enumerate_input_devices", lambda _: devices)
    address = live_address("camera:1?video_size=1280x720")
    assert (address.name, address.url) == ("camera:1", DRIVERS["camera"].device.format("rear"))
    assert address.options["video_size"] == "1280x720"
    with pytest.raises(SavlError, match="There is no camera 2"):
        live_address("camera:2")
    with pytest.raises(SavlError, match="is not a camera"):
        live_address("camera:front")


@pytest.mark.usefixtures("every_node_captures")
def test_a_camera_takes_the_first_microphone_unless_it_is_told_otherwise(monkeypatch):
    driver = DRIVERS["microphone"]
    names = [f"{driver.prefix}{name}" for name in ("built-in", "boom")]
    devices = [SimpleNamespace(name=name, description=name, media_types=[]) for name in names]
    monkeypatch.setattr(av, "enumerate_input_devices", lambda _: devices)
    assert live_address("camera:0").microphone.url == driver.device.format(names[0])
    address = live_address("camera:0?microphone=1&framerate=50")
    assert address.microphone.url == driver.device.format(names[1])
    assert "microphone" not in address.options
    assert live_address("camera:0?microphone=none").microphone is None
    with pytest.raises(SavlError, match="There is no microphone 2"):
        live_address("camera:0?microphone=2")
