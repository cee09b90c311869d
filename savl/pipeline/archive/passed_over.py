"""What a search for footage met and left, though it might be footage too."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from savl.errors import legible
from savl.media.cards import PROXY_FOLDERS, original_stem

_MOST_NAMED = 5


class PassedOver(NamedTuple):
    path: Path


def worth_a_mention(passed: Iterable[PassedOver], taken: Iterable[Path]) -> list[Path]:
    """Those that are not the proxies of videos that were taken."""
    stems = {path.stem for path in taken}
    paths = dict.fromkeys(each.path for each in passed)
    proxies = (path for path in paths if path.parent.name.lower() in PROXY_FOLDERS)
    copies = {path for path in proxies if stems & {path.stem, original_stem(path)}}
    return [path for path in paths if path not in copies]


def mention(paths: Sequence[Path]) -> str:
    """One sentence, which names a file of each extension.

    >>> mention([Path("1.dpx"), Path("2.dpx"), Path("a.bin")])
    'Passed over what may be footage: 1.dpx, a.bin and 1 more. To try a file, name it.'
    """
    kinds: dict[str, Path] = {}
    for path in paths:
        kinds.setdefault(path.suffix.lower(), path)
    named = list(kinds.values())[:_MOST_NAMED]
    more = f" and {len(paths) - len(named):,} more" if paths[len(named) :] else ""
    names = legible(", ".join(map(str, named)))
    return f"Passed over what may be footage: {names}{more}. To try a file, name it."
