"""A codebook from a user's own stills."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from savl.arrays import Picture
from savl.bootstrap.stills import sample_paths
from savl.errors import SavlError
from savl.features.bag_of_words import BagOfWordsSettings, at_working_size
from savl.features.codebook import Codebook
from savl.features.vocabulary import learn_codebook
from savl.media.pictures import read_picture
from savl.progress import Progress


def codebook_from(stills: Path, words: int, pictures: int, progress: Progress) -> Codebook:
    paths, side = sample_paths(stills, pictures), BagOfWordsSettings().longest_side

    def readable() -> Iterator[Picture]:
        for done, path in enumerate(paths, 1):
            with suppress(SavlError):
                yield at_working_size(read_picture(path), side)
            progress("Reading stills", done, len(paths))

    return learn_codebook(readable(), words)
