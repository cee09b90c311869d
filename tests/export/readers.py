"""Reads each format back: with another's reader where there is one, and else by its rules."""

import html
import io
import json
import re
from fractions import Fraction
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree

import av
import opentimelineio as otio

from tests.export.logs import files

TIMECODE = r"[0-2]\d:[0-5]\d:[0-5]\d[:;]\d\d"
AVID_LINE = re.compile(
    rf"([^\t]+)\t({TIMECODE})\tV1\t(?:red|green|blue|cyan|magenta|yellow|black|white)"
    r"\t([^\t]*)\t([1-9]\d*)"
)
RESOLVE_EVENT = re.compile(rf"\d{{3}}  001 {{6}}V {{5}}C {{8}}({TIMECODE}) ({TIMECODE}) \1 \2")
RESOLVE_MARKER = re.compile(
    r"([^|]*) \|C:ResolveColor(?:Blue|Cyan|Green|Yellow|Red|Pink|Purple|Fuchsia|Rose|Lavender|Sky"
    r"|Mint|Lemon|Sand|Cocoa|Cream) \|M:([^|]+) \|D:([1-9]\d*)"
)
EDL_NOTE = re.compile(r"AUD  3(    4)?$|FINAL CUT PRO REEL: .+ REPLACED BY: \S+$")
# For each element that is written, what Apple's DTD allows: children, attributes, and which must.
FCPXML_RULES = {
    "fcpxml": ("resources (event )*", "version", "version"),
    "resources": ("((asset|format) )*", "", ""),
    "format": ("", "id name frameDuration fieldOrder width height paspH paspV", "id"),
    "asset": (
        "(media-rep )+(metadata )?",
        "id name start duration hasVideo format hasAudio audioSources audioChannels",
        "id",
    ),
    "media-rep": ("", "kind src", "src"),
    "metadata": ("(md )*", "", ""),
    "md": ("", "key value", "key"),
    "event": ("(asset-clip )*", "name", ""),
    "asset-clip": (
        "((marker|rating|keyword) )*(metadata )?",
        "ref name start duration format tcFormat",
        "ref",
    ),
    "keyword": ("", "start duration value note", "value"),
    "marker": ("", "start duration value note", "start value"),
    "rating": ("", "name start duration value note", "value"),
}


class Mark(NamedTuple):
    clip: str
    """As the format names it: a path where it has one."""
    start: int
    """In frames since midnight, or in the formats that `COUNT_FROM_ZERO`, the first picture."""
    length: int
    text: str


COUNT_FROM_ZERO = ("premiere", "vtt", "srt", "label-studio")


def read_back(format, log):
    """`rate` stands in for an editor's project, where the format does not state one."""
    rate = log.sources[0].clip.info.rate
    marks = [
        mark
        for name, content in files(format, log).items()
        for mark in READERS[format](content.decode(), PurePosixPath(name).stem, rate)
    ]
    if format == "label-studio":
        root = re.fullmatch("Give Label Studio (.*) as its .*", log.warnings[-1], re.DOTALL)[1]
        return [mark._replace(clip=str(PurePosixPath(root, mark.clip))) for mark in marks]
    return marks


def path_of(url):
    return unquote(re.sub("^file://(localhost)?", "", url))


def frame_of(timecode, rate):
    return otio.opentime.from_timecode(timecode, float(rate)).to_frames()


def frames_of(span):
    return round(span.start_time.value), round(span.duration.value)


def place(clip):
    return path_of(getattr(clip.media_reference, "target_url", ""))


def read_otio(text, *_):
    for clip in otio.adapters.read_from_string(text, "otio_json").find_clips():
        for marker in clip.markers:
            assert clip.available_range().contains(marker.marked_range.start_time)
            yield Mark(
                place(clip), *frames_of(marker.marked_range), f"{marker.name} {marker.comment}"
            )


def read_premiere(text, *_):
    for clip in otio.adapters.read_from_string(text, "fcp_xml").find_clips():
        for marker in clip.markers:
            assert marker.marked_range.start_time.rate == clip.source_range.start_time.rate
            start, length = frames_of(marker.marked_range)
            comment = marker.metadata["fcp_xml"]["comment"] or ""
            yield Mark(place(clip), start, max(length, 1), f"{marker.name} {comment}")


