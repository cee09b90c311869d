"""The cameras and microphones that are plugged in, through each system's own capture interface."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import av

from savl.errors import SavlError

type Kind = Literal["camera", "microphone"]


@dataclass(frozen=True)
class Driver:
    """FFmpeg's name for a capture interface, how it names a device, and what it needs told."""

    format: str
    device: str = "{}"
    options: Mapping[str, str] = field(default_factory=dict)
    prefix: str = ""
    """What the names of real devices begin with."""


_SYSTEMS: dict[str, dict[Kind, Driver]] = {
    "darwin": {
        # Its default of 29.97 frames a second is refused by most cameras.
        "camera": Driver("avfoundation", "{}:none", {"framerate": "30"}),
        "microphone": Driver("avfoundation", "none:{}"),
    },
    "win32": {
        # Its default buffers hold less than one raw HD frame, and as much as 500 ms of sound.
        "camera": Driver("dshow", "video={}", {"rtbufsize": "64M"}),
        "microphone": Driver("dshow", "audio={}", {"audio_buffer_size": "40"}),
    },
    "linux": {
        "camera": Driver("video4linux2"),
        # ALSA lists each card in a dozen guises. This one converts formats, and can be shared.
        "microphone": Driver("alsa", prefix="sysdefault:"),
    },
}
DRIVERS = _SYSTEMS.get(sys.platform, _SYSTEMS["linux"])
_MEDIA: dict[Kind, str] = {"camera": "video", "microphone": "audio"}


@dataclass(frozen=True)
class Device:
    kind: Kind
    number: int
    description: str
    url: str
    """What its driver opens."""

    @property
    def name(self) -> str:
        """As it is written in a source."""
        return f"camera:{self.number}" if self.kind == "camera" else f"microphone={self.number}"


def list_devices(kind: Kind) -> list[Device]:
    driver, medium = DRIVERS[kind], _MEDIA[kind]
    if driver.format == "alsa":
        # PyAV's own copy of ALSA would look for its settings in the folder where it was built.
        os.environ.setdefault("ALSA_CONFIG_DIR", "/usr/share/alsa")
    try:
        devices = av.enumerate_input_devices(driver.format)
    except av.FFmpegError, ValueError:  # A system may have no such capture interface at all.
        return []
    # An interface for one kind of device leaves the kind unsaid.
    suited = (each for each in devices if medium in (each.media_types or [medium]))
    return [
        Device(kind, number, " ".join(each.description.split()), driver.device.format(each.name))
        for number, each in enumerate(e for e in suited if e.name.startswith(driver.prefix))
    ]


def find_device(kind: Kind, number: str) -> Device:
    for device in list_devices(kind):
        if str(device.number) == number:
            return device
    raise SavlError(f"There is no {kind} {number}. `savl cameras` lists those plugged in.")
