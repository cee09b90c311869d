"""What a file says of itself that editors rely on: timecode, reel, field order and rotation."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from av import VideoFrame
from av.filter import Graph
from av.video.stream import VideoStream

from savl.errors import SavlError
from savl.media.geometry import Geometry
from savl.media.source import FieldOrder, MediaInfo
from savl.media.start_timecode import restated, tags_named, with_timecode

_REEL_TAGS = (
    *("reel_name", "reel", "reelname", "tape_name", "tape", "com.apple.proapps.reel"),
    *("com.apple.proapps.studio.reel", "com.arri.camera.reelname"),
)
# FFmpeg's AVFieldOrder. Writers use 4 and 5 for top and bottom first, whatever their names say.
_FIELD_ORDERS: dict[int, FieldOrder] = {2: "upper", 3: "lower", 4: "upper", 5: "lower"}


def with_metadata(info: MediaInfo, path: Path, video: VideoStream, first: VideoFrame) -> MediaInfo:
    """The facts that were measured, with those that the file and its first picture state."""
    reel = next(tags_named(video, *_REEL_TAGS), None)
    return replace(
        with_timecode(info, path, video, first),
        reel_name=reel and _printable(reel),
        field_order=field_order(video, first),
    )


def with_orientation(info: MediaInfo, geometry: Geometry) -> MediaInfo:
    """With the steps that set a picture upright, as editors take them: a flip and then a turn."""
    if geometry.transposed:
        rotation = 90 if geometry.mirrored else 270
    else:
        rotation = 180 if geometry.upside_down else 0
    flipped = geometry.transposed ^ geometry.mirrored ^ geometry.upside_down
    return replace(info, flipped=flipped, rotation=rotation)


def stated_timecode(video: VideoStream, rate: Fraction) -> str | None:
    """The first picture's label, if a live stream's tags or its container's give a valid one."""
    for label in tags_named(video, "timecode"):
        with suppress(SavlError):
            return restated(label, rate)
    return None


def field_order(video: VideoStream, picture: VideoFrame) -> FieldOrder | None:
    """Which field is shown first, or None if the video is progressive."""
    # Editors go by the container, and a decoder that is not told guesses.
    stated = _FIELD_ORDERS.get(video.codec_context.field_order)
    if stated or not picture.interlaced_frame:
        return stated
    # PyAV does not expose the flag, but a filter can choose by it.
    graph = Graph()
    source = graph.add_buffer(
        width=picture.width, height=picture.height, format=picture.format, time_base=Fraction(1)
    )
    upper_first = graph.add("select", "eq(interlace_type,TOPFIRST)")
    graph.link_nodes(source, upper_first, graph.add("buffersink")).configure()
    graph.push(picture)
    try:
        graph.pull()
    except BlockingIOError:
        return "lower"
    return "upper"


def _printable(tag: str) -> str:
    return "".join(each if each.isprintable() else "\N{REPLACEMENT CHARACTER}" for each in tag)
