"""Make SAVL's table of nouns from WordNet 3.0's database files.

    python scripts/make_noun_table.py /usr/share/wordnet

That is where Debian's wordnet-base puts them. The same files always give the same table. Their
formats are described in wndb(5WN) and cntlist(5WN), and the table's in savl.bootstrap.noun_table.
"""

import argparse
import textwrap
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from savl.bootstrap.noun_table import TABLE_PATH
from savl.bootstrap.spelling import squashed
from savl.files import written_whole

LICENCE_NAME = "WORDNET-LICENCE.txt"
GLOSS_LENGTH = 64
PHYSICAL_ENTITY = 1930
"""The offset of the synset above everything that can be seen or touched."""
PEOPLE_FILE = 18
"""The number of the lexicographer file noun.person."""
HYPERNYM, INSTANCE_OF = "@", "@i"
FIELDS_PER_POINTER = 4
HEXADECIMAL = 16


@dataclass(frozen=True)
class Synset:
    """A line of data.noun."""

    offset: int
    lexicographer_file: int
    words: list[str]
    sense_keys: list[str]
    parents: list[int]
    is_individual: bool
    gloss: str


class Usage(NamedTuple):
    """One word in one synset."""

    word: str
    offset: int
    place_in_synset: int
    sense_number: int
    tag_count: int


def is_licence(line: str) -> bool:
    """The database files open with the licence, indented."""
    return line.startswith(" ")


def records(path: Path) -> list[str]:
    return [line for line in path.read_text("ascii").splitlines() if not is_licence(line)]


def licence(wordnet: Path) -> str:
    numbered = takewhile(is_licence, (wordnet / "data.noun").read_text("ascii").splitlines())
    return "".join(line.strip().partition(" ")[2] + "\n" for line in numbered)


def parse_synset(line: str) -> Synset:
    fields, _, gloss = line.partition("|")
    offset, file, _, word_count, *rest = fields.split()
    words_end = 2 * int(word_count, HEXADECIMAL)
    words, lexical_ids = rest[:words_end:2], rest[1:words_end:2]
    pointers = rest[words_end + 1 :]
    links = list(zip(pointers[::FIELDS_PER_POINTER], pointers[1::FIELDS_PER_POINTER], strict=True))
    return Synset(
        offset=int(offset),
        lexicographer_file=int(file),
        words=words,
        sense_keys=[
            f"{word.lower()}%1:{file}:{int(lexical_id, HEXADECIMAL):02d}::"
            for word, lexical_id in zip(words, lexical_ids, strict=True)
        ],
        parents=[int(target) for symbol, target in links if symbol in (HYPERNYM, INSTANCE_OF)],
        is_individual=any(symbol == INSTANCE_OF for symbol, _ in links),
        gloss=gloss.partition(";")[0].strip(),
    )


def usages(wordnet: Path, synsets: dict[int, Synset]) -> Iterator[Usage]:
    counts = {key: int(count) for key, _, count in map(str.split, records(wordnet / "cntlist.rev"))}
    for lemma, _, sense_count, *rest in map(str.split, records(wordnet / "index.noun")):
        for sense_number, offset in enumerate(map(int, rest[-int(sense_count) :])):
            synset = synsets[offset]
            place = [word.lower() for word in synset.words].index(lemma)
            word = synset.words[place].replace("_", " ")
            yield Usage(word, offset, place, sense_number, counts.get(synset.sense_keys[place], 0))


def given_names(synsets: Iterable[Synset]) -> set[str]:
    """The first words of the full names of the people whom WordNet knows."""
    return {
        squashed(word.partition("_")[0])
        for synset in synsets
        if synset.is_individual and synset.lexicographer_file == PEOPLE_FILE
        for word in synset.words
        if "_" in word
    }


def text_column(lines: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def columns(wordnet: Path) -> dict[str, NDArray[np.generic]]:
    synsets = [parse_synset(line) for line in records(wordnet / "data.noun")]
    by_offset = {synset.offset: synset for synset in synsets}
    row_of = {offset: row for row, offset in enumerate(by_offset)}

    @cache
    def is_physical(offset: int) -> bool:
        return offset == PHYSICAL_ENTITY or any(map(is_physical, by_offset[offset].parents))

    def gloss(synset: Synset) -> str:
        # Glosses are most of the table's size. One that is left out is made up from the parent.
        if synset.parents and (synset.is_individual or not is_physical(synset.offset)):
            return ""
        return textwrap.shorten(synset.gloss, GLOSS_LENGTH, placeholder="...")

    # Counts come before sense numbers because spellings such as "hot dog" and "hotdog" are merged.
    used = sorted(
        usages(wordnet, by_offset),
        key=lambda usage: (squashed(usage.word), -usage.tag_count, usage.sense_number),
    )
    plurals = [map(squashed, line.split()) for line in records(wordnet / "noun.exc")]
    return {
        "offset_steps": np.diff(list(by_offset), prepend=0).astype("<u4"),
        "is_physical": np.array([is_physical(synset.offset) for synset in synsets]),
        "is_individual": np.array([synset.is_individual for synset in synsets]),
        "glosses": text_column(map(gloss, synsets)),
        "parent_counts": np.array([len(synset.parents) for synset in synsets], "u1"),
        "link_parents": np.array([row_of[p] for synset in synsets for p in synset.parents], "<u4"),
        "words": text_column(usage.word for usage in used),
        "usage_rows": np.array([row_of[usage.offset] for usage in used], "<u4"),
        "usage_counts": np.array([usage.tag_count for usage in used], "<u2"),
        "usage_places": np.array([usage.place_in_synset for usage in used], "u1"),
        "given_names": text_column(sorted(given_names(synsets))),
        "plurals": text_column(map(" ".join, plurals)),
    }


def write_table(wordnet: Path, table: Path) -> None:
    """Write an .npz file by hand, since NumPy reads LZMA but writes only the larger deflate."""
    with written_whole(table) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_LZMA) as archive:
        for name, column in columns(wordnet).items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, column, allow_pickle=False)
    table.with_name(LICENCE_NAME).write_text(licence(wordnet), "ascii")


def main() -> None:
    parser = argparse.ArgumentParser(description="Make SAVL's table of nouns from WordNet 3.0.")
    parser.add_argument("wordnet", type=Path, help="the folder that holds data.noun")
    parser.add_argument("-o", "--output", type=Path, default=TABLE_PATH, help="the table to write")
    arguments = parser.parse_args()
    write_table(arguments.wordnet, arguments.output)


if __name__ == "__main__":
    main()
