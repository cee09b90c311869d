"""What a user types to name a live source, and how FFmpeg is to open it."""

import hashlib
import math
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self
from urllib.parse import parse_qsl

from savl.errors import SavlError, legible
from savl.media.live.credentials import normalised
from savl.media.live.devices import DRIVERS, Device, find_device, list_devices
from savl.media.live.refusals import PIPE_ADVICE
from savl.media.opening import ONE_LOCAL_FILE, check_readable, ffmpeg_url

_URL = re.compile(r"(?P<scheme>[a-z][a-z0-9+]+)://(?P<authority>[^/?#]*)(?P<rest>.*)", re.I | re.S)
_MISTYPED_URL = re.compile(r"\s*[^\s/:]{2,}:(/|[^/]*@)")
_TRUST = re.compile(r"#trust=(?P<fingerprint>[^#@]*)\Z")
_FINGERPRINT = re.compile(r"[0-9a-f]{64}")
_VARIABLE = re.compile(r"env:(?P<name>\w+)", re.ASCII)
_CAMERA = re.compile(r"camera:(?P<number>\d{1,3})(?:\?(?P<options>.*))?", re.ASCII)

MAX_LABEL_LENGTH = 60

_TELLING_BYTES = 2**14
_SILENCE_SECONDS = 5.0
_SEGMENTED_SILENCE_SECONDS = 30.0
"""Playlists and files grow in steps, with nothing to read in between."""

# A playlist from the network must not be able to name a local file.
_NETWORK_ONLY = {"protocol_whitelist": "crypto,http,rtmp,rtp,tcp,udp"}
_RTSP = {
    "rtsp_transport": "tcp",
    # FFmpeg follows a redirect to rtsps by itself.
    "protocol_whitelist": "rtp,rtsp,rtsps,tcp,tls,udp",
    "tls_verify": "1",
}
_HLS = {
    "live_start_index": "-1",
    # Extensions are checked to keep a playlist from reading files, which the whitelist prevents.
    "extension_picky": "0",
}
_UDP = {
    "overrun_nonfatal": "1",
    "buffer_size": str(4 * 2**20),  # In bytes.
    "fifo_size": str(2**17),  # In packets of 188 bytes.
    "merge_pmt_versions": "1",  # A sender that restarts may number its streams differently.
}
_SCHEMES: dict[str, Mapping[str, str]] = {
    "rtsp": _RTSP,
    "rtsps": _RTSP,
    "rtmp": {},
    "rtmps": {},
    "udp": _UDP,
    "tcp": {},
    "http": _HLS,
    "https": _HLS,
}


@dataclass(frozen=True)
class Address:
    """A live source. Only its `name` may be shown or stored, as the rest may hold a password."""

    name: str
    url: str = field(repr=False)
    format: str | None = None
    options: Mapping[str, str] = field(default_factory=dict, repr=False, hash=False)
    silence: float = _SILENCE_SECONDS
    """The seconds without a packet after which a connection is given up."""
    reconnects: bool = True
    """Whether there may be more to come once a connection has ended."""
    microphone: Address | None = None
    """Where its sound comes from, if not with its pictures."""
    growing: Path | None = None
    """The file that it is, if another program is still writing one."""
    trusted: frozenset[str] = frozenset()
    """The SHA-256 fingerprints of certificates to accept, besides those that the system does."""
    fallbacks: Sequence[Mapping[str, str]] = field(default=(), hash=False)
    """Options to try in turn in place of `options`, if a camera refuses those."""
    label: str = ""
    """What the user calls it, such as "Goal camera"."""
    written: str = field(default="", repr=False, compare=False)
    """What gives it again, if it is a camera or a URL."""

    @property
    def title(self) -> str:
        return self.label or self.name

    @property
    def is_pipe(self) -> bool:
        return self.url == _STANDARD_INPUT.url

    @property
    def identity(self) -> str | None:
        """What tells it from every other feed, secrets and all, if it is one that can be resumed.

        A pipe may carry anything, so only its label tells.
        """
        if self.is_pipe:
            return f"{self.url} {self.label}" if self.label else None
        return _identity_of_file(self.growing) if self.growing else normalised(self.url)

    def called(self, label: str) -> Self:
        return replace(self, label=checked_label(label))


# A pipe cannot be opened again, so it is waited on for as long as its writer keeps it open.
_STANDARD_INPUT = Address(
    "standard input", "pipe:0", None, {"protocol_whitelist": "pipe"}, math.inf, reconnects=False
)


