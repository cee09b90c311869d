"""Saying which parts of a source could not be logged."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from savl.errors import legible
from savl.media.album import Album
from savl.media.damage import SHORTEST_LOSS
from savl.pipeline.spans import Spans
from savl.project.sources import Clip

_LEAST_UNRECORDED = 1
_MOST_LISTED = 10


def unread_footage(clip: Clip, read: Iterable[tuple[Fraction, Fraction]]) -> str | None:
    unread = list(Spans([*read, *clip.gaps]).gaps_in(Fraction(0), clip.info.duration))
    lost = float(sum(end - start for start, end in unread))
    if lost < (_LEAST_UNRECORDED if clip.tape else SHORTEST_LOSS):
        return None
    runs = Spans(clip.gaps).gaps_in(Fraction(0), clip.info.duration)
    pictured = float(sum(end - start for start, end in runs))
    fault = "was not all recorded" if clip.tape else "is damaged"
    places = _listed([f"{float(start):.1f} s to {float(end):.1f} s" for start, end in unread])
    return legible(
        f"{clip.path} {fault}: only {pictured - lost:.1f} s of its {pictured:.1f} s could be read. "
        f"Unread: {places}."
    )


def unread_photographs(album: Album, sampled: Iterable[Fraction]) -> str | None:
    read = set(sampled)
    unread = [p.name for n, p in enumerate(album.photographs) if p.present and n not in read]
    said = f"These photographs in {album.folder} could not be read: {_listed(unread)}."
    return legible(said) if unread else None


def percentage(part: int, whole: int) -> str:
    """Some is never rounded to none, nor most to all.

    >>> [percentage(part, 1000) for part in (1, 500, 999, 1000)]
    ['1%', '50%', '99%', '100%']
    """
    return f"{1 if part >= whole else min(max(part / whole, 0.01), 0.99):.0%}"


def _listed(items: Sequence[str]) -> str:
    more = f" and {len(items) - _MOST_LISTED} more" if len(items) > _MOST_LISTED else ""
    return ", ".join(items[:_MOST_LISTED]) + more
