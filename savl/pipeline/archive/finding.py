"""From what a user names to the sources that it stands for."""

import glob
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from natsort import natsorted, ns

from savl.errors import SavlError
from savl.media.cards import PROXY_FOLDERS, are_posters, is_by_product, is_video_or_raw
from savl.media.folders import PHOTOGRAPH_SUFFIXES, VIDEO_SUFFIXES, as_stored, files_in
from savl.media.live.address import Address, live_address
from savl.media.live.manifest import is_recording
from savl.media.sniffing import may_be_footage
from savl.pipeline.archive.passed_over import PassedOver, mention, worth_a_mention
from savl.project.project import is_project
from savl.project.sources import Clip
from savl.typed import composed

_LETTER_BY_LETTER = re.compile(r"[?\[]|[^\x00-\x7f]")
"""What in a pattern depends on how an accented letter is encoded."""


@dataclass(frozen=True, slots=True)
class Found:
    """A file, a folder of photographs or a recording."""

    path: Path
    named: bool = False
    """Whether the user asked for this very one, rather than for a folder or a pattern."""
    clip: Clip | None = None
    """What it holds, if it has been probed already."""


type AnySource = str | os.PathLike[str] | Found | Clip | Address
"""A file or a folder, or as a string, a pattern or a live source."""


def find(
    sources: Iterable[AnySource], warn: Callable[[str], object] = lambda _: None
) -> list[Found | Address]:
    """Each source once, in the order given. A name that stands for nothing at all is refused.

    Args:
        warn: Told of any files that were passed over, though they may be footage.
    """
    wanted = [as_live(each) or each for each in sources]
    if not wanted:
        raise SavlError("Name at least one video.")
    found, passed = _sorted_out(_expanded(wanted, must_exist=True))
    if not found:
        names = ", ".join(map(str, wanted))
        others = f" {mention(passed)}" if passed else ""
        raise SavlError(f"There are no videos, photographs or recordings in {names}.{others}")
    if passed:
        warn(mention(passed))
    return found


def find_present(sources: Iterable[AnySource]) -> tuple[list[Found], list[Path]]:
    """Whatever footage there is just now, which may be none, and what was passed over."""
    found, passed = _sorted_out(_expanded(list(sources), must_exist=False))
    return footage_among(found), passed


def footage_among(sources: Iterable[Found | Address]) -> list[Found]:
    return [each for each in sources if isinstance(each, Found)]


def as_live(source: AnySource) -> Address | None:
    if isinstance(source, Address):
        return source
    return live_address(source) if isinstance(source, str) else None


def is_pattern(source: AnySource) -> bool:
    """A real file wins, whatever is in its name."""
    has_wildcards = isinstance(source, str) and glob.escape(source) != source
    return has_wildcards and not os.path.lexists(as_stored(Path(str(source))))


def _expanded(
    sources: list[AnySource], *, must_exist: bool
) -> Iterator[Found | Address | PassedOver]:
    paths = [Path(each) for each in sources if isinstance(each, str | os.PathLike)]
    # A shell turns card/* into names, among which are the sidecars of the rest.
    with_footage = {path.parent for path in paths if not is_by_product(path)}
    for source in sources:
        if source == "":  # As an unset variable gives, and `Path` would take for the whole folder.
            raise SavlError("A source's name is empty.")
        if isinstance(source, Found | Address):
            yield source
        elif isinstance(source, Clip):
            yield Found(source.path, named=True, clip=source)
        elif is_pattern(source):
            matches = list(_matching(Path(source)))
            if must_exist and not matches:
                raise SavlError(f"{source} does not exist, and as a pattern it matches no footage.")
            yield from matches
        elif not os.path.lexists(path := as_stored(Path(source))):
            if must_exist:
                raise SavlError(f"{path} does not exist.")
        elif not (path.parent in with_footage and is_by_product(path)):
            yield from _under(path, set(), named=True) if path.is_dir() else [Found(path, True)]


