"""What a Dask worker runs. The scheduler imports this too, so the heavy imports come late."""

import pickle
import threading
from functools import lru_cache
from importlib.metadata import version
from typing import TYPE_CHECKING

from savl.errors import SavlError, explanation

if TYPE_CHECKING:
    from savl.pipeline.archive.intake import Failure
    from savl.pipeline.archive.pieces import Reading
    from savl.recognisers import Recogniser

_loading = threading.Lock()


class UnseenError(SavlError):
    """A worker does not have the file that the coordinator had."""


def pack_recogniser(recogniser: Recogniser, device: str) -> bytes:
    """Small enough to go with every piece, so that a worker may join at any time."""
    words = recogniser.codebook.words if recogniser.codebook else None
    return pickle.dumps((recogniser.name, recogniser.preset, words, recogniser.fingerprint, device))


def check_version(who: str, theirs: object, ours: str) -> None:
    if theirs != ours:
        has = f"has SAVL {theirs}" if isinstance(theirs, str) else "does not have SAVL"
        raise SavlError(f"{who} {has}. Install savl[cluster]=={ours} there, as it is here.")


def scan_piece(release: str, recogniser: bytes, piece: bytes) -> list[Reading | Failure]:
    """The arguments stay packed until it is known that this release can unpack them."""
    from distributed import get_worker

    from savl.media.content import content_id
    from savl.pipeline.archive.pieces import Piece, read_piece

    who = f"The worker {get_worker().address}"
    check_version(who, version("savl"), release)
    wanted: Piece = pickle.loads(piece)
    path = wanted.clip.path
    try:
        content = content_id(path)
    except (SavlError, OSError) as error:
        raise UnseenError(f"{who} cannot see the footage: {error}") from None
    if content != wanted.clip.content or wanted.clip.is_replaced():
        raise UnseenError(f"{who} sees a different file at {path}.")
    try:
        with _loading:
            loaded = _load(recogniser)
        return list(filter(None, read_piece(wanted, loaded, threads=1)))
    except Exception as error:  # The command would take an OSError for its own connection's.
        cause = explanation(error, "Describing a picture")
        raise SavlError(f"{who} cannot run the project's recogniser. {cause}") from None


@lru_cache(maxsize=2)
def _load(packed: bytes) -> Recogniser:
    """Once in a worker process, whose threads then share it."""
    from savl.features.codebook import Codebook
    from savl.pipeline.logbook import cap_threads
    from savl.recognisers import Recogniser

    name, preset, words, fingerprint, device = pickle.loads(packed)
    recogniser = Recogniser(name, preset, None if words is None else Codebook(words))
    recogniser.run_on(device)
    recogniser.use_threads(1)
    if recogniser.fingerprint != fingerprint:
        raise SavlError(f"Its model is {recogniser.fingerprint}, and the project's {fingerprint}.")
    cap_threads()
    return recogniser
