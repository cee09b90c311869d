"""The log as an editor meets it: frames marked in the files that they open.

A video file is one reel. A live recording is a reel for each take. A reel's frames are its
timecode's, so a source at 12.5 frames a second, which no editor offers, is counted at 25.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import cycle, pairwise
from pathlib import Path
from sys import maxsize

from savl.errors import SavlError
from savl.export.log import Log, LogEntry, SourceLog
from savl.export.naming import distinct
from savl.media.live.manifest import Manifest, Take
from savl.media.live.take_file import EXTENSION
from savl.media.source import MediaInfo
from savl.media.timecode import Clock

type Marker = tuple[int, int, LogEntry]
"""From one frame up to another, counted from a reel's first picture. It is never empty."""

_LONGEST_LOST_TAIL = 2


@dataclass(frozen=True)
class Markers:
    """Held as three lists, since a tuple for each would keep the garbage collector busy."""

    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    entries: list[LogEntry] = field(default_factory=list)

    def __iter__(self) -> Iterator[Marker]:
        return zip(self.starts, self.ends, self.entries, strict=True)

    def __len__(self) -> int:
        return len(self.entries)

    def append(self, start: int, end: int, entry: LogEntry) -> None:
        self.starts.append(start)
        self.ends.append(end)
        self.entries.append(entry)

    def by_first_frame(self) -> Iterator[tuple[int, int | None, Sequence[int], Sequence[LogEntry]]]:
        """For editors that keep one marker a frame: each start, the next, and what starts there."""
        first = 0
        for beyond, (start, following) in enumerate(pairwise([*self.starts, None]), 1):
            if start is not None and start != following:
                yield start, following, self.ends[first:beyond], self.entries[first:beyond]
                first = beyond


@dataclass(frozen=True)
class Reel:
    name: str
    """Safe in a path, and unlike any other's."""
    path: Path
    linked: bool
    """False if `path` does not hold this footage: it was overwritten, or never recorded."""
    info: MediaInfo
    start: Fraction
    """Where it begins in its source."""
    duration: Fraction
    frames: int
    clock: Clock
    """The timecode of the log, with any override and shift."""
    own_clock: Clock
    """The timecode that an editor reads from the file."""
    markers: Markers
    """In order of their starts, and all inside the reel."""

    @property
    def rate(self) -> Fraction:
        """Of the frames that it is counted in."""
        return self.clock.rate

    @property
    def offline_path(self) -> Path:
        """For a format that must name a file: its own, or else one that is not there."""
        return self.path if self.linked else self.path.with_stem(f"{self.name}_offline")


def reels(log: Log) -> list[Reel]:
    """Every selected reel, even those with no markers."""
    found = [reel for source in filmed(log) for reel in _takes(source) or [whole(source)]]
    names = distinct(reel.name for reel in found)
    return [replace(reel, name=name) for reel, name in zip(found, names, strict=True)]


def marked_reels(log: Log) -> list[Reel]:
    return [reel for reel in reels(log) if reel.markers]


def filmed(log: Log) -> list[SourceLog]:
    """The sources that have a timeline to mark, which folders of photographs do not."""
    albums = ", ".join(source.name for source in log.sources if source.clip.album)
    videos = [source for source in log.sources if not source.clip.album]
    advice = "This format holds only video: csv, json, xlsx and html hold photographs."
    if albums and not videos:
        raise SavlError(advice)
    if albums:
        log.warnings.append(f"Left out {albums}. {advice}")
    return videos


def whole(source: SourceLog) -> Reel:
    """A source as one reel, gaps and all."""
    clip = source.clip
    frame, labels_to = clip.clock.frame, clip.clock.labels_to
    frames = max(1, labels_to(frame(clip.info.duration)))
    starts = [labels_to(frame(entry.start)) for entry in source.entries]
    ends = [labels_to(frame(entry.end)) for entry in source.entries]
    for index, (start, end) in enumerate(zip(starts, ends, strict=True)):
        if not start < end <= frames:
            starts[index], ends[index] = _fit(start, end, frames)
    return Reel(
        source.stem,
        clip.path,
        not source.replaced,
        clip.info,
        Fraction(0),
        clip.info.duration,
        frames,
        clip.clock.shifted(source.shift).for_editors,
        Clock(clip.info.rate, clip.probed.start_timecode).for_editors,
        Markers(starts, ends, source.entries),
    )


