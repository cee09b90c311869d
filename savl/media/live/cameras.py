"""The cameras that are plugged in, through each system's own capture interface."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass

import av

from savl.errors import SavlError


@dataclass(frozen=True)
class Driver:
    """FFmpeg's name for a capture interface, how it names a device, and what it needs told."""

    format: str
    device: str
    options: Mapping[str, str]


_DRIVERS = {
    # Its default of 29.97 frames a second is refused by most cameras.
    "darwin": Driver("avfoundation", "{}:none", {"framerate": "30"}),
    # Its default buffer holds less than one raw HD frame.
    "win32": Driver("dshow", "video={}", {"rtbufsize": "64M"}),
}
DRIVER = _DRIVERS.get(sys.platform, Driver("video4linux2", "{}", {}))


@dataclass(frozen=True)
class Camera:
    number: int
    description: str
    device: str
    """What `DRIVER` opens."""

    @property
    def name(self) -> str:
        return f"camera:{self.number}"


def list_cameras() -> list[Camera]:
    try:
        devices = av.enumerate_input_devices(DRIVER.format)
    except av.FFmpegError:  # A system with no camera may have no capture interface either.
        return []
    # Video4Linux lists nothing but cameras, and so leaves their kind unsaid.
    filming = [each for each in devices if "video" in (each.media_types or ["video"])]
    return [
        Camera(number, each.description, DRIVER.device.format(each.name))
        for number, each in enumerate(filming)
    ]


def find_camera(number: int) -> Camera:
    cameras = list_cameras()
    if number >= len(cameras):
        raise SavlError(f"There is no camera:{number}. `savl cameras` lists those plugged in.")
    return cameras[number]
