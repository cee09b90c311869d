"""From what a user names to the sources that it stands for. No footage is opened."""

import glob
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from natsort import natsorted, ns

from savl.errors import SavlError
from savl.media.cards import are_posters, is_by_product, is_video
from savl.media.folders import PHOTOGRAPH_SUFFIXES
from savl.media.live.address import Address, live_address
from savl.media.live.manifest import is_recording
from savl.project.project import is_project
from savl.project.sources import Clip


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


def find(sources: Iterable[AnySource]) -> list[Found | Address]:
    """Each source once, in the order given. A name that stands for nothing at all is refused."""
    wanted = [as_live(each) or each for each in sources]
    if not wanted:
        raise SavlError("Name at least one video.")
    found = _distinct(_expanded(wanted, must_exist=True))
    if not found:
        names = ", ".join(map(str, wanted))
        raise SavlError(f"There are no videos, photographs or recordings in {names}.")
    return found


def find_present(sources: Iterable[AnySource]) -> list[Found]:
    """Whatever footage there is just now, which may be none."""
    return footage_among(_distinct(_expanded(list(sources), must_exist=False)))


def footage_among(sources: Iterable[Found | Address]) -> list[Found]:
    return [each for each in sources if isinstance(each, Found)]


def as_live(source: AnySource) -> Address | None:
    if isinstance(source, Address):
        return source
    return live_address(source) if isinstance(source, str) else None


def is_pattern(source: AnySource) -> bool:
    """A real file wins, whatever is in its name."""
    return isinstance(source, str) and glob.escape(source) != source and not os.path.lexists(source)


def _expanded(sources: list[AnySource], *, must_exist: bool) -> Iterator[Found | Address]:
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
        elif not os.path.lexists(path := Path(source)):
            if must_exist:
                raise SavlError(f"{path} does not exist.")
        elif not (path.parent in with_footage and is_by_product(path)):
            yield from _under(path, set(), named=True) if path.is_dir() else [Found(path, True)]


def _matching(pattern: Path) -> Iterator[Found]:
    """What follows the last real folder is the pattern, so `Day [1]/*.mov` works."""
    root = next(folder for folder in pattern.parents if folder.is_dir())
    tail, visited = str(pattern.relative_to(root)), set[Path]()
    # Before Python 3.13, Path.glob refuses a pattern such as day**.
    matches = glob.iglob(tail, root_dir=root, recursive=True)  # noqa: PTH207
    for match in _in_order(map(Path, matches)):
        route = [root / step for step in (match, *match.parents[:-1])]
        # A folder that the pattern spells out, as in */Proxy/*.mov, is wanted.
        if any(_is_passed_over(step) for step in route if step.name not in pattern.parts):
            continue
        if route[0].is_dir():
            yield from _under(route[0], visited)
        elif is_video(match):
            yield Found(route[0])


def _under(folder: Path, visited: set[Path], *, named: bool = False) -> Iterator[Found]:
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
    videos = list(filter(is_video, files))
    pictures = [file for file in files if file.suffix.lower() in PHOTOGRAPH_SUFFIXES]
    if pictures and not are_posters(pictures, videos):
        yield Found(folder, named)
    yield from map(Found, videos)
    for child in filter(is_folder.get, children):
        yield from _under(child, visited)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # A link to itself, or into a closed folder.
        return False


def _is_passed_over(path: Path) -> bool:
    return is_by_product(path) or (os.access(path, os.X_OK) and is_project(path))


def _in_order(paths: Iterable[Path]) -> list[Path]:
    return natsorted(sorted(paths), alg=ns.PATH | ns.IGNORECASE)


def _distinct(sources: Iterable[Found | Address]) -> list[Found | Address]:
    first: dict[str | Address, Found | Address] = {}
    for each in sources:
        key = os.path.realpath(each.path) if isinstance(each, Found) else each
        if key not in first or (isinstance(each, Found) and each.named):
            first[key] = each
    return list(first.values())
