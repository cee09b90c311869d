"""A CMX 3600 list: the entries cut end to end, as a reel of selects."""

import re
import unicodedata
from collections.abc import Iterator

from savl.export.formats import Files
from savl.export.log import Log
from savl.export.reels import Reel, counting, grouped, marked_reels, tape_names, warn_of_rates
from savl.export.text import caption, one_line
from savl.media.timecode import Clock
from savl.project.entries import Origin

EVENT_NUMBERS = [f"{number:03}" for number in range(1, 1000)]

_LONGEST_REEL_NAME = 8
_LONGEST_TITLE = 70
_MOST_CHANNELS = 4
_USABLE_REEL_NAME = re.compile(r"[\w-]+", re.ASCII)
_NOT_IN_A_REEL_NAME = re.compile(r"[^A-Z0-9]+")
_MEANS_NO_REEL = re.compile(r"(BL|BLK|BLACK|BARS|AX)$")
_ACCENTS = re.compile("[\u0300-\u036f]")


def render(log: Log) -> Files:
    reels = marked_reels(log)
    tape_of = tape_names(reels, _reel_name, _LONGEST_REEL_NAME)
    groups, files = grouped(reels, counting), {}
    for way, alike in groups.items():
        stem = log.stem if len(groups) == 1 else f"{log.stem} {way}"
        lists = list(_lists(alike, tape_of))
        for number, events in enumerate(lists, 1):
            name = stem if len(lists) == 1 else f"{stem} part {number:0{len(str(len(lists)))}}"
            files[name] = heading(_ascii(name), drop_frame=alike[0].clock.drop_frame) + events
    warn_of_rates(log, reels)
    if any(reel.info.sound_channels > _MOST_CHANNELS for reel in reels):
        log.warnings.append(f"An EDL names only the first {_MOST_CHANNELS} channels of sound.")
    if any(entry.note and not entry.category for entry in log):
        log.warnings.append("Notes outside every entry are not selects, so they were left out.")
    if not all(map(str.isascii, files.values())):
        log.warnings.append("An EDL is ASCII, so accents were dropped and other scripts escaped.")
    files = files or {log.stem: heading(_ascii(log.stem), drop_frame=False)}
    return {name: _ascii(text).encode() for name, text in files.items()}


def heading(title: str, *, drop_frame: bool) -> str:
    mode = "DROP FRAME" if drop_frame else "NON-DROP FRAME"
    return f"TITLE: {one_line(title)[:_LONGEST_TITLE]}\r\nFCM: {mode}\r\n\r\n"


def event(number: str, tape: str, source: str, record: str, tracks: str = "V") -> str:
    """A cut. `source` and `record` are each an in and an out."""
    return f"{number}  {tape.ljust(8)} {tracks.ljust(5)} C        {source} {record}\r\n"


def _lists(reels: list[Reel], tape_of: dict[str, str]) -> Iterator[str]:
    """Each list's events: as many as can be numbered, and as end before midnight."""
    hour = "01:00:00;00" if reels[0].clock.drop_frame else "01:00:00:00"
    record = Clock(reels[0].rate, hour)
    room = record.labels_in_a_day - 1 - record.start_frame
    events: list[str] = []
    used, record_in = 0, hour
    for reel in reels:
        tape, label = tape_of[reel.name], reel.clock.label
        tracks = ("V", "B", "AA/V")[min(reel.info.sound_channels, 2)]
        origin = "".join(f"{line}\r\n" for line in _lines_after_an_event(reel, tape))
        for start, end, entry in reel.markers:
            if not entry.category or entry.origin is Origin.GAP:
                continue
            if len(events) == len(EVENT_NUMBERS) or (events and used + end - start > room):
                yield "".join(events)
                events, used, record_in = [], 0, hour
            used += end - start
            source, record_out = f"{label(start)} {label(end)}", record.label(used)
            cut = event(
                EVENT_NUMBERS[len(events)], tape, source, f"{record_in} {record_out}", tracks
            )
            events.append(f"{cut}{origin}* COMMENT: {one_line(caption(entry))}\r\n\r\n")
            record_in = record_out
    yield "".join(events)


def _lines_after_an_event(reel: Reel, tape: str) -> Iterator[str]:
    """What the event's own line has no room for."""
    if beyond_two := range(3, min(reel.info.sound_channels, _MOST_CHANNELS) + 1):
        yield f"AUD  {'    '.join(map(str, beyond_two))}"
    yield f"* FROM CLIP NAME: {one_line(reel.path.name)}"
    yield f"* FROM FILE: {reel.offline_path.as_uri()}"
    if reel.info.reel_name not in (None, tape):
        yield f"FINAL CUT PRO REEL: {reel.info.reel_name} REPLACED BY: {tape}"


def _reel_name(reel: Reel) -> str:
    name = reel.info.reel_name or ""
    if not _USABLE_REEL_NAME.fullmatch(name):
        name = _NOT_IN_A_REEL_NAME.sub("_", _ascii(name or reel.name).upper()).strip("_")
    return f"R_{name}" if not name or _MEANS_NO_REEL.match(name) else name


def _ascii(text: str) -> str:
    if text.isascii():
        return text
    plain = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))
    return plain.encode("ascii", "backslashreplace").decode()
