"""What a file says of itself that editors rely on, such as its start timecode."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from av import VideoFrame
from av.container import Container
from av.video.stream import VideoStream

from savl.errors import SavlError
from savl.media.source import MediaInfo
from savl.media.timecode import Clock

_SONY_HANDLER = "Timed Metadata Media Handler"


def with_metadata(info: MediaInfo, path: Path, video: VideoStream, first: VideoFrame) -> MediaInfo:
    """The facts that were measured, with those that the file and its first picture state."""
    return replace(
        info,
        start_timecode=stated_timecode(video, info.rate),
        timecode_in_rtmd=_is_timecode_in_rtmd(video.container),
    )


def stated_timecode(video: VideoStream, rate: Fraction) -> str | None:
    """The first picture's label, if the stream's tags or its container's give a valid one."""
    container = video.container
    for tags in (video.metadata, container.metadata, *(s.metadata for s in container.streams)):
        # Matroska writes its tags' names in capitals.
        label = tags.get("timecode") or tags.get("TIMECODE")
        if label:
            try:
                return Clock(rate, label).timecode(Fraction(0))
            except SavlError:
                continue
    return None


def _is_timecode_in_rtmd(container: Container) -> bool:
    tracks = [each.metadata for each in container.streams.data if "timecode" in each.metadata]
    return bool(tracks) and all(tags.get("handler_name") == _SONY_HANDLER for tags in tracks)
