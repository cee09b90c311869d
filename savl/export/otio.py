"""OpenTimelineIO: every clip end to end on one timeline, with its markers.

The schemas are those of release 0.15, which later readers upgrade and editors' older ones need.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from pydantic_core import to_json

from savl.export.log import Log, LogEntry
from savl.export.reels import Reel, colours, reels, warn_of_own_timecodes
from savl.export.text import details, one_line, title

type _Object = dict[str, Any]

_PALETTE = ("ORANGE", "CYAN", "GREEN", "PINK", "YELLOW", "PURPLE", "BLUE", "RED", "MAGENTA")
_MEDIA_KEY = "DEFAULT_MEDIA"


def render(log: Log) -> bytes:
    all_reels, colour = reels(log), colours(log, _PALETTE, "WHITE")
    warn_of_own_timecodes(log, all_reels)
    tracks = [_track("Video", [_clip(reel, _markers(reel, colour)) for reel in all_reels])]
    if any(reel.info.sound_channels for reel in all_reels):
        sounds = [_clip(r, []) if r.info.sound_channels else _silence(r) for r in all_reels]
        tracks.append(_track("Audio", sounds))
    stack = _item("Stack.1", "tracks", children=tracks)
    timeline = _named("Timeline.1", log.title, global_start_time=None, tracks=stack)
    return to_json(timeline)


def _track(kind: str, children: list[_Object]) -> _Object:
    return _item("Track.1", f"{kind} 1", kind=kind, children=children)


def _clip(reel: Reel, markers: Iterable[_Object]) -> _Object:
    span = _range(reel.own_clock.start_frame, reel.frames, float(reel.info.rate))
    media = _named("MissingReference.1", reel.path.name, available_range=span)
    if reel.linked:
        media |= {"OTIO_SCHEMA": "ExternalReference.1", "target_url": reel.path.as_uri()}
    return _item(
        "Clip.2",
        reel.path.name,
        source_range=span,
        markers=markers,
        media_references={_MEDIA_KEY: media},
        active_media_reference_key=_MEDIA_KEY,
    )


def _silence(reel: Reel) -> _Object:
    return _item("Gap.1", "", source_range=_range(0, reel.frames, float(reel.info.rate)))


def _markers(reel: Reel, colour: dict[str, str]) -> Iterator[_Object]:
    """Each is made only as it is written."""
    first, rate = reel.own_clock.start_frame, float(reel.info.rate)
    return (
        {
            "OTIO_SCHEMA": "Marker.2",
            "name": one_line(title(entry)),
            "marked_range": _range(first + start, end - start, rate),
            "color": colour[entry.category],
            "comment": one_line(details(entry)),
            "metadata": {"savl": _facts(entry)},
        }
        for start, end, entry in reel.markers
    )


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
        "start_time": {"OTIO_SCHEMA": "RationalTime.1", "rate": rate, "value": float(start)},
        "duration": {"OTIO_SCHEMA": "RationalTime.1", "rate": rate, "value": float(duration)},
    }


def _item(schema: str, name: str, **fields: object) -> _Object:
    return _named(schema, name, source_range=None, effects=[], markers=[], enabled=True) | fields


def _named(schema: str, name: str, **fields: object) -> _Object:
    return {"OTIO_SCHEMA": schema, "name": one_line(name), "metadata": {}, **fields}
