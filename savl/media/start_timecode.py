"""Finding a video's start timecode: in a timecode track, in its tags, or in its coded pictures."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import av
from av import VideoFrame
from av.container import Container
from av.video.frame import PictureType
from av.video.stream import VideoStream

from savl.errors import SavlError, legible
from savl.media.mxf import read_mxf_timecodes
from savl.media.opening import demux, open_video
from savl.media.source import MediaInfo
from savl.media.timecode import Clock
from savl.media.timecode_track import TrackTimecode, nominal_base
from savl.media.tmcd import read_tmcd

_SONY_HANDLER = "Timed Metadata Media Handler"
_LABEL = re.compile(r"(-?)(\d{1,3})[:;](\d\d?)[:;](\d\d?)([:;.,])(\d{1,3})", re.ASCII)
_HOURS_IN_A_DAY = 24
_LONGEST_QUOTED = 24
_GOP_THEN_PICTURE = re.compile(rb"\0\0\x01\xb8(.{4}).*?\0\0\x01\0(.{2})", re.S)


def with_timecode(info: MediaInfo, path: Path, video: VideoStream, first: VideoFrame) -> MediaInfo:
    """With the first timecode that can be read, or else with what is wrong with the file's."""
    faults = []
    for read in (_from_container, _from_pictures):
        try:
            if found := read(info, path, video, first):
                return found
        except SavlError as error:
            faults.append(str(error))
    return replace(info, timecode_fault=next(iter(faults), None))


def timecode_warning(name: object, info: MediaInfo) -> str | None:
    """What to tell the user of a timecode that cannot be read, until they give one themselves."""
    if info.timecode_fault is None or info.start_timecode:
        return None
    return legible(
        f"The timecode of {name} cannot be read: {info.timecode_fault}. It is counted from "
        "00:00:00:00 until you give it one with `savl timecode`."
    )


def tags_named(video: VideoStream, *names: str) -> Iterator[str]:
    """The values of the video's own tags, then its container's, then its other streams'."""
    container = video.container
    for tags in (video.metadata, container.metadata, *(s.metadata for s in container.streams)):
        # Matroska writes names in capitals, and FFmpeg adds their language: TIMECODE-eng.
        values = {re.sub(r"-[a-z]{3}$", "", k.lower()): v.strip() for k, v in tags.items()}
        yield from filter(None, map(values.get, names))


def restated(label: str, rate: Fraction, base: int | None = None) -> str:
    """A label from FFmpeg, as a video at `rate` counts. `SavlError` if it is not a timecode.

    Args:
        base: What its frames count up to, if not the whole number nearest to `rate`.

    >>> restated("25:00:00.15", Fraction(60000, 1001), 30), restated("-00:00:01:00", Fraction(25))
    ('01:00:00;30', '23:59:59:00')
    """
    if match := _LABEL.fullmatch(label):
        sign, hours, minutes, seconds, separator, frames = match.groups()
        plain = f"{int(hours) % _HOURS_IN_A_DAY}:{minutes}:{seconds}"
        plain += f"{':' if separator == ':' else ';'}{frames}"
        for each in filter(None, (base or nominal_base(rate), Clock(rate).base)):
            with suppress(SavlError):
                read = TrackTimecode.parse(plain, each)
                return replace(read, count=-read.count if sign else read.count).label_at(rate)
    raise SavlError(f"{label[:_LONGEST_QUOTED]!r} is not a timecode at its frame rate")


def _from_container(
    info: MediaInfo, path: Path, video: VideoStream, _: VideoFrame
) -> MediaInfo | None:
    container, rate = video.container, info.rate
    if _is_quicktime(container) and container.streams.data:
        by_track = {each.id: each.metadata.get("timecode", "") for each in container.streams.data}
        if track := read_tmcd(path, video.id, by_track):
            label, seconds = track.label_at(rate), track.seconds_at(rate)
            return replace(info, start_timecode=label, timecode_seconds=seconds)
    # Of an MXF file's several timecodes, FFmpeg's tags give the one that editors use.
    bases = {_own_label(t): t.base for t in read_mxf_timecodes(path)} if _is_mxf(container) else {}
    usual_base, errors = next(reversed(bases.values()), None), []
    for stated in (*tags_named(video, "timecode"), *bases):
        try:
            label = restated(stated, rate, bases.get(stated, usual_base))
        except SavlError as error:
            errors.append(error)
        else:
            return replace(info, start_timecode=label, timecode_in_rtmd=_is_in_rtmd(container))
    if errors:
        raise errors[0]
    return None


def _own_label(track: TrackTimecode) -> str:
    return track.clock.label(int(track.count))


def _from_pictures(
    info: MediaInfo, path: Path, video: VideoStream, first: VideoFrame
) -> MediaInfo | None:
    label, later = first.metadata.get("timecode"), 0
    if info.codec == "dvvideo":
        label = _dv_label(_first_key_packet(path))
    elif info.codec in ("mpeg1video", "mpeg2video") and label:
        label, place = _gop_label(_first_key_packet(path)) or (label, 0)
        # An open GOP's label is that of pictures before its key frame, which cannot be decoded.
        later = place if first.pict_type == PictureType.I else 0
    # An encoder that is given no timecode counts from zero.
    if not label or not (clock := Clock(info.rate, restated(label, info.rate))).start_frame:
        return None
    is_hidden = _is_quicktime(video.container)
    return replace(info, start_timecode=clock.label(later), timecode_in_video=is_hidden)


def _first_key_packet(path: Path) -> bytes:
    container, video = open_video(path)
    with container, suppress(av.FFmpegError):
        return next((bytes(each) for each in demux(container, video) if each.is_keyframe), b"")
    return b""


def _dv_label(packet: bytes) -> str | None:
    """FFmpeg reads DV's timecode only from a bare stream, which one of its pictures is."""
    with suppress(av.FFmpegError), av.open(io.BytesIO(packet), "r", "dv") as stream:
        return stream.metadata.get("timecode")
    return None


def _gop_label(packet: bytes) -> tuple[str, int] | None:
    """An MPEG-2 GOP's label and its key frame's place in it. The decoder may give the next's."""
    if not (match := _GOP_THEN_PICTURE.search(packet)):
        return None
    bits = f"{int.from_bytes(match[1]):032b}"
    drop_frame, hours, minutes, seconds, frames = (
        int(bits[start:end], 2) for start, end in ((0, 1), (1, 6), (6, 12), (13, 19), (19, 25))
    )
    label = f"{hours:02}:{minutes:02}:{seconds:02}{';' if drop_frame else ':'}{frames:02}"
    return label, int.from_bytes(match[2]) >> 6


def _is_quicktime(container: Container) -> bool:
    return "mov" in container.format.name.split(",")


def _is_mxf(container: Container) -> bool:
    return container.format.name == "mxf"


def _is_in_rtmd(container: Container) -> bool:
    tracks = [each.metadata for each in container.streams.data if "timecode" in each.metadata]
    return bool(tracks) and all(tags.get("handler_name") == _SONY_HANDLER for tags in tracks)
