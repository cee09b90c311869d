"""Final Cut Pro 7's XML, which Premiere Pro imports: clips end to end, with their markers.

There is a sequence for each frame rate, so that a frame means the same to a clip and its sequence.
"""

from collections.abc import Iterator
from itertools import accumulate, count, islice
from typing import NamedTuple

from savl.export.batches import encoded
from savl.export.log import Log
from savl.export.reels import Reel, colours, grouped, rate_name, reels
from savl.export.text import XML_DECLARATION, details, title, xml
from savl.media.source import FieldOrder, MediaInfo
from savl.media.timecode import Clock

# Premiere's own marker colours, as alpha, blue, green and red.
_PALETTE = (0xFF246FE9, 0xFFD6F419, 0xFF378671, 0xFFB18BAF, 0xFF2BA1D0, 0xFFFC8D42, 0xFF362CD2)
_WHITE = 0xFFFFFFFF
_SQUARE_PIXELS = "<pixelaspectratio>square</pixelaspectratio>"
"""Said of sequences only: of an anamorphic file, it would override the truth."""
_FLOP = (
    "<filter><effect><name>Flop</name><effectid>Flop</effectid>"
    "<effectcategory>Perspective</effectcategory><effecttype>filter</effecttype>"
    "<mediatype>video</mediatype></effect></filter>"
)
_FULL_SIZE = 100
_PARAMETER_RANGES = {"Scale": (0, 10_000), "Rotation": (-8640, 8640)}
_HALF_TURN = 180


class _Item(NamedTuple):
    """A reel in its place in a sequence."""

    id: str
    reel: Reel
    start: int


def render(log: Log) -> bytes:
    sequences, colour = grouped(reels(log), lambda r: r.rate), colours(log, _PALETTE, _WHITE)
    parts = []
    for number, (rate, clips) in enumerate(sequences.items(), 1):
        name = log.title if len(sequences) == 1 else f"{log.title} {rate_name(rate)} fps"
        parts.append(_sequence(number, name, clips, colour))
    return encoded(
        [f'{XML_DECLARATION}<!DOCTYPE xmeml>\n<xmeml version="4">'],
        [f"<project><name>{xml(log.title)}</name>\n<children>"],
        *parts,
        ["</children>\n</project>\n</xmeml>"],
        ending="\n",
    )


def _sequence(number: int, name: str, clips: list[Reel], colour: dict[str, int]) -> Iterator[str]:
    *starts, duration = accumulate((reel.frames for reel in clips), initial=0)
    items = [_Item(f"{number}-{n}", reel, starts[n]) for n, reel in enumerate(clips)]
    first = clips[0]
    yield f'<sequence id="sequence-{number}"><name>{xml(name)}</name>'
    yield f"<duration>{duration}</duration>{_rate(first)}"
    yield _timecode(first, first.clock if len(clips) == 1 else Clock(first.rate))
    frame = first.info
    fields = _dominance(None if frame.rotation else frame.field_order)
    picture = _picture(first, frame.width, frame.height, _SQUARE_PIXELS + fields)
    yield f"<media>\n<video><format>{picture}</format>\n<track>"
    for item in items:
        # Premiere passes over a filter that is out of its place, after the file.
        yield f"{_opening(item, 0)}\n{_file(item)}{_filters(item.reel.info, frame)}{_links(item)}"
        for start, end, entry in item.reel.markers:
            yield (
                f"  <marker><comment>{xml(details(entry))}</comment>"
                f"<name>{xml(title(entry))}</name>"
                f"<in>{start}</in><out>{end if end - start > 1 else -1}</out>"
                f"<pproColor>{colour[entry.category]}</pproColor></marker>"
            )
        yield "</clipitem>"
    yield "</track>\n</video>\n<audio>"
    for channel in range(1, max(reel.info.sound_channels for reel in clips) + 1):
        yield "<track>"
        yield from (_sound(i, channel) for i in items if i.reel.info.sound_channels >= channel)
        yield "</track>"
    yield "</audio>\n</media>\n</sequence>"


