"""The one way in which functions are compiled."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

import numba

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Sums may be reordered, which lets loops vectorise, but infinities keep their meaning.
_LIBERTIES = {"reassoc", "contract", "nsz", "arcp", "nnan"}


def compiled(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Compile `function` on first use, cache it on disk, and release the GIL while it runs."""
    decorate = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=_LIBERTIES)
    return cast(Callable[Arguments, Result], decorate(function))
