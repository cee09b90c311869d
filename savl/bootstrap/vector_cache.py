"""Each picture's feature vector, computed once."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from savl.arrays import Floats
from savl.files import remembered, version_of

type Describe = Callable[[Path], Floats | None]
"""Gives a picture's feature vector, or None if it is unreadable."""

_STORED_TYPE = np.dtype("<f2")


class VectorCache:
    """Vectors kept in `folder`. A picture that changes is described again."""

    def __init__(self, folder: Path, describe: Describe) -> None:
        self._folder = folder
        self._describe = describe
        self._seen: dict[bytes, bytes] = {}

    def vector(self, picture: Path) -> Floats | None:
        """The picture's vector, the same whether fresh or cached, or None if it is unreadable."""
        try:
            key = version_of(picture)
        except OSError:
            return None

        def describe() -> bytes:
            vector = self._describe(picture)
            return b"" if vector is None else vector.astype(_STORED_TYPE).tobytes()

        self._seen[key] = numbers = self._seen.get(key) or remembered(self._folder, key, describe)
        return np.frombuffer(numbers, _STORED_TYPE).astype(np.float32) if numbers else None
