"""Whether a video file is footage that a project knows, and if its analysis still holds."""

from collections.abc import Sequence
from enum import Enum, auto

from savl.media.content import SMALL_FILE_BYTES
from savl.media.file import FileSource
from savl.project.analysis import Analysis, Span
from savl.project.sources import Clip


class Match(Enum):
    """In each case the source keeps its id, and so its tags."""

    SAME = auto()
    UNSURE = auto()
    """It was written to before it had a digest, and what can be compared is the same."""
    RETIMED = auto()
    """An earlier probe had its length or its rate wrong."""
    REPAIRED = auto()
    """It was damaged, and this is another copy."""


def match(known: Clip, found: Clip, analysis: Analysis) -> Match | None:
    """How a clip that has just been probed stands to a known one. None if it is other footage."""
    was, now, has_id = known.version, found.version, known.content == found.content
    if now is None or (has_id and was == now):
        return _unless_retimed(known, found, Match.SAME) if has_id else None
    lost, has_moved = analysis.losses(known), known.path != found.path
    if not has_id:
        return Match.REPAIRED if lost and not has_moved and _is_completed(known, found) else None
    # A move or a copy keeps the date, so an archive is relinked without reading it through.
    trust_date = has_moved and not lost and now.stamp.size > SMALL_FILE_BYTES
    if was and not was.is_in(found.path, trust_date=trust_date):
        return Match.REPAIRED if lost else None
    if lost and not (was and was.digest) and _can_read_any(found, lost):
        return Match.REPAIRED
    is_unsure = was and not has_moved and was.may_be_outdated_by(now)
    return _unless_retimed(known, found, Match.UNSURE if is_unsure else Match.SAME)


def _unless_retimed(known: Clip, found: Clip, otherwise: Match) -> Match:
    is_file = not (known.tape or known.album)
    return Match.RETIMED if is_file and not _has_same_timeline(known, found) else otherwise


def _has_same_timeline(one: Clip, other: Clip) -> bool:
    """To within a frame, since the length of the last is often a guess."""
    rate, excess = one.probed.rate, one.probed.duration - other.probed.duration
    return rate == other.probed.rate and abs(excess) * rate <= 1


def _is_completed(known: Clip, found: Clip) -> bool:
    """Whether a copy that was cut short or left with a hole may have been finished."""
    was, now = known.version, found.version
    if not (was and now):
        return False
    is_no_smaller = was.stamp.size <= now.stamp.size
    return was.head == now.head and is_no_smaller and _has_same_timeline(known, found)


def _can_read_any(clip: Clip, spans: Sequence[Span]) -> bool:
    with FileSource(clip.path, threads=1) as source:
        return any(start < source.frame_at((start + end) / 2).time < end for start, end in spans)
