"""The events that a change to the list of categories comes to, checked before any is saved."""

from collections.abc import Iterable
from dataclasses import replace

from savl.bootstrap.senses import check_synset
from savl.project.categories import Category, check_together, free_keys
from savl.project.events import CategoryAdded, CategoryChanged, Event
from savl.project.history import History


def ensuring(history: History, wanted: Iterable[Category]) -> list[Event]:
    """Add the categories that are new, and give the others whatever details `wanted` states."""
    wanted = [_checked(category) for category in wanted]
    check_together(wanted)
    changed: dict[str, Category] = {}
    added = []
    for category in wanted:
        if (id_ := history.find(category.name)) is None:
            added.append(category)
        else:
            stated = {field: value for field, value in vars(category).items() if value}
            del stated["name"]
            changed[id_] = replace(history.categories[id_], **stated)
    everything = [*(history.categories | changed).values(), *added]
    check_together(everything)
    keys = iter(free_keys(everything))
    return [
        *(
            CategoryChanged(category=id_, details=details)
            for id_, details in changed.items()
            if details != history.categories[id_]
        ),
        *(CategoryAdded(details=replace(c, key=c.key or next(keys, None))) for c in added),
    ]


def adding(history: History, category: Category) -> list[Event]:
    check_together([*history.categories.values(), category.checked()])
    return ensuring(history, [category])


def changing(history: History, id_: str, details: Category) -> list[Event]:
    details = _checked(details)
    others = [category for other, category in history.categories.items() if other != id_]
    check_together([*others, details])
    return [CategoryChanged(category=id_, details=details)]


def _checked(category: Category) -> Category:
    if category.synset:
        check_synset(category.synset)
    return category.checked()
