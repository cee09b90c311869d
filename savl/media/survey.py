"""Finding out what a file holds, from its headers and, where they fail, from its packets."""

from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import chain, islice, pairwise
from pathlib import Path

import av
from av import VideoFrame
from av.video.stream import VideoStream

from savl.errors import SavlError
from savl.media.damage import SHORTEST_LOSS
from savl.media.decoder import Decoder, Packet
from savl.media.geometry import Geometry
from savl.media.limits import SIZE_LIMIT, check_duration, check_rate, check_size
from savl.media.metadata import with_metadata
from savl.media.rates import exact, nominal_rate
from savl.media.source import Anamorphic, MediaInfo
from savl.media.timecode import Clock
from savl.media.timeline import Stamps, Timeline

_PICTURES_SURVEYED = 5  # Enough to meet a run of B-frames.
_PACKETS_SURVEYED = 60
_SURVEYS_KEPT = 64
_SEVERAL_GOPS = Fraction(5)
_BEYOND_ANY_END = Fraction(1000 * 60 * 60)
# These store no presentation times, and FFmpeg's guesses at them ignore B-frames.
_FORMATS_IN_DECODING_ORDER = {"avi", "asf"}


@dataclass(frozen=True)
class Survey:
    """All that must be known about a file before its frames can be timed and shown."""

    info: MediaInfo
    geometry: Geometry
    timeline: Timeline
    lost: frozenset[tuple[Fraction, Fraction]]
    """The damage that was met on the way."""


