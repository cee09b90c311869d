"""Final Cut Pro's FCPXML 1.10: an event of clips, with a keyword range for each entry."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import starmap

from savl.export.batches import encoded
from savl.export.log import Log
from savl.export.reels import Reel, reels, warn_of_own_timecodes
from savl.export.text import XML_DECLARATION, caption, details, xml
from savl.media.timecode import Clock
from savl.project.categories import MAX_CATEGORIES
from savl.project.entries import Origin

_STARS_OF_A_FAVOURITE = 4
_REEL_KEY = "com.apple.proapps.studio.reel"


def render(log: Log) -> bytes:
    clips = reels(log)
    warn_of_own_timecodes(log, clips)
    if split := [repr(name) for name in log.categories if "," in name]:
        log.warnings.append(
            f"Final Cut splits a keyword at a comma, so {' and '.join(split)} took a semicolon."
        )
    numbered = list(enumerate(map(_as_final_cut_reads, clips), 1))
    return encoded(
        [f'{XML_DECLARATION}<!DOCTYPE fcpxml>\n<fcpxml version="1.10">\n  <resources>'],
        *starmap(_resources, numbered),
        [f'  </resources>\n  <event name="{xml(log.title)}">'],
        *starmap(_clip, numbered),
        ["  </event>\n</fcpxml>"],
        ending="\n",
    )


def _as_final_cut_reads(reel: Reel) -> Reel:
    """It does not see a timecode in Sony's own track, or in the coded pictures."""
    is_unseen = reel.info.timecode_in_rtmd or reel.info.timecode_in_video
    return replace(reel, own_clock=Clock(reel.rate)) if is_unseen else reel


def _first_frame(reel: Reel) -> int:
    """It takes a timecode track for a time, whatever the track's labels say."""
    seconds = reel.info.timecode_seconds
    return reel.own_clock.start_frame if seconds is None else reel.own_clock.frame(seconds)


def _resources(number: int, reel: Reel) -> Iterator[str]:
    info, tracks = reel.info, reel.info.channels_by_track
    sound = f' audioSources="{len(tracks)}" audioChannels="{sum(tracks)}"'
    sound = f' hasAudio="1"{sound}' if tracks else ""
    pixel = info.anamorphic.pixel_aspect if info.anamorphic else None
    stretch = f' paspH="{pixel.numerator}" paspV="{pixel.denominator}"' if pixel else ""
    fields = f' fieldOrder="{info.field_order} first"' if info.field_order else ""
    yield (
        f'    <format id="f{number}" frameDuration="{reel.rate.denominator}/{reel.rate.numerator}s"'
        f'{fields} width="{info.stored_width}" height="{info.height}"{stretch}/>'
    )
    yield f'    <asset id="a{number}" {_extent(number, reel)} hasVideo="1"{sound}>'
    yield f'      <media-rep kind="original-media" src="{reel.offline_path.as_uri()}"/>'
    yield from _metadata(reel)
    yield "    </asset>"


def _metadata(reel: Reel) -> Iterator[str]:
    if name := reel.info.reel_name:
        yield f'      <metadata><md key="{_REEL_KEY}" value="{xml(name)}"/></metadata>'


def _extent(number: int, reel: Reel) -> str:
    ticks, scale = reel.rate.denominator, reel.rate.numerator
    return (
        f'name="{xml(reel.name)}" format="f{number}" '
        f'start="{_first_frame(reel) * ticks}/{scale}s" '
        f'duration="{reel.frames * ticks}/{scale}s"'
    )


def _clip(number: int, reel: Reel) -> Iterator[str]:
    first, counting = _first_frame(reel), "DF" if reel.own_clock.drop_frame else "NDF"
    ticks, scale = reel.rate.denominator, f"/{reel.rate.numerator}s"
    yield f'    <asset-clip ref="a{number}" {_extent(number, reel)} tcFormat="{counting}">'
    for start, end, entry in reel.markers:
        span = f'start="{(first + start) * ticks}{scale}" duration="{(end - start) * ticks}{scale}"'
        if not entry.category or entry.origin is Origin.GAP:
            yield f'      <marker {span} value="{xml(caption(entry))}"/>'
            continue
        note = (said := details(entry)) and f' note="{xml(said)}"'
        yield f'      <keyword {span} value="{_keywords(entry.keywords)}"{note}/>'
        if entry.rating >= _STARS_OF_A_FAVOURITE:
            yield f'      <rating name="{xml(entry.category)}" {span} value="favorite"/>'
    yield from _metadata(reel)
    yield "    </asset-clip>"


@lru_cache(MAX_CATEGORIES)
def _keywords(names: tuple[str, ...]) -> str:
    return xml(", ".join(name.replace(",", ";") for name in names))
