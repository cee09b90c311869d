"""Which folders of a stills library a category's name refers to."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from savl.bootstrap import wordnet
from savl.bootstrap.folders import PictureFolders
from savl.bootstrap.noun_table import SYNSET_ID, nouns
from savl.bootstrap.spelling import squashed
from savl.errors import SavlError

BY_NAME = "name:"
"""In place of a WordNet id, "name:cat" pins whatever stills a category called cat would have."""


@dataclass(frozen=True)
class Sense:
    """One reading of a name, with the folders that show it."""

    synset: str | None
    """The WordNet id, such as "n02084071", or None for a folder named after the category."""
    description: str
    """What to show the operator."""
    folders: frozenset[str]


class SenseFinder:
    """Matches names with folders that are named after categories or after synsets."""

    def __init__(self, folders: PictureFolders) -> None:
        self._folders = folders
        self._named = sorted(name for name in folders.names if not SYNSET_ID.fullmatch(name))

    def every(self, name: str) -> list[Sense]:
        """All the senses that have stills, best first, however far-fetched."""
        return list(self._with_stills(name, wordnet.meanings(name)))

    def best(self, name: str) -> Sense | None:
        """The folder of that name, or else the commonest likely sense that has stills."""
        return next(self._with_stills(name, wordnet.likely_meanings(name)), None)

    def pinned(self, synset: str) -> Sense | None:
        """The synset with its hyponyms, if they have stills."""
        check_synset(synset)
        folders = nouns().family(synset) & self._folders.names
        if not self._folders.any_pictures(folders):
            return None
        return Sense(synset, wordnet.definition(synset), folders)

    def unrelated_folders(self, senses: Iterable[Sense]) -> frozenset[str]:
        """The folders that should show none of the senses.

        Being outside a sense is not enough: n02084071 (dog) holds poodles, and so may "dogs".
        """
        related: set[str] = set()
        for sense in senses:
            related |= sense.folders
            for synset in [sense.synset] if sense.synset else _meanings_of(sense.folders):
                related.update(nouns().family(synset), nouns().ancestors(synset))
        related.update([name for name in self._named if related & _meanings_of([name])])
        return self._folders.names - related

    def _with_stills(self, name: str, synsets: Iterable[str]) -> Iterator[Sense]:
        if folders := self._folders_called(name):
            label = "folder" if len(folders) == 1 else "folders"
            quoted = ", ".join(f'"{folder}"' for folder in folders)
            yield Sense(None, f"the {label} {quoted}", frozenset(folders))
        yield from filter(None, map(self.pinned, synsets))

    def _folders_called(self, name: str) -> list[str]:
        """The same in number if there are any, since "glass" and "glasses" may both be here."""
        spellings = set(wordnet.spellings(name))
        matches = [
            folder
            for folder in self._named
            if spellings.intersection(wordnet.spellings(folder))
            and self._folders.any_pictures([folder])
        ]
        return [folder for folder in matches if squashed(folder) == squashed(name)] or matches


def name_and_synset(name: str, pin: str | None) -> tuple[str, str | None]:
    """What stills are looked up by.

    >>> name_and_synset("kitten", "name:cat"), name_and_synset("kitten", "n02121620")
    (('cat', None), ('kitten', 'n02121620'))
    """
    if pin and pin.startswith(BY_NAME) and (other := pin.removeprefix(BY_NAME)):
        return other, None
    return name, pin


def check_synset(synset: str) -> None:
    if synset not in nouns():
        raise SavlError(f'"{synset}" is not the id of a WordNet 3.0 noun, such as n02084071.')


def _meanings_of(folders: Iterable[str]) -> set[str]:
    return {synset for folder in folders for synset in wordnet.likely_meanings(folder)}
