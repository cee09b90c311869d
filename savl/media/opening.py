"""Opening a local video file, or saying plainly why it is not one."""

import io
import math
import stat
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import av
from av.codec.hwaccel import HWAccel
from av.container import InputContainer
from av.stream import Disposition, Stream
from av.video.stream import VideoStream

from savl.errors import SavlError
from savl.media.limits import DECODER_LIMITS, check_size
from savl.media.tmcd import self_references

type AnyPacket = av.Packet[Any]
type Opener = Callable[[], tuple[InputContainer, VideoStream]]

# Whatever a file is called, FFmpeg would take it for one of these and open what it names.
_PLAYLISTS = {"concat", "dash", "hls", "imf", "sdp", "vobsub"}
ONE_LOCAL_FILE = {
    "protocol_whitelist": "file",
    "format_whitelist": ",".join(sorted(av.formats_available - _PLAYLISTS)),
    "pattern_type": "none",  # "%d" in a name is not a sequence of images.
}
_BY_INDEX = {"fflags": "+sortdts"}
"""Otherwise AVI times its pictures by counting them, and so wrongly after damage."""
# FFmpeg draws text files as if on a terminal, and calls the result video.
_TEXT_CODECS = {"ansi", "bintext", "idf", "xbin"}
_COVER_ART = Disposition.attached_pic | Disposition.timed_thumbnails

# Options are given before the format is known, so some are always meant for another.
warnings.filterwarnings("ignore", category=av.error.UnusedOptionWarning)


@dataclass(frozen=True)
class ByteRange:
    """A part of a file that is opened as a file of its own, in a format that FFmpeg names."""

    format: str
    start: int
    end: int | None


def ffmpeg_url(path: Path) -> str:
    """Name a path so that FFmpeg cannot take the part before a colon for a protocol."""
    return f"file:{path.absolute()}"


def check_readable(path: Path) -> None:
    """Raise `SavlError` unless `path` is an ordinary file with something to read."""
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise SavlError(f"{path} is a folder, with no photographs or recording in it.")
        if not stat.S_ISREG(status.st_mode):
            raise SavlError(f"{path} is a pipe or a device, not a video file.")
        path.open("rb").close()
    except FileNotFoundError as error:
        raise SavlError(f"{path} does not exist.") from error
    except OSError as error:
        raise SavlError(f"{path} cannot be read: {error.strerror}.") from error
    except ValueError as error:
        raise SavlError(f"{str(path)!r} is not a name that a file can have.") from error
    if status.st_size == 0:
        raise SavlError(f"{path} is empty.")


def open_video(
    path: Path, hardware: HWAccel | None = None, within: ByteRange | None = None
) -> tuple[InputContainer, VideoStream]:
    """Open a file and choose its main video stream. The caller closes the container."""
    container = open_container(path, hardware, within)
    return container, main_video(container, str(path))


def open_container(
    path: Path,
    hardware: HWAccel | None = None,
    within: ByteRange | None = None,
    options: dict[str, str] = _BY_INDEX,
) -> InputContainer:
    """Open a file, or a range of its bytes, without letting it lead to any other."""
    check_readable(path)
    url, options = ffmpeg_url(path), ONE_LOCAL_FILE | options
    if within:
        url = f"subfile,,start,{within.start},end,{within.end or 0},,:{url}"
        options["protocol_whitelist"] += ",subfile"
    open_input = partial(
        av.open,
        mode="r",
        format=within.format if within else None,
        options=DECODER_LIMITS,
        container_options=options,
        hwaccel=hardware,
    )
    try:
        try:
            return open_input(url)
        except FileExistsError:
            return open_input(_WithoutSelfReferences(path))
    except av.FFmpegError as error:
        raise SavlError(f"{path} is not a video file, or is too damaged to open.") from error


class _WithoutSelfReferences(io.FileIO):
    """A MOV whose timecode track names itself, as Apple's software writes and FFmpeg 9 refuses."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._hidden = self_references(path)

    def read(self, size: int | None = -1, /) -> bytes:
        start, data = self.tell(), bytearray(super().read(size))
        for position in self._hidden:
            if 0 <= position - start < len(data):
                data[position - start] = 0  # A box of an unknown type is passed over.
        return bytes(data)


def main_video(container: InputContainer, name: str) -> VideoStream:
    """The stream to play. If there is none, the container is closed and `SavlError` says why."""
    playable = [stream for stream in container.streams.video if _is_playable(stream)]
    with ExitStack() as on_failure:
        on_failure.enter_context(container)
        if not playable:
            raise SavlError(f"{name} {_why_unplayable(container)}.")
        stream = max(playable, key=_prominence)
        width, height = _size(stream)
        check_size(name, round(width * (stream.sample_aspect_ratio or 1)), height)
        on_failure.pop_all()
    stream.codec_context.options = dict(DECODER_LIMITS)
    return stream


def demux(container: InputContainer, *streams: Stream) -> Iterator[AnyPacket]:
    """The packets of some streams, or else of all, and then an empty one for each."""
    # PyAV ends with this if a stream has appeared since the opening, as one may in MPEG-TS.
    with suppress(IndexError):
        yield from container.demux(*streams)


def _is_playable(stream: VideoStream) -> bool:
    return (
        stream.codec_context is not None
        and stream.codec_context.name not in _TEXT_CODECS
        and not stream.disposition & _COVER_ART
    )


def _prominence(stream: VideoStream) -> tuple[bool, int]:
    return bool(stream.disposition & Disposition.default), math.prod(_size(stream))


def _size(stream: VideoStream) -> tuple[int, int]:
    return stream.codec_context.width, stream.codec_context.height


def _why_unplayable(container: InputContainer) -> str:
    streams = container.streams
    if any(stream.disposition & _COVER_ART for stream in streams.video):
        return "has cover art but no moving picture"
    if any(stream.codec_context is None for stream in streams.video):
        return "has video in a format that cannot be decoded"
    if streams.audio:
        return "has sound but no picture"
    if any("timecode" in stream.metadata for stream in streams):
        return "has timecode but no picture"
    return "is not a video file"