def live_address(text: str) -> Address | None:
    """The live source that `text` names, or None if it can only be a file. Nothing is contacted.

    >>> live_address("rtsp://admin:secret@camera.example:554/main?token=secret").name
    'rtsp://camera.example:554'
    >>> live_address("Goal camera=rtsp://camera.example/main?channel=2").title
    'Goal camera'
    """
    kind, colon, detail = text.partition(":")
    if text == "-":
        return _STANDARD_INPUT
    if kind == "camera" and colon:
        return _camera(text)
    if kind == "growing" and colon:
        return _growing(Path(detail))
    if kind == "lavfi" and colon:
        return Address("lavfi", detail, "lavfi", reconnects=False)
    if url := _URL.fullmatch(text):
        return _network(url)
    if (variable := _VARIABLE.fullmatch(text)) and not os.path.lexists(text):
        return _from_environment(variable["name"])
    label, _, rest = text.partition("=")
    # A mistyped URL may have an "=" of its own.
    is_labelled = rest and not (os.path.lexists(text) or _MISTYPED_URL.match(label))
    if is_labelled and (address := live_address(rest)):
        return address.called(label)
    # Taken for a missing file, it would be quoted whole, with any password in it.
    if _MISTYPED_URL.match(text) and not os.path.lexists(text):
        raise SavlError("A source is neither a file nor an address such as rtsp://host/path.")
    return None


def checked_label(text: str) -> str:
    label = legible(" ".join(text.split()))
    if len(label) > MAX_LABEL_LENGTH:
        raise SavlError(f"A feed's name may have at most {MAX_LABEL_LENGTH} characters.")
    if "://" in label:
        raise SavlError("A feed's name is shown and exported, so it cannot hold an address.")
    return label


def network_address(text: str) -> Address:
    """As `live_address`, for text that must not be able to name anything on this machine's disk."""
    if not (url := _URL.fullmatch(text)):
        raise SavlError("That is not a URL. Write one such as rtsp://host/path.")
    return _network(url)


def without_secrets(text: str) -> str:
    """Text that is safe to show. Of a URL that leaves the host, as paths hold stream keys too."""
    if not (url := _URL.fullmatch(text)):
        return text
    # A password with a stray "/" or "#" in it cannot be told from the host.
    host = "…" if "@" in url["rest"] else url["authority"].rpartition("@")[2]
    return f"{url['scheme'].lower()}://{host}"


def _camera(text: str) -> Address:
    if not (match := _CAMERA.fullmatch(text)):
        raise SavlError(f"{text!r} is not a camera: write camera:0, camera:1 and so on.")
    options = dict(parse_qsl(match["options"]))
    wanted = options.pop("microphone", None)
    camera = _device(find_device("camera", match["number"]))
    first, *rest = DRIVERS["camera"].choices(options)
    microphone = _microphone(wanted)
    return replace(camera, options=first, fallbacks=rest, microphone=microphone, written=text)


def _microphone(wanted: str | None) -> Address | None:
    """The first that there is, unless another is wanted, or none."""
    if wanted is None:
        return next(map(_device, list_devices("microphone")), None)
    return None if wanted == "none" else _device(find_device("microphone", wanted))


def _device(device: Device) -> Address:
    driver = DRIVERS[device.kind]
    name = device.name if device.kind == "camera" else f"Microphone {device.number}"
    return Address(name, device.url, driver.format, driver.options)


def _growing(path: Path) -> Address:
    check_readable(path)
    # Were it seekable, FFmpeg would look for an end that never comes.
    options = {**ONE_LOCAL_FILE, "follow": "1", "seekable": "0"}
    return Address(
        path.name,
        ffmpeg_url(path),
        options=options,
        silence=_SEGMENTED_SILENCE_SECONDS,
        reconnects=False,
        growing=path,
    )


def _identity_of_file(path: Path) -> str | None:
    """By how it begins, since the next capture is often written to the same path."""
    with suppress(OSError), path.open("rb") as file:
        if len(head := file.read(_TELLING_BYTES)) == _TELLING_BYTES:
            return f"{path.resolve()} {hashlib.sha256(head).hexdigest()}"
    return None


def _from_environment(variable: str) -> Address:
    """Other users of the machine can see a command's arguments, but not its environment."""
    if not (url := _URL.fullmatch(os.environ.get(variable, ""))):
        raise SavlError(f"The environment variable {variable} does not hold a URL.")
    return _network(url)


def _network(url: re.Match[str]) -> Address:
    scheme, name = url["scheme"].lower(), without_secrets(url.string)
    text, trusted = _split_trust(url.string)
    if scheme not in _SCHEMES:
        raise SavlError(f"{name} cannot be opened directly. {PIPE_ADVICE}.")
    options = _SCHEMES[scheme]
    return Address(
        name,
        scheme + text[len(scheme) :],
        options={**_NETWORK_ONLY, **options},
        silence=_SEGMENTED_SILENCE_SECONDS if options is _HLS else _SILENCE_SECONDS,
        trusted=trusted,
        written=url.string,
    )


def _split_trust(text: str) -> tuple[str, frozenset[str]]:
    """A URL, and the fingerprints that followed it, each as `#trust=FINGERPRINT`."""
    trusted = set()
    while match := _TRUST.search(text):
        text, fingerprint = text[: match.start()], match["fingerprint"].replace(":", "").lower()
        if not _FINGERPRINT.fullmatch(fingerprint):
            raise SavlError("#trust= takes a certificate's SHA-256 fingerprint: 64 hex digits.")
        trusted.add(fingerprint)
    return text, frozenset(trusted)
