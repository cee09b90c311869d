"""How long work reports on itself without knowing who is watching."""

from collections.abc import Callable

type Progress = Callable[[str, float, float], None]
"""Called with what is being done, how much of it is done, and how much there is in all."""


def unwatched(task: str, done: float, total: float) -> None:
    """The `Progress` that shows nothing."""
