"""Label Studio's tasks: the operator's entries are annotations, and the rest are predictions."""

import os
from collections.abc import Iterable, Iterator
from itertools import starmap
from json.encoder import encode_basestring as quoted
from pathlib import Path
from urllib.parse import quote

from savl.export.batches import encoded
from savl.export.log import Log, LogEntry
from savl.export.naming import shared_folder
from savl.export.reels import Marker, Reel, reels
from savl.export.text import details, one_line, title
from savl.media.timecode import Clock

_LOCAL_FILES = "/data/local-files/?d="


def render(log: Log) -> bytes:
    clips = reels(log)
    root = shared_folder(reel.path.parent for reel in clips).parent
    log.warnings.append(f"Give Label Studio {root} as its LABEL_STUDIO_LOCAL_FILES_DOCUMENT_ROOT.")
    tasks = (_task(reel, root, "," if number else "") for number, reel in enumerate(clips))
    return encoded(["["], *tasks, ["\n]\n"])


def _task(reel: Reel, root: Path, comma: str) -> Iterator[str]:
    below = "/".join(reel.offline_path.parts[len(root.parts) :])
    video = _LOCAL_FILES + quote(os.fsencode(below))
    yield f'{comma}\n{{"data":{{"video":{quoted(video)},"name":{quoted(reel.name)},'
    yield f'"frame_rate":{float(reel.info.rate)}}},"annotations":['
    yield from _result("", _as_played(reel, "operator"))
    yield '],"predictions":['
    yield from _result('"model_version":"SAVL",', _as_played(reel, "auto"))
    yield "]}"


def _as_played(reel: Reel, made_by: str) -> Iterator[Marker]:
    """Its frames are a browser's time multiplied by the file's own rate."""
    markers = (each for each in reel.markers if each[2].made_by == made_by)
    delay, frame = reel.info.picture_delay, Clock(reel.info.rate).frame
    if not delay and reel.rate == reel.info.rate:
        yield from markers
        return
    for start, end, entry in markers:
        first, beyond = (frame(delay + edge / reel.rate) for edge in (start, end))
        yield first, max(beyond, first + 1), entry


def _result(fields: str, markers: Iterable[Marker]) -> Iterator[str]:
    """Nothing if there are no markers: an empty annotation would count the task as done."""
    regions = starmap(_region, markers)
    if first := next(regions, None):
        yield f'{{{fields}"result":[\n{first}'
        yield from map(",\n".__add__, regions)
        yield "]}"


def _region(start: int, end: int, entry: LogEntry) -> str:
    """Its frames count from 1, and its end is its last frame."""
    said = details(entry)
    return (
        '{"type":"timelinelabels","from_name":"labels","to_name":"video",'
        f'"value":{{"ranges":[{{"start":{start + 1},"end":{end}}}],'
        f'"timelinelabels":[{quoted(one_line(title(entry)))}]}},"score":{entry.confidence},'
        f'"meta":{{"text":[{said and quoted(one_line(said))}]}}}}'
    )