def _opening(item: _Item, channel: int) -> str:
    """What a clip's picture, which is channel 0, shares with its sound."""
    reel = item.reel
    return (
        f'<clipitem id="clipitem-{item.id}-{channel}">'
        f"<masterclipid>masterclip-{item.id}</masterclipid><name>{xml(reel.path.name)}</name>"
        f"<enabled>TRUE</enabled><duration>{reel.frames}</duration>{_rate(reel)}"
        f"<start>{item.start}</start><end>{item.start + reel.frames}</end>"
        f"<in>0</in><out>{reel.frames}</out>"
    )


def _links(item: _Item) -> str:
    channels = item.reel.info.sound_channels
    return "".join(
        f"<link><linkclipref>clipitem-{item.id}-{each}</linkclipref></link>"
        for each in range(channels and channels + 1)
    )


def _sound(item: _Item, channel: int) -> str:
    return (
        f'{_opening(item, channel)}<file id="file-{item.id}"/><sourcetrack>'
        f"<mediatype>audio</mediatype><trackindex>{channel}</trackindex></sourcetrack>"
        f"{_links(item)}</clipitem>"
    )


def _file(item: _Item) -> str:
    reel, info = item.reel, item.reel.info
    url = reel.path.as_uri().replace("file:///", "file://localhost/", 1)
    is_on_its_side = info.rotation % _HALF_TURN
    stored = (info.height, info.width) if is_on_its_side else (info.stored_width, info.height)
    picture = _picture(reel, *stored, _dominance(info.field_order) if info.field_order else "")
    tape = f"<reel><name>{xml(info.reel_name)}</name></reel>" if info.reel_name else ""
    return (
        f'  <file id="file-{item.id}"><name>{xml(reel.path.name)}</name>'
        f"{f'<pathurl>{url}</pathurl>' if reel.linked else ''}"
        f"{_rate(reel)}<duration>{reel.frames}</duration>{_timecode(reel, reel.clock, tape)}"
        f"<media><video>{picture}</video>{''.join(_sound_tracks(info))}</media></file>"
    )


def _sound_tracks(info: MediaInfo) -> Iterator[str]:
    """Their channels are numbered on from one to the next, as a clip's sound refers to them."""
    numbers = count(1)
    for channels in info.channels_by_track:
        listed = "".join(
            f"<audiochannel><sourcechannel>{number}</sourcechannel></audiochannel>"
            for number in islice(numbers, channels)
        )
        yield f"<audio><channelcount>{channels}</channelcount>{listed}</audio>"


def _filters(clip: MediaInfo, frame: MediaInfo) -> str:
    """What sets a clip upright and fits it in the frame, neither of which Premiere does itself."""
    scale = _FULL_SIZE * min(frame.width / clip.width, frame.height / clip.height)
    degrees = clip.rotation - 360 if clip.rotation > _HALF_TURN else clip.rotation
    flop = _FLOP if clip.flipped else ""
    if scale == _FULL_SIZE and not degrees:
        return flop
    return (
        f"{flop}<filter><effect><name>Basic Motion</name><effectid>basic</effectid>"
        "<effectcategory>motion</effectcategory><effecttype>motion</effecttype>"
        f"<mediatype>video</mediatype>{_parameter('Scale', scale)}"
        f"{_parameter('Rotation', degrees)}</effect></filter>"
    )


def _parameter(name: str, value: float) -> str:
    least, most = _PARAMETER_RANGES[name]
    return (
        f"<parameter><parameterid>{name.lower()}</parameterid><name>{name}</name>"
        f"<valuemin>{least}</valuemin><valuemax>{most}</valuemax><value>{value:g}</value>"
        "</parameter>"
    )


def _picture(reel: Reel, width: int, height: int, more: str) -> str:
    return (
        f"<samplecharacteristics>{_rate(reel)}<width>{width}</width><height>{height}</height>"
        f"{more}</samplecharacteristics>"
    )


def _dominance(order: FieldOrder | None) -> str:
    return f"<fielddominance>{order or 'none'}</fielddominance>"


def _timecode(reel: Reel, clock: Clock, more: str = "") -> str:
    return (
        f"<timecode>{_rate(reel)}<string>{clock.label(0)}</string>"
        f"<frame>{clock.start_frame}</frame>"
        f"<displayformat>{'DF' if clock.drop_frame else 'NDF'}</displayformat>{more}</timecode>"
    )


def _rate(reel: Reel) -> str:
    base = reel.clock.base
    return f"<rate><timebase>{base}</timebase><ntsc>{str(reel.rate != base).upper()}</ntsc></rate>"
