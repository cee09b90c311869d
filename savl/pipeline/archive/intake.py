"""Telling what each file holds, at little cost if the project has met it before."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Self

from savl.cores import usable_cores
from savl.errors import SavlError
from savl.media.cards import RAW_VIDEO_SUFFIXES
from savl.media.content import content_id
from savl.media.folders import files_in, place_of
from savl.media.live.address import Address
from savl.pipeline.archive.finding import Found, footage_among
from savl.pipeline.logbook import Logbook
from savl.project.sources import Clip

_AHEAD_FOR_EACH_CORE = 4


@dataclass(frozen=True)
class Failure:
    path: Path
    reason: str
    """A whole sentence, which names the file."""

    source: str | None = None
    """Its id, if it got as far as having one."""

    @classmethod
    def of(cls, where: Path | Clip, error: Exception) -> Self:
        """Even a fault in this program, met in one odd file, should not end a week's scan."""
        path, source = (where.path, where.id) if isinstance(where, Clip) else (where, None)
        if not isinstance(error, SavlError):
            error = SavlError(f"{path} could not be scanned: {error!r}.")
        return cls(place_of(path), str(error), source)


def identify(sources: Iterable[Found], logbook: Logbook | None = None) -> Iterator[Clip | Failure]:
    """In order, less the project's own clips and stills, unless those were named."""
    pending: deque[Future[Clip | Failure | None]] = deque()
    with ThreadPoolExecutor(usable_cores(), "Probing") as pool:
        for found in sources:
            pending.append(pool.submit(_identify, found, logbook))
            if len(pending) >= _AHEAD_FOR_EACH_CORE * usable_cores():
                yield from filter(None, [pending.popleft().result()])
        yield from filter(None, (each.result() for each in pending))


def clips_in(sources: Iterable[Found], logbook: Logbook | None = None) -> list[Clip]:
    """Those that can be read."""
    return [each for each in identify(sources, logbook) if isinstance(each, Clip)]


def playable(
    sources: Sequence[Found | Address], logbook: Logbook | None = None
) -> tuple[list[Clip | Address], list[str]]:
    """Those that can be opened, and why the rest cannot. There must be at least one."""
    opened: list[Clip | Address] = []
    failures = []
    for kind, run in groupby(sources, type):
        if kind is Address:
            opened += (each for each in run if isinstance(each, Address))
            continue
        for outcome in identify(footage_among(run), logbook):
            if isinstance(outcome, Failure):
                failures.append(outcome)
            else:
                opened.append(outcome)
    if not opened:
        raise _refusal(failures)
    return opened, [failure.reason for failure in failures]


def checked(sources: Sequence[Found | Address]) -> list[Found | Address]:
    """The same sources, unless not one can be read. That is a mistake, worth no new project."""
    failures = []
    for place, source in enumerate(sources):
        if isinstance(source, Address):
            return list(sources)
        outcome = _identify(source, None)
        if isinstance(outcome, Failure):
            failures.append(outcome)
        else:
            return [*sources[:place], replace(source, clip=outcome), *sources[place + 1 :]]
    raise _refusal(failures)


def _refusal(failures: Sequence[Failure]) -> SavlError:
    if not failures:
        return SavlError("There is no footage there but the project's own clips and stills.")
    others = f" None of the {len(failures):,} sources can be read." if failures[1:] else ""
    return SavlError(failures[0].reason + others)


def is_known(path: Path, logbook: Logbook) -> bool:
    known = logbook.project.sources.at(place_of(path))
    return known is not None and not known.is_offline()


def _identify(found: Found, logbook: Logbook | None) -> Clip | Failure | None:
    try:
        return _clip(found, logbook)
    except Exception as error:
        return Failure.of(found.path, error)


def _clip(found: Found, logbook: Logbook | None) -> Clip | None:
    path = found.path
    if path.suffix.lower() in RAW_VIDEO_SUFFIXES:
        raise SavlError(f"{path} is camera raw, which cannot be decoded. Name its proxy instead.")
    if path.is_dir():
        files_in(path, ())  # To say why, if it cannot be listed.
        stills = logbook and logbook.history().stills
        if stills and not found.named and path.resolve().is_relative_to(stills):
            return None
    elif logbook:
        catalogue = logbook.project.sources
        if (known := catalogue.at(place_of(path))) and known.is_up_to_date():
            return known
        content = content_id(path)
        is_source = known and known.content == content
        if not (found.named or is_source) and catalogue.is_exported(content):
            return None
    return found.clip or Clip.probe(path)
