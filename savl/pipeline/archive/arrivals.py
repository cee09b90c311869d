"""Noticing footage that arrives in folders, once all of it is there.

Folders are listed again and again, because a network share tells nobody what other machines write.
"""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from savl.errors import SavlError
from savl.media.file import FileSource
from savl.media.folders import PHOTOGRAPH_SUFFIXES, VIDEO_SUFFIXES, as_stored, files_in
from savl.media.live.address import Address
from savl.media.live.manifest import is_recording
from savl.media.live.tape import Tape
from savl.pipeline.archive.finding import AnySource, Found, as_live, find_present, is_pattern
from savl.pipeline.archive.intake import is_known
from savl.pipeline.archive.passed_over import mention
from savl.pipeline.logbook import Logbook

SETTLE_SECONDS = 10.0
_PATIENCE = 60
"""A file that ends too soon is taken for a stalled copy until it has settled this many times."""
_LOOKS_WHILE_SETTLING = 4
_REST_FOR_EACH_SECOND_OF_LISTING = 5
_NEAR_THE_END = Fraction(1)


@dataclass(slots=True)
class _Sighting:
    state: int
    since: float
    """By this machine's clock, as a file server's may be wrong."""
    ends_too_soon: bool = False
    is_taken: bool = False


def find_watched(sources: Sequence[AnySource]) -> list[Found | Address]:
    """As `find`, but the folders may be empty as yet, and nothing may be live."""
    if not sources:
        raise SavlError("Name at least one folder to watch.")
    for source in sources:
        if address := as_live(source):
            raise SavlError(f"{address.name} is live. Only folders and patterns can be watched.")
        if isinstance(source, str | Path) and not (
            is_pattern(source) or as_stored(Path(source)).exists()
        ):
            raise SavlError(f"{source} does not exist.")
    present, _ = find_present(sources)
    return list(present)


class Arrivals:
    """A file is complete once it has stayed the same for `settle` seconds, and has its end.

    Args:
        warn: Told once of each file that has settled and is passed over, though it may be footage.
    """

    def __init__(
        self,
        sources: Sequence[AnySource],
        settle: float,
        logbook: Logbook,
        warn: Callable[[str], object] = lambda _: None,
    ) -> None:
        self._warn = warn
        self._sources = sources
        self._settle = settle
        self._logbook = logbook
        self._sightings: dict[Path, _Sighting] = {}

    def until(self, stop: threading.Event) -> Iterator[list[Found]]:
        rest = 0.0
        while not stop.wait(rest):
            started = time.monotonic()
            complete = self.look()
            listing = time.monotonic() - started
            if complete:
                yield complete
            # Listing a large share is itself a load on it.
            rest = max(
                self._settle / _LOOKS_WHILE_SETTLING,
                0 if complete else listing * _REST_FOR_EACH_SECOND_OF_LISTING,
            )

    def look(self, clock: Callable[[], float] = time.monotonic) -> list[Found]:
        """What has become complete since the last look. A file that changes later comes again."""
        try:
            present, passed = find_present(self._sources)
        except OSError:  # A share may come back.
            return []
        earlier, self._sightings = self._sightings, {}

        def settled(path: Path, is_ready: Callable[[Path, _Sighting, float], bool]) -> bool:
            """Whether a file has become ready just now."""
            with suppress(OSError, SavlError):  # It has gone again.
                state, now, seen = _state(path), clock(), earlier.get(path)
                if seen is None or seen.state != state:
                    self._sightings[path] = _Sighting(state, now)
                    return False
                self._sightings[path] = seen
                if not seen.is_taken and now - seen.since >= self._settle:
                    seen.is_taken = is_ready(path, seen, now)
                    return seen.is_taken
            return False

        if unmentioned := [path for path in passed if settled(path, lambda *_: True)]:
            self._warn(mention(unmentioned))
        return [found for found in present if settled(found.path, self._is_complete)]

    def _is_complete(self, path: Path, seen: _Sighting, now: float) -> bool:
        if is_recording(path):
            return Tape.load(path).manifest.closed
        if not seen.ends_too_soon:
            is_whole = path.is_dir() or is_known(path, self._logbook) or _has_its_end(path)
            seen.ends_too_soon = not is_whole
        if seen.ends_too_soon and now - seen.since < self._settle * _PATIENCE:
            return False
        return _state(path) == seen.state


def _state(path: Path) -> int:
    """Changes whenever a file, a folder's photograph or a recording's take is written to."""
    suffixes = VIDEO_SUFFIXES if is_recording(path) else PHOTOGRAPH_SUFFIXES
    files = files_in(path, suffixes) if path.is_dir() else [path]
    statuses = ((file.name, file.stat()) for file in files)
    return hash(tuple((name, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in statuses))


def _has_its_end(path: Path) -> bool:
    """Whether the last picture that a file's header promises can be decoded."""
    try:
        with FileSource(path, threads=1) as source:
            duration = source.info.duration
            return source.frame_at(duration).end > duration - _NEAR_THE_END
    except Exception:  # Whatever it is, the scan meets it again and reports it.
        return False
