"""The two ways in which a caller names a category. Each gives its id, or raises `SavlError`."""

from collections.abc import Callable

from savl.project.history import History

type Naming = Callable[[History, str], str]


def by_name(history: History, name: str) -> str:
    return history.require(name)


def by_id(history: History, id_: str) -> str:
    history.current(id_)
    return id_  # As it is, so that what was meant for one since merged away can be told apart.
