"""The one way in which functions are compiled."""

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import numba
from numba.core.caching import IndexDataCacheFile
from numba.core.serialize import dumps

# Sums may be reordered, which lets loops vectorise, but infinities keep their meaning.
_LIBERTIES = {"reassoc", "contract", "nsz", "arcp", "nnan"}


def compiled[**Arguments, Result](
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    """Compile `function` on first use, cache it on disk, and release the GIL while it runs."""
    dispatcher = numba.njit(nogil=True, error_model="numpy", fastmath=_LIBERTIES)(function)
    # With neither the install nor the user's cache writable, it is compiled in every run.
    with suppress(RuntimeError):
        dispatcher.enable_caching()
        cache = cast(Any, dispatcher)._cache
        cache._cache_file = _CheckedFiles(cache._cache_file)
    return cast(Callable[Arguments, Result], dispatcher)


class _CheckedFiles:
    """Numba's own cache would run damaged machine code, and fail the caller on a full disk."""

    def __init__(self, files: IndexDataCacheFile) -> None:
        self._files = files

    def load(self, key: object) -> Any:
        try:
            if (entry := self._files.load(key)) is None:
                return None
            checksum, content = entry
            return pickle.loads(content) if checksum == zlib.crc32(content) else None
        except Exception:  # Unpickling damaged bytes can raise anything.
            self.flush()
            return None

    def save(self, key: object, code: object) -> None:
        content = dumps(code)
        with suppress(Exception):  # Even saving reads the index, which may be beyond repair.
            self._files.save(key, (zlib.crc32(content), content))

    def flush(self) -> None:
        with suppress(OSError):
            self._files.flush()
