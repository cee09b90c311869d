"""Avid Log Exchange: a row for each entry, which becomes a subclip of its tape."""

from collections.abc import Iterator

from savl.export.avid import warn_of_utf8
from savl.export.batches import encoded
from savl.export.formats import Files
from savl.export.log import Log
from savl.export.reels import Reel, grouped, rate_name, reels, tape_names
from savl.export.text import one_line, title
from savl.media.source import MediaInfo

_COLUMNS = (
    *("Name", "Tracks", "Start", "End", "Tape", "Source File", "Source Path", "Keywords"),
    *("Comments", "Rating", "Logger", "Origin", "Status", "Confidence"),
)
_LONGEST_NAME = 32
_LONGEST_TAPE = 31
_VIDEO_FORMATS = {1080: "1080", 720: "720", 576: "PAL", 486: "NTSC", 480: "NTSC"}
_WIDEST_NAMED_FORMAT = 1920


def render(log: Log) -> Files:
    every = reels(log)
    tape_of = tape_names(every, lambda reel: reel.info.reel_name or reel.name, _LONGEST_TAPE)
    marked = [reel for reel in every if reel.markers] or every[:1]
    groups, files = grouped(marked, lambda reel: rate_name(reel.rate)), {}
    for rate, alike in groups.items():
        rows = (_rows(reel, tape_of[reel.name]) for reel in alike)
        name = log.stem if len(groups) == 1 else f"{log.stem} {rate} fps"
        files[name] = encoded([_heading(_video_format(alike[0].info), rate)], *rows)
    warn_of_utf8(log, files.values())
    return files or {log.stem: _heading("1080", "25").encode()}


def _heading(video_format: str, rate: str) -> str:
    columns = "\t".join(_COLUMNS)
    return (
        f"Heading\nFIELD_DELIM\tTABS\nVIDEO_FORMAT\t{video_format}\nAUDIO_FORMAT\t48khz\n"
        f"FPS\t{rate}\n\nColumn\n{columns}\n\nData\n"
    )


def _video_format(info: MediaInfo) -> str:
    named = info.height < info.width <= _WIDEST_NAMED_FORMAT
    return _VIDEO_FORMATS.get(info.height, "CUSTOM") if named else "CUSTOM"


def _rows(reel: Reel, tape: str) -> Iterator[str]:
    label = reel.clock.label
    tracks = "V" + "".join(f"A{n + 1}" for n in range(reel.info.sound_channels))
    place = reel.offline_path
    origin = "\t".join(map(one_line, (tape, place.name, str(place.parent))))
    for start, end, entry in reel.markers:
        yield (
            f"{one_line(title(entry)[:_LONGEST_NAME])}\t{tracks}\t{label(start)}\t{label(end)}\t"
            f"{origin}\t{one_line(', '.join(entry.keywords))}\t{one_line(entry.note)}\t"
            f"{entry.rating or ''}\t{one_line(entry.operator)}\t{entry.made_by}\t{entry.status}\t"
            f"{entry.confidence:.2f}\n"
        )
