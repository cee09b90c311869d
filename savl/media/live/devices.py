"""The cameras and microphones that are plugged in, through each system's own capture interface."""

import os
import struct
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import av
from natsort import natsorted

from savl.errors import SavlError

type Kind = Literal["camera", "microphone"]

# From linux/videodev2.h. Of struct v4l2_capability, only the last two flags are wanted.
_VIDIOC_QUERYCAP = 0x80685600
_CAPABILITY = struct.Struct("84xII12x")
_HAS_NODE_CAPABILITIES = 0x80000000
_CAPTURE = 0x00000001 | 0x00001000  # With one plane or several.


@dataclass(frozen=True)
class Driver:
    """FFmpeg's name for a capture interface, how it names a device, and what it needs told."""

    format: str
    device: str = "{}"
    options: Mapping[str, str] = field(default_factory=dict)
    prefix: str = ""
    """What the names of real devices begin with."""
    sizes: Sequence[str] = ()
    """The picture sizes to ask for in turn, before taking the interface's own choice."""

    def choices(self, chosen: Mapping[str, str]) -> list[dict[str, str]]:
        """The sets of options to try in turn, given those that the user has chosen."""
        options = {**self.options, **chosen}
        sizes = () if "video_size" in chosen else self.sizes
        return [*({**options, "video_size": size} for size in sizes), options]


_SYSTEMS: dict[str, dict[Kind, Driver]] = {
    "darwin": {
        # Its default of 29.97 frames a second is refused by most cameras, and its default size is
        # the last that the camera lists, which is often upright.
        "camera": Driver(
            "avfoundation", "{}:none", {"framerate": "30"}, sizes=("1920x1080", "1280x720")
        ),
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
    if driver.format == "video4linux2":
        # FFmpeg lists them in no order, with the node that each webcam has for its metadata.
        devices = natsorted((e for e in devices if _captures(e.name)), key=lambda e: e.name)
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


def _captures(node: str) -> bool:
    """Whether a Video4Linux node gives pictures. FFmpeg asks only whether its whole device does."""
    import fcntl  # Windows has none.

    try:
        with Path(node).open("rb", buffering=0) as device:
            answer = fcntl.ioctl(device, _VIDIOC_QUERYCAP, bytes(_CAPABILITY.size))
    except OSError:
        return False
    of_device, of_node = _CAPABILITY.unpack(answer)
    return bool((of_node if of_device & _HAS_NODE_CAPABILITIES else of_device) & _CAPTURE)