def read_fcpxml(text, *_):
    root = ElementTree.fromstring(text)
    for element in root.iter():
        children, allowed, required = FCPXML_RULES[element.tag]
        assert re.fullmatch(children, "".join(f"{child.tag} " for child in element))
        assert set(required.split()) <= set(element.attrib) <= set(allowed.split())
    resources = {each.get("id"): each for each in root.find("resources")}
    assert len(resources) == len(root.find("resources"))
    for clip in root.iter("asset-clip"):
        asset = resources[clip.get("ref")]
        frame = Fraction(resources[asset.get("format")].get("frameDuration").removesuffix("s"))
        first, frames = _whole_frames(asset, frame)
        assert _whole_frames(clip, frame) == (first, frames)
        for each in clip.iterfind("*[@start]"):
            start, length = _whole_frames(each, frame)
            assert first <= start < start + length <= first + frames
            if each.tag != "rating":
                words = f"{each.get('value')} {each.get('note', '')}"
                yield Mark(path_of(asset[0].get("src")), start, length, words)


def _whole_frames(element, frame):
    counts = [Fraction(element.get(key).removesuffix("s")) / frame for key in ("start", "duration")]
    assert all(count.denominator == 1 for count in counts)
    return tuple(map(int, counts))


def read_resolve(text, name, rate):
    title, mode, blank, *lines = text.splitlines()
    assert (title[:7], blank) == ("TITLE: ", "")
    taken = set()
    for event, marker, blank in zip(lines[::3], lines[1::3], lines[2::3], strict=True):
        start, end = RESOLVE_EVENT.fullmatch(event).groups()
        note, called, length = RESOLVE_MARKER.fullmatch(marker).groups()
        assert mode == ("FCM: DROP FRAME" if ";" in start else "FCM: NON-DROP FRAME")
        assert frame_of(end, rate) in (frame_of(start, rate) + 1, 0)
        assert start not in taken
        assert not blank
        assert not marker.strip()[0].isdigit()
        taken.add(start)
        yield Mark(name, frame_of(start, rate), int(length), f"{called} {note}")


def read_avid(text, name, rate):
    taken = set()
    for line in text.splitlines():
        user, timecode, comment, length = AVID_LINE.fullmatch(line).groups()
        start = frame_of(timecode, rate)
        frames = range(start, start + int(length))
        assert taken.isdisjoint(frames)
        taken.update(frames)
        yield Mark(name, start, len(frames), f"{comment} {user}")


def read_ale(text, *_):
    rows = otio.adapters.read_from_string(text, "ale")
    columns = rows.metadata["ALE"]["columns"]
    assert {"Name", "Tracks", "Start", "End"} <= set(columns)
    assert {line.count("\t") for line in text.split("\nData\n")[1].splitlines()} <= {
        len(columns) - 1
    }
    for row in rows:
        assert len(row.name) <= 32
        cells = row.metadata["ALE"]
        path = str(PurePosixPath(cells["Source Path"], row.media_reference.target_url))
        words = "{Keywords} {Comments} {Rating}/5 {Logger}".format_map(cells)
        yield Mark(path, *frames_of(row.source_range), words)


def read_edl(text, name, rate):
    assert text.isascii()
    events = re.findall(r"^(\d+)  (\S+) ", text, re.MULTILINE)
    assert [int(number) for number, _ in events] == list(range(1, len(events) + 1))
    assert all(len(number) == 3 and len(reel) <= 8 for number, reel in events)
    timeline = otio.adapters.read_from_string(text, "cmx_3600", rate=float(rate))
    for clip in timeline.video_tracks()[0] if events else ():
        [comment] = (c for c in clip.metadata["cmx_3600"]["comments"] if not EDL_NOTE.match(c))
        yield Mark(place(clip), *frames_of(clip.source_range), comment.removeprefix("COMMENT: "))


def read_subtitles(container):
    def read(text, name, rate):
        with av.open(io.BytesIO(text.encode()), format=container) as subtitles:
            for cue in subtitles.demux():
                if cue.size:
                    # A frame has a cue if the cue is showing at the instant that the frame is.
                    times = cue.pts, cue.pts + cue.duration
                    start, end = (-(-time * cue.time_base * rate // 1) for time in times)
                    words = bytes(cue).decode()
                    assert "<" not in words
                    words = html.unescape(words) if container == "webvtt" else words
                    yield Mark(name, start, end - start, words)

    return read


def read_label_studio(text, *_):
    for task in json.loads(text):
        path = unquote(task["data"]["video"].removeprefix("/data/local-files/?d="))
        for group in task["annotations"] + task["predictions"]:
            for region in group["result"]:
                assert region["type"] == "timelinelabels"
                [span], [label] = region["value"]["ranges"], region["value"]["timelinelabels"]
                words = " ".join([label, *region["meta"]["text"]])
                yield Mark(path, span["start"] - 1, span["end"] - span["start"] + 1, words)


READERS = {
    "otio": read_otio,
    "fcpxml": read_fcpxml,
    "premiere": read_premiere,
    "resolve": read_resolve,
    "avid": read_avid,
    "ale": read_ale,
    "edl": read_edl,
    "vtt": read_subtitles("webvtt"),
    "srt": read_subtitles("srt"),
    "label-studio": read_label_studio,
}
