"""Sound from a device of its own, put on the clock of the camera that it goes with."""

import math
import re
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av

from savl.errors import SavlError, explanation
from savl.media.live.address import Address
from savl.media.opening import AnyPacket

_SECONDS_COMPARED = 2.0
_MOST_DRIFT = 0.03
"""Sound runs on unbroken until its clock and the camera's have come this many seconds apart."""
_SECONDS_BETWEEN_POLLS = 0.005
_SECONDS_TO_HANG_UP = 1.0
_MOST_PACKETS_WAITING = 1000
_SOUND_CARDS = Path("/proc/asound")


class DeviceClock:
    """How far a device's timestamps are ahead of this computer's clock.

    Packets can be late but never early, so the promptest of the last few seconds is believed.
    """

    def __init__(self) -> None:
        self._readings: deque[tuple[float, float]] = deque()
        """When each came and its lead, leaving out those that a later one has bettered."""

    @property
    def lead(self) -> float | None:
        return self._readings[0][1] if self._readings else None

    def read(self, stamp: float, heard: float) -> None:
        while self._readings and self._readings[-1][1] <= stamp - heard:
            self._readings.pop()
        self._readings.append((heard, stamp - heard))
        while heard - self._readings[0][0] > _SECONDS_COMPARED:
            self._readings.popleft()


class Microphone:
    """Listens on a thread of its own. Raises `SavlError` if it cannot be opened."""

    def __init__(self, address: Address) -> None:
        try:
            options = {**_every_channel(address), **address.options}
            self._container = av.open(address.url, format=address.format, container_options=options)
        except av.FFmpegError as error:
            raise SavlError(f"{address.name} cannot be opened: {error.strerror}.") from error
        self.stream = self._container.streams.audio[0]
        self._waiting: deque[tuple[AnyPacket, float]] = deque(maxlen=_MOST_PACKETS_WAITING)
        self._own_clock, self._camera_clock = DeviceClock(), DeviceClock()
        self._shift = math.inf
        self._closed = threading.Event()
        self.problem: str | None = None
        self._thread = threading.Thread(
            target=self._listen, args=[address.name], name="Listening", daemon=True
        )
        self._thread.start()

    def alongside(self, picture: AnyPacket, heard: float) -> Iterator[AnyPacket]:
        """The sound that has come by the time of a picture, timed as that picture is."""
        if picture.pts is not None:
            self._camera_clock.read(float(picture.pts * picture.time_base), heard)
        while self._waiting:
            packet, came = self._waiting.popleft()
            if packet.pts is None:
                continue
            tick = packet.time_base
            self._own_clock.read(float((packet.pts + (packet.duration or 0)) * tick), came)
            own, camera = self._own_clock.lead, self._camera_clock.lead
            if own is not None and camera is not None:
                if abs(camera - own - self._shift) > _MOST_DRIFT:
                    self._shift = camera - own
                packet.pts = packet.dts = packet.pts + round(self._shift / tick)
                yield packet

    def close(self) -> None:
        self._closed.set()
        self._thread.join(_SECONDS_TO_HANG_UP)

    def _listen(self, name: str) -> None:
        with self._container:
            try:
                with suppress(av.FFmpegError):
                    for packet in self._packets():
                        self._waiting.append((packet, time.monotonic()))
                self.problem = f"{name} has stopped."
            except Exception as error:
                self.problem = explanation(error, f"Listening to {name}")
            self._closed.wait()  # The packets that are waiting still need their stream.

    def _packets(self) -> Iterator[AnyPacket]:
        while not self._closed.is_set():
            try:
                packet = next(self._container.demux(self.stream))
            except av.BlockingIOError:  # Devices on macOS say this between packets.
                time.sleep(_SECONDS_BETWEEN_POLLS)
                continue
            if not packet.size:
                return
            yield packet


def _every_channel(address: Address) -> dict[str, str]:
    """Unasked, ALSA gives two. Linux says how many a USB device can capture."""
    if address.format == "alsa":
        with suppress(OSError):
            formats = (_SOUND_CARDS / address.url.partition("CARD=")[2] / "stream0").read_bytes()
            counts = re.findall(rb"Channels: (\d+)", formats.partition(b"Capture:")[2])
            if (most := max(map(int, counts), default=0)) > 2:
                return {"ch_layout": f"{most}C"}
    return {}
