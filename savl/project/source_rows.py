"""How a source is written into its row, and read back."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from savl.media.content import FileVersion
from savl.media.live.manifest import MANIFEST
from savl.media.live.tape import Tape
from savl.media.source import MediaInfo
from savl.project.albums import pack_album, unpack_album
from savl.project.sources import Clip


@dataclass(frozen=True)
class _Provenance:
    """The keys of `info` that say how and from what the facts were read. All are optional."""

    probe: int = 0
    version: FileVersion | None = None
    versions: tuple[FileVersion | None, ...] = ()
    """Of a folder's photographs."""
    keeps_leaps: bool = False


_INFO = TypeAdapter(MediaInfo)
_PROVENANCE = TypeAdapter(_Provenance)


def packed(clip: Clip) -> tuple[str, str, str | None, str | None]:
    """The columns `content`, `info`, `manifest` and `album`."""
    versions = tuple(each.version for each in clip.album.photographs) if clip.album else ()
    provenance = _Provenance(clip.probe_number, clip.version, versions, clip.keeps_leaps)
    info = _INFO.dump_python(clip.probed, mode="json")
    info |= _PROVENANCE.dump_python(provenance, mode="json")
    manifest = MANIFEST.dump_json(clip.tape.manifest).decode() if clip.tape else None
    return clip.content, json.dumps(info), manifest, pack_album(clip.album) if clip.album else None


def unpacked(
    place: Path,
    id_: str,
    timecode: str | None,
    content: str,
    info: str,
    manifest: str | None,
    album: str | None,
) -> Clip:
    provenance = _Provenance()
    with suppress(ValidationError):  # It is then taken again from the file.
        provenance = _PROVENANCE.validate_json(info)
    # The project has its own copy of a manifest, so that the log outlives the recording.
    tape = Tape.of_copy(place, MANIFEST.validate_json(manifest)) if manifest else None
    photographs = unpack_album(album, place, provenance.versions) if album else None
    clip = Clip(id_, place, content, _INFO.validate_json(info), tape, photographs, timecode)
    return replace(
        clip,
        version=provenance.version,
        probe_number=provenance.probe,
        keeps_leaps=provenance.keeps_leaps,
    )
