"""Finding out what a file holds, from its headers and, where they fail, from its packets."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import chain, islice, pairwise
from pathlib import Path

import av
from av import VideoFrame
from av.container import InputContainer

from savl.errors import SavlError
from savl.media.decoder import Decoder, Packet
from savl.media.joins import HEADERLESS_FORMATS, Join, byte_ranges, find_joins
from savl.media.length import duration
from savl.media.limits import SIZE_LIMIT, check_duration, check_rate, check_size
from savl.media.metadata import with_metadata, with_orientation
from savl.media.opening import ByteRange
from savl.media.rates import exact, nominal_rate
from savl.media.source import Anamorphic, MediaInfo
from savl.media.timeline import Stamps, Timeline

_PICTURES_SURVEYED = 5  # Enough to meet a run of B-frames.
_PACKETS_SURVEYED = 60
_SURVEYS_KEPT = 64
_SHORTEST_DELAY = Fraction(1, 1000)  # Less is the rounding of a container's start.
# These store no presentation times, and FFmpeg's guesses at them ignore B-frames.
_FORMATS_IN_DECODING_ORDER = {"avi", "asf"}


@dataclass(frozen=True)
class Part:
    """One recording in a file, and all that must be known before its frames can be timed and shown.

    Attributes:
        info: As if it were a file of its own.
        clock_start: The first picture's time by the file's own clock, which its sound keeps too.
        lost: The damage that was met on the way.
        start: Where it begins on the file's timeline.
        within: Its bytes, unless it is the whole file.
        sound_within: The bytes that hold its sound and no other part's.
    """

    info: MediaInfo
    timeline: Timeline
    clock_start: Fraction
    lost: frozenset[tuple[Fraction, Fraction]]
    start: Fraction = Fraction(0)
    within: ByteRange | None = None
    sound_within: ByteRange | None = None

    @property
    def end(self) -> Fraction:
        return self.start + self.info.duration


@dataclass(frozen=True)
class Survey:
    """A file's facts, and its parts. It has several only if recordings were joined to make it."""

    info: MediaInfo
    parts: tuple[Part, ...]


def survey(path: Path, *, keep_leaps: bool = False) -> Survey:
    """Read a little of a file, raising `SavlError` if it has no moving picture.

    A file is opened many times in a run, so this is remembered until it changes.

    Args:
        keep_leaps: Whether a leap forward in its timestamps is time that passed, and not a join.
    """
    status = path.stat()
    version = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return _remembered(path, keep_leaps, *version)


@lru_cache(maxsize=_SURVEYS_KEPT)
def _remembered(path: Path, keep_leaps: bool, *_version: int) -> Survey:
    with closing(Decoder(path, threads=1)) as decoder:
        format_name = decoder.container.format.name
        joins = [j for j in find_joins(path, format_name) if not (keep_leaps and j.leap > 0)]
        parts = tuple(_joined_parts(path, joins, format_name)) or (_part(decoder, path),)
    fullest = max((part.info for part in parts), key=lambda info: info.sound_channels)
    info = replace(
        parts[0].info,
        duration=parts[-1].end,
        sound_channels=fullest.sound_channels,
        sound_tracks=fullest.sound_tracks,
    )
    check_duration(path, info.duration)
    return Survey(info, parts)


def _joined_parts(path: Path, joins: list[Join], format_name: str) -> Iterator[Part]:
    """End to end, less any scrap that has no picture to decode."""
    start = Fraction(0)
    for within, sound_within in byte_ranges(joins, format_name) if joins else ():
        with suppress(SavlError), closing(Decoder(path, 1, within)) as decoder:
            part = _part(decoder, path)
            timeline = replace(part.timeline, end=part.info.duration)
            part = replace(part, timeline=timeline, within=within, sound_within=sound_within)
            yield replace(part, start=start)
            start += part.info.duration


def _part(decoder: Decoder, path: Path) -> Part:
    packets = decoder.packets_from_start()
    opening = list(islice(packets, _PACKETS_SURVEYED))
    decoded = decoder.decode(chain(opening, packets))
    if (first := next(decoded, None)) is None:
        # FFmpeg forgets a size that is past the limit.
        hint = "" if decoder.context.width else f" The limit is {SIZE_LIMIT}."
        raise SavlError(f"{path} has no picture that can be decoded.{hint}")
    geometry = decoder.framer().geometry_of(first)
    pictures = [first, *islice(decoded, _PICTURES_SURVEYED - 1)]
    if len(pictures) == 1 and _is_image_format(decoder.container.format.name):
        raise SavlError(f"{path} is a still picture, not a video.")

    stream, tick = decoder.stream, decoder.tick
    stamps = _believable_stamps(decoder.container.format, pictures)
    if decoder.container.format.name == "mxf" and _seeking_mislabels(decoder, opening):
        stamps = Stamps.NONE
    times = [packet.pts * tick for packet in opening if packet.pts is not None]
    declared, average = exact(stream.guessed_rate), exact(stream.average_rate)
    # HEVC's decoder gives each field as a picture, and a bare stream is timed by counting those.
    counts_fields = stamps is Stamps.NONE and stream.codec_context.name == "hevc"
    rate = nominal_rate(declared, average, times, first.interlaced_frame and not counts_fields)
    is_stretched = geometry.pixel_aspect != 1 and not geometry.transposed
    check_size(path, geometry.width, geometry.height)
    check_rate(path, rate)
    timeline = Timeline(stamps, stamps.of(first) or 0, tick, 1 / rate)
    timeline = _counting_lost_opening(decoder, timeline)
    stamped = stamps is Stamps.PRESENTATION
    clock_start = (timeline.origin if stamped else stream.start_time or 0) * tick
    sound = [each for each in decoder.container.streams.audio if each.codec_context]
    info = MediaInfo(
        width=geometry.width,
        height=geometry.height,
        rate=rate,
        start_timecode=None,
        codec=stream.codec_context.codec.canonical_name,
        duration=duration(decoder, timeline, opening[0]),
        sound_channels=sum(s.codec_context.channels for s in sound),
        sound_tracks=tuple(s.codec_context.channels for s in sound),
        picture_delay=_picture_delay(decoder.container, clock_start),
        anamorphic=Anamorphic(first.width, geometry.pixel_aspect) if is_stretched else None,
    )
    info = with_orientation(with_metadata(info, path, decoder.stream, first), geometry)
    return Part(info, timeline, clock_start, frozenset(decoder.damage.lost))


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


def _picture_delay(container: InputContainer, clock_start: Fraction) -> Fraction:
    """A player starts its clock with whichever stream starts first."""
    start = Fraction(container.start_time or 0, av.time_base)
    if container.format.name not in HEADERLESS_FORMATS:
        start = max(start, Fraction(0))  # An encoder's run-up is not played.
    delay = clock_start - start
    return delay if delay >= _SHORTEST_DELAY else Fraction(0)


def _seeking_mislabels(decoder: Decoder, opening: list[Packet]) -> bool:
    """Whether packets change timestamp after a seek, as in an MXF file that has lost its index."""
    known = {packet.dts: packet.pos for packet in opening}
    found = next(decoder.packets_near(opening[len(opening) // 2].dts or 0), None)
    return found is None or known.get(found.dts, found.pos) != found.pos
