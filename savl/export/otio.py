"""OpenTimelineIO: every clip end to end on one timeline, with its markers.

The schemas are those of release 0.15, which later readers upgrade and editors' older ones need.
Paths, the start and the metadata under `Resolve_OTIO` are as DaVinci Resolve writes them.
"""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import to_json

from savl.errors import legible
from savl.export.log import Log, LogEntry
from savl.export.reels import Reel, colours, reels, warn_of_own_timecodes
from savl.export.text import captions_until, details, one_line, title
from savl.media.timecode import Clock

type _Object = dict[str, Any]

_PALETTE = ("ORANGE", "CYAN", "GREEN", "PINK", "YELLOW", "PURPLE", "BLUE", "RED", "MAGENTA")
_MEDIA_KEY = "DEFAULT_MEDIA"
_RESOLVE = "Resolve_OTIO"
_AUDIO_TYPES = {1: "Mono", 2: "Stereo"}
_ANY_RATE = Fraction(25)


class _Lane(NamedTuple):
    """What one of the timeline's sound tracks plays of each file. Both count from 0."""

    track: int
    channels: tuple[int, ...]


def render(log: Log) -> bytes:
    all_reels, colour = reels(log), colours(log, _PALETTE, "WHITE")
    warn_of_own_timecodes(log, all_reels)
    numbered = list(enumerate(all_reels, 1))
    pictures = [_clip(number, reel, markers=_markers(reel, colour)) for number, reel in numbered]
    tracks = [_item("Track.1", "Video 1", kind="Video", children=pictures)]
    lanes = sorted({lane for reel in all_reels for lane in _sound_lanes(reel)})
    for position, lane in enumerate(lanes, 1):
        sounds = [_sound(number, reel, lane) for number, reel in numbered]
        layout = {_RESOLVE: {"Audio Type": _AUDIO_TYPES[len(lane.channels)]}}
        tracks.append(
            _item("Track.1", f"Audio {position}", kind="Audio", children=sounds, metadata=layout)
        )
    timeline = _named(
        "Timeline.1",
        log.title,
        metadata={_RESOLVE: {"Resolve OTIO Meta Version": "1.0"}},
        global_start_time=_first_hour(all_reels[0].own_clock if all_reels else Clock(_ANY_RATE)),
        tracks=_item("Stack.1", "tracks", children=tracks),
    )
    return to_json(timeline)


def _first_hour(clock: Clock) -> _Object:
    """Where Resolve begins a timeline. It takes the timeline's rate from this too."""
    hour = "01:00:00;00" if clock.drop_frame else "01:00:00:00"
    return _time(Clock(clock.rate, hour).start_frame, float(clock.rate))


def _clip(number: int, reel: Reel, **fields: object) -> _Object:
    """Clips of one number are linked in Resolve."""
    span = _range(reel.own_clock.start_frame, reel.frames, float(reel.rate))
    media = _named("MissingReference.1", reel.path.name, available_range=span)
    if reel.linked:
        media |= {"OTIO_SCHEMA": "ExternalReference.1", "target_url": _location(reel.path)}
    metadata: _Object = {_RESOLVE: {"Link Group ID": number}}
    if name := reel.info.reel_name:
        # OpenTimelineIO has no field for it. This is where its adapters look.
        metadata |= {"cmx_3600": {"reel": name}, "ALE": {"Tape": name}}
    return _item(
        "Clip.2",
        reel.path.name,
        source_range=span,
        metadata=metadata,
        media_references={_MEDIA_KEY: media},
        active_media_reference_key=_MEDIA_KEY,
        **fields,
    )


def _location(path: Path) -> str:
    """A bare path, since Resolve does not decode a URL, unless its bytes are not text."""
    return str(path) if legible(str(path)) == str(path) else path.as_uri()


def _sound_lanes(reel: Reel) -> Iterator[_Lane]:
    """One for a stereo track, and else one for each channel, so that none is mixed as surround."""
    for track, count in enumerate(reel.info.channels_by_track):
        channels = tuple(range(count))
        groups = [channels] if count in _AUDIO_TYPES else zip(channels)
        yield from (_Lane(track, group) for group in groups)


def _sound(number: int, reel: Reel, lane: _Lane) -> _Object:
    if lane not in _sound_lanes(reel):
        return _item("Gap.1", "", source_range=_range(0, reel.frames, float(reel.rate)))
    clip = _clip(number, reel)
    clip["metadata"][_RESOLVE]["Channels"] = [
        {"Source Channel ID": channel, "Source Track ID": lane.track} for channel in lane.channels
    ]
    return clip


def _markers(reel: Reel, colour: dict[str, str]) -> Iterator[_Object]:
    """Each is made only as it is written."""
    first, rate = reel.own_clock.start_frame, float(reel.rate)
    for start, _, ends, entries in reel.markers.by_first_frame():
        # Resolve keeps one marker on a frame, so each one's note tells of them all.
        together = captions_until(entries, map(reel.own_clock.label, ends)) if ends[1:] else ""
        for end, entry in zip(ends, entries, strict=True):
            comment = one_line(details(entry))
            for_resolve = {"Keywords": [], "Note": one_line(together) or comment}
            yield {
                "OTIO_SCHEMA": "Marker.2",
                "name": one_line(title(entry)),
                "marked_range": _range(first + start, end - start, rate),
                "color": colour[entry.category],
                "comment": comment,
                "metadata": {_RESOLVE: for_resolve, "savl": _facts(entry)},
            }


def _facts(entry: LogEntry) -> _Object:
    return {
        "id": entry.id,
        "keywords": [one_line(keyword) for keyword in entry.keywords],
        "origin": entry.made_by,
        "status": entry.status,
        "confidence": entry.confidence,
        "note": one_line(entry.note),
        "rating": entry.rating,
        "operator": one_line(entry.operator),
    }


def _range(start: int, duration: int, rate: float) -> _Object:
    return {
        "OTIO_SCHEMA": "TimeRange.1",
        "start_time": _time(start, rate),
        "duration": _time(duration, rate),
    }


def _time(frames: int, rate: float) -> _Object:
    return {"OTIO_SCHEMA": "RationalTime.1", "rate": rate, "value": float(frames)}


def _item(schema: str, name: str, **fields: object) -> _Object:
    return _named(schema, name, source_range=None, effects=[], markers=[], enabled=True) | fields


def _named(schema: str, name: str, **fields: object) -> _Object:
    return {"OTIO_SCHEMA": schema, "name": one_line(name), "metadata": {}, **fields}
