"""The one way in which functions are compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import ParamSpec, TypeVar, cast

import numba

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Sums may be reordered, which lets loops vectorise, but infinities keep their meaning.
_LIBERTIES = {"reassoc", "contract", "nsz", "arcp", "nnan"}


def compiled(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Compile `function` on first use, cache it on disk, and release the GIL while it runs."""
    dispatcher = numba.njit(nogil=True, error_model="numpy", fastmath=_LIBERTIES)(function)
    # With neither the install nor the user's cache writable, it is compiled in every run.
    with suppress(RuntimeError):
        dispatcher.enable_caching()
    return cast(Callable[Arguments, Result], dispatcher)
