"""Choosing a camera and its mode. There is none here, so the system's answers are made up."""

import json
import struct
from pathlib import Path
from types import SimpleNamespace

import av
import pytest

from savl.cli.cameras import cameras
from savl.errors import SavlError
from savl.media.live import devices
from savl.media.live.address import live_address
from savl.media.probe import probe_source

VIDEO, PLANES, METADATA, STREAMING, BY_NODE = 0x1, 0x1000, 0x800000, 0x4000000, 0x80000000
WEBCAM = VIDEO | METADATA | STREAMING | BY_NODE


def plug_in(monkeypatch, system, names):
    found = [SimpleNamespace(name=str(n), description=Path(n).name, media_types=[]) for n in names]
    for kind, driver in devices._SYSTEMS[system].items():
        monkeypatch.setitem(devices.DRIVERS, kind, driver)
    monkeypatch.setattr(av, "enumerate_input_devices", lambda _: found)


def test_only_nodes_that_capture_are_counted_and_in_order(monkeypatch, tmp_path, capsys):
    nodes = {  # What the whole device can do, and what the node can.
        "video11": (WEBCAM, METADATA | STREAMING),
        "video10": (PLANES | BY_NODE, PLANES),
        "video1": (WEBCAM, METADATA | STREAMING),
        "video2": (VIDEO, 0),
        "video0": (WEBCAM, VIDEO | STREAMING),
    }

    def query(device, request, buffer):
        assert (request, len(buffer)) == (0x80685600, 104)
        flags = nodes[Path(device.name).name]
        return struct.pack("16s32s32sIII12x", b"uvcvideo", b"Webcam", b"usb", 0x60100, *flags)

    for name in nodes:
        (tmp_path / name).touch()
    plug_in(monkeypatch, "linux", [tmp_path / name for name in (*nodes, "unplugged")])
    monkeypatch.setattr("fcntl.ioctl", query)

    cameras(as_json=True)

    listed = {row["name"]: row["description"] for row in json.loads(capsys.readouterr().out)}
    assert listed == {"camera:0": "video0", "camera:1": "video2", "camera:2": "video10"}
    assert live_address("camera:0").url == str(tmp_path / "video0")


def mac_camera(monkeypatch, modes):
    """Like AVFoundation, it refuses a size that it lacks, and otherwise gives its last."""
    really_open = av.open

    def open_camera(url, *, format, container_options, **_):
        assert (url, format) == ("0:none", "avfoundation")
        if (size := container_options.get("video_size", modes[-1])) not in modes:
            raise av.error.OSError(5, "Input/output error")
        return really_open(f"color=size={size}:duration=0.2", format="lavfi")

    plug_in(monkeypatch, "darwin", ["0"])
    monkeypatch.setattr(av, "open", open_camera)


@pytest.mark.parametrize(
    ("modes", "chosen", "size"),
    [
        (["1280x720", "1920x1080", "1080x1920"], "", (1920, 1080)),
        (["1280x720", "720x1280"], "", (1280, 720)),
        (["320x240", "640x480"], "", (640, 480)),
        (["640x480", "1920x1080"], "&video_size=640x480", (640, 480)),
    ],
)
def test_a_mac_is_asked_for_1080p_and_then_720p(modes, chosen, size, monkeypatch):
    mac_camera(monkeypatch, modes)
    info = probe_source(f"camera:0?microphone=none{chosen}")
    assert (info.width, info.height) == size


def test_a_size_that_was_chosen_is_not_replaced_by_another(monkeypatch):
    mac_camera(monkeypatch, ["1920x1080"])
    with pytest.raises(SavlError, match="camera:0 cannot be opened"):
        probe_source("camera:0?microphone=none&video_size=640x480")
