"""Taking a source's digests a chunk at a time, while the bytes just decoded are still in memory."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from savl.errors import SavlError
from savl.media.content import digest_of, joined
from savl.pipeline.analysis.sampling import chunk_count
from savl.project.features import CHUNK_SECONDS
from savl.project.sources import Clip

type Digests = Mapping[int, str]
"""Of a file's parts by their chunks' numbers, or of photographs by their own."""


def lacks_digests(clip: Clip) -> bool:
    photographs = (each for each in clip.album.photographs if each.present) if clip.album else ()
    versions = clip.version, *(each.version for each in photographs)
    return any(version and version.digest is None for version in versions)


def digests_under(clip: Clip, number: int) -> Digests:
    """Those that a clip lacks, of what goes with one of its chunks and can be read."""
    digests, count = {}, chunk_count(clip.info)
    if clip.version and clip.version.digest is None and number < count:
        with suppress(SavlError):
            digests[number] = digest_of(clip.path, clip.version.stamp, number, count)
    first = number * CHUNK_SECONDS
    photographs = clip.album.photographs[first : first + CHUNK_SECONDS] if clip.album else ()
    for place, each in enumerate(photographs, first):
        if each.present and each.version and each.version.digest is None:
            with suppress(SavlError):
                digests[place] = digest_of(clip.path / each.name, each.version.stamp)
    return digests


def with_digests(clip: Clip, digests: Digests) -> Clip:
    """A file's is left out unless every part was read, and it was not written to meanwhile."""
    if clip.album:
        photographs = list(clip.album.photographs)
        for place, digest in digests.items():
            if version := photographs[place].version:
                photographs[place] = replace(
                    photographs[place], version=replace(version, digest=digest)
                )
        return replace(clip, album=replace(clip.album, photographs=tuple(photographs)))
    if clip.version and len(digests) == chunk_count(clip.info) and clip.is_up_to_date():
        return replace(clip, version=replace(clip.version, digest=joined(digests.values())))
    return clip
