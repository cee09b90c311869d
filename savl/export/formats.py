"""The table of formats."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from savl.errors import SavlError

if TYPE_CHECKING:
    from savl.export.log import Log

type Files = dict[str, bytes]
"""Contents by file name, without the extension. There is at least one."""


class Format(NamedTuple):
    name: str
    module: str
    """In this package, with a `render(log)`. It is imported only when it is needed."""
    extension: str
    media_type: str
    title: str
    summary: str
    group: str
    """What it is for."""
    binary: bool = False
    """Whether it would be garbage on a terminal."""
    several: str = ""
    """When it takes more than one file, if it ever does. Its `render` then returns `Files`."""

    def render(self, log: Log) -> Files:
        render: Callable[[Log], bytes | Files] = import_module(f"savl.export.{self.module}").render
        rendered = render(log)
        return rendered if isinstance(rendered, dict) else {log.stem: rendered}


_EDITING, _READING, _PLAYING, _DATA = "Editing", "Reading", "Subtitles", "Data"
_TEXT, _JSON, _XML = "text/plain", "application/json", "application/xml"
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_EACH_CLIP = "a file for each clip"

# fmt: off
_TABLE = (
    Format("csv", "csv_log", ".csv", "text/csv", "CSV",
           "A row for each entry.", _READING),
    Format("xlsx", "xlsx_log", ".xlsx", _XLSX, "Excel workbook",
           "The CSV’s columns, with their types. The safest to correct and read back.", _READING,
           binary=True),
    Format("html", "report", ".html", "text/html", "Printable report",
           "One page with thumbnails, timelines and screen time for each category.", _READING),
    Format("fcpxml", "fcpxml", ".fcpxml", _XML, "Final Cut Pro (FCPXML)",
           "Every clip, with a keyword range for each entry.", _EDITING),
    Format("premiere", "premiere", ".xml", _XML, "Premiere Pro (XML)",
           "Every clip in a sequence, with a marker for each entry.", _EDITING),
    Format("otio", "otio", ".otio", _JSON, "DaVinci Resolve and others (OpenTimelineIO)",
           "Every clip on a timeline, with a marker for each entry.", _EDITING),
    Format("resolve", "resolve", ".edl", _TEXT, "DaVinci Resolve (marker EDL)",
           "Timeline markers for one source.", _EDITING),
    Format("avid", "avid", ".txt", _TEXT, "Media Composer (markers)",
           "Markers to import onto a clip.", _EDITING,
           several=_EACH_CLIP),
    Format("ale", "ale", ".ale", _TEXT, "Media Composer (ALE)",
           "A subclip for each entry, with its tape, file and keywords.", _EDITING,
           several="a file for each frame rate"),
    Format("edl", "edl", ".edl", _TEXT, "Selects reel (CMX 3600 EDL)",
           "The entries, cut end to end.", _EDITING,
           several="a file for each frame rate and each 999 entries"),
    Format("vtt", "vtt", ".vtt", "text/vtt", "WebVTT",
           "The log as subtitles for a web player.", _PLAYING,
           several=_EACH_CLIP),
    Format("srt", "srt", ".srt", "application/x-subrip", "SubRip (SRT)",
           "The log as subtitles for a desktop player.", _PLAYING,
           several=_EACH_CLIP),
    Format("json", "json_log", ".json", _JSON, "JSON",
           "The CSV’s columns, for scripts.", _DATA),
    Format("label-studio", "label_studio", ".tasks.json", _JSON, "Label Studio",
           "A task for each clip, with annotations and predictions.", _DATA),
)
# fmt: on
FORMATS = {each.name: each for each in _TABLE}


def choose_format(name: str | None, destination: Path | None = None) -> Format:
    """The format with this name, or the only one with the destination's extension, or else CSV."""
    if name is not None:
        if name.lower() not in FORMATS:
            raise SavlError(f"There is no format {name!r}: choose one of {', '.join(FORMATS)}.")
        return FORMATS[name.lower()]
    if destination is None:
        return FORMATS["csv"]
    file = destination.name.lower()
    fitting = [each for each in _TABLE if file.endswith(each.extension)]
    longest = max((len(each.extension) for each in fitting), default=0)
    fitting = [each for each in fitting if len(each.extension) == longest]
    if len(fitting) == 1:
        return fitting[0]
    choices = ", ".join(each.name for each in fitting or _TABLE)
    raise SavlError(f"Say which format to write with --format: one of {choices}.")