def survey(path: Path) -> Survey:
    """Read a little of a file, raising `SavlError` if it has no moving picture.

    A file is opened many times in a run, so this is remembered until it changes.
    """
    status = path.stat()
    return _remembered(path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(maxsize=_SURVEYS_KEPT)
def _remembered(path: Path, *_version: int) -> Survey:
    with closing(Decoder(path, threads=1)) as decoder:
        return _survey(decoder, path)


def _survey(decoder: Decoder, path: Path) -> Survey:
    packets = decoder.packets_from_start()
    opening = list(islice(packets, _PACKETS_SURVEYED))
    pictures = list(islice(decoder.decode(chain(opening, packets)), _PICTURES_SURVEYED))
    if not pictures:
        # FFmpeg forgets a size that is past the limit.
        hint = "" if decoder.stream.width else f" The limit is {SIZE_LIMIT}."
        raise SavlError(f"{path} has no picture that can be decoded.{hint}")
    if len(pictures) == 1 and _is_image_format(decoder.container.format.name):
        raise SavlError(f"{path} is a still picture, not a video.")

    first, stream, tick = pictures[0], decoder.stream, decoder.tick
    stamps = _believable_stamps(decoder.container.format, pictures)
    if decoder.container.format.name == "mxf" and _seeking_mislabels(decoder, opening):
        stamps = Stamps.NONE
    times = [packet.pts * tick for packet in opening if packet.pts is not None]
    declared, average = exact(stream.guessed_rate), exact(stream.average_rate)
    rate = nominal_rate(declared, average, times, first.interlaced_frame)
    pixel_aspect = exact(stream.sample_aspect_ratio) or Fraction(1)
    geometry = Geometry.of(first, pixel_aspect)
    is_stretched = pixel_aspect != 1 and not geometry.transposed
    check_size(path, geometry.width, geometry.height)
    check_rate(path, rate)
    timeline = Timeline(stamps, stamps.of(first) or 0, tick, 1 / rate)
    timeline = _counting_lost_opening(decoder, timeline)
    sound = [each for each in decoder.container.streams.audio if each.codec_context]
    info = MediaInfo(
        width=geometry.width,
        height=geometry.height,
        rate=rate,
        start_timecode=None,
        codec=stream.codec_context.codec.canonical_name,
        duration=_duration(decoder, timeline, opening[0]),
        sound_channels=sum(s.codec_context.channels for s in sound),
        sound_tracks=tuple(s.codec_context.channels for s in sound),
        anamorphic=Anamorphic(first.width, pixel_aspect) if is_stretched else None,
    )
    check_duration(path, info.duration)
    info = with_metadata(info, path, decoder.stream, first)
    return Survey(info, geometry, timeline, frozenset(decoder.damage.lost))


def has_no_timestamps(container: av.ContainerFormat) -> bool:
    """Whether a format holds bare pictures, whose times FFmpeg can only make up."""
    bare = av.format.Flags.no_timestamps in av.format.Flags(container.flags)
    return bare or _is_image_format(container.name)


def _is_image_format(name: str) -> bool:
    return name == "image2" or name.endswith("_pipe")


def _believable_stamps(container: av.ContainerFormat, pictures: list[VideoFrame]) -> Stamps:
    if has_no_timestamps(container):
        return Stamps.NONE
    presentation = [picture.pts for picture in pictures if picture.pts is not None]
    in_order = all(earlier <= later for earlier, later in pairwise(presentation))
    stored = container.name not in _FORMATS_IN_DECODING_ORDER
    if stored and in_order and pictures[0].pts is not None:
        return Stamps.PRESENTATION
    return Stamps.NONE if pictures[0].dts is None else Stamps.DECODING


def _counting_lost_opening(decoder: Decoder, timeline: Timeline) -> Timeline:
    """MOV and MP4 say when they start, so losing their first pictures need not move the rest."""
    start = decoder.stream.start_time
    says_start = "mov" in decoder.container.format.name and timeline.stamps is Stamps.PRESENTATION
    if start is None or start >= timeline.origin or not (says_start and decoder.damage.faults):
        return timeline
    decoder.damage.lost.add((Fraction(0), -timeline.time(start)))
    return replace(timeline, origin=start)


def _seeking_mislabels(decoder: Decoder, opening: list[Packet]) -> bool:
    """Whether packets change timestamp after a seek, as in an MXF file that has lost its index."""
    known = {packet.dts: packet.pos for packet in opening}
    found = next(decoder.packets_near(opening[len(opening) // 2].dts or 0), None)
    return found is None or known.get(found.dts, found.pos) != found.pos


def _duration(decoder: Decoder, timeline: Timeline, first: Packet) -> Fraction:
    """As it should be, so that what a truncated file lacks can be reported."""
    found, promised = _length(decoder, timeline, first), _promised(decoder.stream, timeline)
    return promised if promised - found > SHORTEST_LOSS else found


def _length(decoder: Decoder, timeline: Timeline, first: Packet) -> Fraction:
    """The video's own length. The container's will not do, as it counts the sound too."""
    if timeline.stamps is Stamps.NONE:
        return sum(1 for _ in decoder.packets_from_start()) * timeline.period
    stream, near_end = decoder.stream, _BEYOND_ANY_END
    if timeline.stamps is Stamps.PRESENTATION and stream.duration:
        stated = timeline.time((stream.start_time or 0) + stream.duration)
        if not decoder.is_program_stream:
            return stated
        near_end = stated - _SEVERAL_GOPS
    if timeline.stamps is Stamps.DECODING:
        # Pictures leave the decoder a fixed few packets late, which the origin includes.
        timeline = replace(timeline, origin=first.dts or 0)
    last_packets = decoder.packets_near(timeline.stamp(near_end))
    return _end(last_packets, timeline) or _end(decoder.packets_from_start(), timeline)


def _promised(stream: VideoStream, timeline: Timeline) -> Fraction:
    """The length in the header, for the formats whose packets are measured instead."""
    match stream.container.format.name:
        case "avi":
            return stream.frames * timeline.tick
        case "mxf":
            return (stream.duration or 0) * timeline.tick
        case "matroska,webm":
            with suppress(SavlError):
                end = Clock(1 / timeline.period).parse(stream.metadata.get("DURATION", ""))
                return end - timeline.origin * timeline.tick
    return Fraction(0)


def _end(packets: Iterable[Packet], timeline: Timeline) -> Fraction:
    end = Fraction(0)
    for packet in packets:
        stamp = timeline.stamps.of(packet)
        if stamp is not None:
            length = (packet.duration or 0) * timeline.tick or timeline.period
            end = max(end, timeline.time(stamp) + length)
    return end