def _takes(source: SourceLog) -> list[Reel]:
    """An entry is marked in each take that it touches, or if in none, just before its gap."""
    if source.clip.tape is None:
        return []
    tape, manifest = whole(source), source.clip.tape.manifest
    takes = [
        take for take in manifest.takes if take.end - take.start > _least_length(take, manifest)
    ]
    parts = [_part(source, manifest, take, number) for number, take in enumerate(takes, 1)]
    starts = [tape.clock.frame(take.start) for take in takes]
    ends = [
        start + max(1, tape.clock.frame(p.duration)) for start, p in zip(starts, parts, strict=True)
    ]
    for start, end, entry in tape.markers if parts else ():
        first, beyond = bisect_right(ends, start), bisect_left(starts, end)
        for index in range(first, beyond) or [max(first - 1, 0)]:
            offset, part = starts[index], parts[index]
            head, tail = (part.clock.frame((edge - offset) / tape.rate) for edge in (start, end))
            part.markers.append(*_fit(head, tail, part.frames), entry)
    return parts


def _least_length(take: Take, manifest: Manifest) -> int:
    """In seconds. The moment that a failure kept from the disk is no clip of its own."""
    return 0 if take.file or not any(each.file for each in manifest.takes) else _LONGEST_LOST_TAIL


def _part(source: SourceLog, manifest: Manifest, take: Take, number: int) -> Reel:
    """A sender may come back with other sound, at another size or at another rate."""
    path = source.clip.path / (take.file or f"{source.stem}-{number:03}{EXTENSION}")
    info = manifest.info_of(take)
    own_clock = Clock(info.rate, info.start_timecode).for_editors
    return Reel(
        path.stem,
        path,
        take.file is not None,
        info,
        take.start,
        info.duration,
        max(1, own_clock.frame(info.duration)),
        own_clock.shifted(source.shift),
        own_clock,
        Markers(),
    )


def _fit(start: int, end: int, frames: int) -> tuple[int, int]:
    """At least one frame, inside a reel."""
    start = min(max(start, 0), frames - 1)
    return start, min(max(end, start + 1), frames)


def grouped[Key: Hashable](
    reels: Iterable[Reel], key: Callable[[Reel], Key]
) -> dict[Key, list[Reel]]:
    groups = defaultdict(list)
    for reel in reels:
        groups[key(reel)].append(reel)
    return groups


def rate_name(rate: Fraction) -> str:
    """
    >>> [rate_name(Fraction(rate, 1001)) for rate in (24000, 25025, 30000)]
    ['23.976', '25', '29.97']
    """
    return f"{round(float(rate), 3):g}"


def counting(reel: Reel) -> str:
    """How its timecode counts, of which a list or a sequence has only one way."""
    return f"{rate_name(reel.rate)} fps{' DF' if reel.clock.drop_frame else ''}"


def colours[Colour](log: Log, palette: Sequence[Colour], plain: Colour) -> dict[str, Colour]:
    """By category, the same whatever the filters. Notes and gaps are `plain`."""
    return defaultdict(lambda: plain, zip(log.categories, cycle(palette)))


def tape_names(reels: Sequence[Reel], fit: Callable[[Reel], str], longest: int) -> dict[str, str]:
    """By reel's name: a tape's, shared only by reels whose files say that they share one.

    Args:
        fit: Gives a reel's tape in the characters that the format allows.
    """
    # Stated names come first, so that no file's name displaces one, and short ones before long.
    ordered = sorted(reels, key=lambda r: len(r.info.reel_name) if r.info.reel_name else maxsize)
    wanted = {reel.info.reel_name or reel.path / reel.name: fit(reel) for reel in ordered}
    given = dict(zip(wanted, distinct(wanted.values(), longest), strict=True))
    return {reel.name: given[reel.info.reel_name or reel.path / reel.name] for reel in reels}


def warn_of_rates(log: Log, reels: Iterable[Reel]) -> None:
    """For a format that does not say at what rate its timecodes count."""
    log.warnings.extend(
        f"No timecode counts {rate_name(own)} frames a second, so such footage is counted at "
        f"{rate_name(rate)}. Give the timeline that rate."
        for own, rate in dict.fromkeys((reel.info.rate, reel.rate) for reel in reels)
        if own != rate
    )


def warn_of_own_timecodes(log: Log, reels: Sequence[Reel]) -> None:
    """For a format whose editor refuses a file that has another timecode than the stated one."""
    log.warnings.extend(
        f"This format names {reel.name} by the file's own timecode, which cannot be read: "
        f"{reel.info.timecode_fault}."
        for reel in reels
        if reel.info.timecode_fault and reel.info.start_timecode
    )
    if any(reel.clock.start_frame != reel.own_clock.start_frame for reel in reels):
        log.warnings.append(
            "This format names each file by the file's own timecode, so shifts and overrides are "
            "not applied. The markers are on the same pictures."
        )