def _matching(pattern: Path) -> Iterator[Found | PassedOver]:
    """What follows the last real folder is the pattern, so `Day [1]/*.mov` works."""
    root = next(folder for folder in pattern.parents if as_stored(folder).is_dir())
    root, tail, visited = as_stored(root), pattern.relative_to(root), set[Path]()
    for match in _in_order(_glob(root, tail)):
        route = [root / step for step in (match, *match.parents[:-1])]
        # A folder that the pattern spells out, as in */Proxy/*.mov, is wanted.
        if any(_is_unwanted(step) for step in route if step.name not in pattern.parts):
            continue
        if route[0].is_dir():
            yield from _under(route[0], visited)
        elif is_video_or_raw(route[0]):
            yield Found(route[0])
        elif may_be_footage(route[0]):
            yield PassedOver(route[0])


def _glob(root: Path, pattern: Path) -> Iterator[Path]:
    """The matches, whether or not a name has its accents composed as the pattern has."""
    wider = Path(*("*" if _LETTER_BY_LETTER.search(part) else part for part in pattern.parts))
    exact = re.compile(glob.translate(_comparable(str(pattern)), recursive=True))
    # Unlike Path.glob, this follows links and leaves hidden folders alone.
    matches = glob.iglob(str(wider), root_dir=root, recursive=True)  # noqa: PTH207
    return (Path(each) for each in matches if wider == pattern or exact.match(_comparable(each)))


def _comparable(path: str) -> str:
    return os.path.normcase(composed(path))


def _under(
    folder: Path, visited: set[Path], *, named: bool = False
) -> Iterator[Found | PassedOver]:
    """A folder's photographs as one source, then its videos, and then its subfolders' likewise."""
    if (real := folder.resolve()) in visited:  # Links can make a loop.
        return
    visited.add(real)
    try:
        if is_recording(folder):
            yield Found(folder, named)
            return
        if is_project(folder):
            return
        with os.scandir(folder) as entries:
            is_folder = {folder / entry.name: _is_folder(entry) for entry in entries}
    except OSError:
        yield Found(folder, named)  # It will be reported in its turn, as a bad file is.
        return
    children = _in_order(child for child in is_folder if not is_by_product(child))
    files = [child for child in children if not is_folder[child]]
    videos = list(filter(is_video_or_raw, files))
    pictures = [file for file in files if file.suffix.lower() in PHOTOGRAPH_SUFFIXES]
    if pictures and not are_posters(pictures, videos):
        yield Found(folder, named)
    yield from map(Found, videos)
    # A file that is named after a video or a photograph is its sidecar, or its raw original.
    stems = {name for file in (*videos, *pictures) for name in (file.stem, file.name)}
    yield from (PassedOver(f) for f in files if f.stem not in stems and may_be_footage(f))
    for child in filter(is_folder.get, children):
        yield from _under(child, visited)
    for proxies in (child for child in is_folder if child.name.lower() in PROXY_FOLDERS):
        with suppress(SavlError):
            yield from map(PassedOver, files_in(proxies, VIDEO_SUFFIXES))


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # A link to itself, or into a closed folder.
        return False


def _is_unwanted(path: Path) -> bool:
    return is_by_product(path) or (os.access(path, os.X_OK) and is_project(path))


def _in_order(paths: Iterable[Path]) -> list[Path]:
    return natsorted(sorted(paths), alg=ns.PATH | ns.IGNORECASE)


def _sorted_out(
    met: Iterable[Found | Address | PassedOver],
) -> tuple[list[Found | Address], list[Path]]:
    every = list(met)
    found = _distinct(each for each in every if not isinstance(each, PassedOver))
    passed = (each for each in every if isinstance(each, PassedOver))
    return found, worth_a_mention(passed, (each.path for each in footage_among(found)))


def _distinct(sources: Iterable[Found | Address]) -> list[Found | Address]:
    first: dict[str | Address, Found | Address] = {}
    for each in sources:
        key = os.path.realpath(each.path) if isinstance(each, Found) else each
        if key not in first or (isinstance(each, Found) and each.named):
            first[key] = each
    return list(first.values())
