"""The events that a change to the categories comes to, checked before any is saved.

Categories are named by id. `steps.take` saves the events of one edit so that it can be undone.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from savl.bootstrap.senses import BY_NAME, check_synset, name_and_synset
from savl.errors import SavlError
from savl.project.categories import (
    MAX_DESCRIPTION_LENGTH,
    Category,
    check_together,
    free_keys,
    identity,
)
from savl.project.events import (
    SETTING_UP,
    CategoriesMerged,
    CategoryAdded,
    CategoryChanged,
    CategoryMoved,
    CategoryRemoved,
    Event,
)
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
            changed[id_] = _restated(history.categories[id_], category)
    return [
        *(
            CategoryChanged(category=id_, details=details, step=SETTING_UP)
            for id_, details in changed.items()
            if details != history.categories[id_]
        ),
        *(
            CategoryAdded(details=details, step=SETTING_UP)
            for details in _joining({**history.categories, **changed}.values(), added)
        ),
    ]


def adding(history: History, category: Category, parent: str | None = None) -> list[Event]:
    [details] = _joining(history.categories.values(), [category])
    return [CategoryAdded(details=details, parent=parent and history.current(parent))]


def changing(history: History, id_: str, details: Category) -> list[Event]:
    _check_exists(history, id_)
    details = _checked(details)
    check_together([*_besides(history, [id_]), details])
    is_so = details == history.categories[id_]
    return [] if is_so else [CategoryChanged(category=id_, details=details)]


def renamed(category: Category, name: str, *, has_stills: bool, reads_text: bool) -> Category:
    """Under another name, but recognised as before.

    Stills are found by a category's name, and a model that reads text is prompted with it. The old
    name goes on doing each job that it did, as the pinned sense or as the description.
    """
    new = replace(category, name=name).checked()
    if category.manual or identity(new.name) == identity(category.name):
        return new
    if has_stills:
        pin = category.synset or BY_NAME + category.name
        new = replace(new, synset=None if identity(pin) == identity(BY_NAME + new.name) else pin)
    if reads_text:
        prompt = _prompt(category)
        is_name = identity(prompt) == identity(_prompt(Category(new.name)))
        new = replace(new, description="" if is_name else prompt)
    return new


def moving(history: History, id_: str, parent: str | None) -> list[Event]:
    """Put a category under another, or with None at the top. Its descendants go with it."""
    id_, parent = history.current(id_), parent and history.current(parent)
    if parent and id_ in history.tree.lineage(parent):
        name, under = (history.categories[each].name for each in (id_, parent))
        where = "itself" if id_ == parent else f"{under!r}, which is inside it"
        raise SavlError(f"{name!r} cannot go inside {where}: that would make a cycle.")
    is_there = parent == history.tree.parent(id_)
    return [] if is_there else [CategoryMoved(category=id_, parent=parent)]


def removing(history: History, id_: str) -> list[Event]:
    """Its children take its place."""
    _check_exists(history, id_)
    return [CategoryRemoved(category=id_)]


def merging(history: History, ids: Sequence[str], into: Category) -> list[Event]:
    """Make some categories one. `into` is new, one of them, or their parent."""
    tree, members = history.tree, list(dict.fromkeys(map(history.current, ids)))
    named = history.find(into.name)
    if named and named not in members and all(named in tree.lineage(id_) for id_ in members):
        members.append(named)
    if len(members) < 2:
        raise SavlError("Name at least two different categories to merge.")
    if named in members:
        details = _restated(history.categories[named], into)
        members.sort(key=lambda id_: id_ != named)
    else:
        merged = [history.categories[id_] for id_ in members]
        description = into.description or _joint_description(merged)
        details = _restated(Category(into.name, merged[0].key, description), into)
    # Learning goes on if any of them was learnt, so that no example is lost.
    manual = all(history.categories[id_].manual for id_ in members)
    details = _checked(replace(details, manual=manual))
    check_together([*_besides(history, members), details])
    widest = next(id_ for id_ in reversed(tree.lineage(members[0])) if id_ in members)
    others = tuple(id_ for id_ in members if id_ != widest)
    return [CategoriesMerged(category=widest, others=others, details=details)]


def splitting(history: History, id_: str, parts: Sequence[Category]) -> list[Event]:
    """Give a category some kinds. It keeps whatever of the operator's is not sorted into them.

    If one of the parts has the category's own name, the others are put beside it instead.
    """
    whole = history.categories[id_ := history.current(id_)]
    if len(parts) < 2:
        raise SavlError(f"Name at least two categories to split {whole.name!r} into.")
    check_together(part.checked() for part in parts)
    new = [part for part in parts if identity(part.name) != identity(whole.name)]
    parent = id_ if len(new) == len(parts) else history.tree.parent(id_)
    new = [replace(part, manual=part.manual or whole.manual) for part in new]
    return [
        CategoryAdded(details=details, parent=parent, split_from=id_)
        for details in _joining(history.categories.values(), new)
    ]


def _joining(present: Iterable[Category], new: Iterable[Category]) -> list[Category]:
    """New categories, checked against those present, and each with a key if one is free."""
    new = [_checked(category) for category in new]
    check_together(everything := [*present, *new])
    keys = iter(free_keys(everything))
    return [replace(category, key=category.key or next(keys, None)) for category in new]


def _prompt(category: Category) -> str:
    return category.description or category.name.replace("_", " ")


def _joint_description(categories: Sequence[Category]) -> str:
    """A description takes the name's place, so if any has one, it must speak for them all."""
    if not any(category.description for category in categories):
        return ""
    joint = " or ".join(dict.fromkeys(map(_prompt, categories)))
    if len(joint) > MAX_DESCRIPTION_LENGTH:
        raise SavlError(
            f"Together their descriptions have more than {MAX_DESCRIPTION_LENGTH} characters. "
            "Shorten them first."
        )
    return joint


def _restated(category: Category, wanted: Category) -> Category:
    """With whatever details `wanted` states, but its name spelt as it was."""
    stated = {field: value for field, value in vars(wanted).items() if value and field != "name"}
    return replace(category, **stated)


def _besides(history: History, ids: Sequence[str]) -> list[Category]:
    return [category for id_, category in history.categories.items() if id_ not in ids]


def _check_exists(history: History, id_: str) -> None:
    """What was meant for a category that has been merged away is not done to the merged one."""
    if id_ not in history.categories:
        raise SavlError("That category no longer exists.")


def _checked(category: Category) -> Category:
    _, synset = name_and_synset(category.name, category.synset)
    if synset:
        check_synset(synset)
    return category.checked()
