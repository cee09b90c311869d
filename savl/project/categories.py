"""Categories, and the rules for their names and keys."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from savl.errors import SavlError
from savl.project.text import tidy
from savl.tables.markdown import is_fence
from savl.typed import in_ascii, undecorated, visible

MAX_CATEGORIES = 200
MAX_NAME_LENGTH = 100
MAX_DESCRIPTION_LENGTH = 300
NOTHING_HERE_KEY = "0"
SHORTCUT_KEYS = frozenset("bcefgjklmnors")
"""The letters of the console's shortcuts. A category has one only if the user chooses it."""
PAGE_KEY = "."
_KEYS = "123456789qwertyuiopasdfghjklzxcvbnm"


@dataclass(frozen=True)
class Category:
    name: str
    key: str | None = None
    """A letter or digit. One is assigned if this is left out and any is free."""
    description: str = ""
    synset: str | None = None
    """The WordNet sense whose stills it starts from, if not the likeliest."""
    manual: bool = False
    """Logged by hand and never learnt."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `NAME[: DESCRIPTION][=KEY]`.

        >>> category = Category.parse("map: a weather map=M").checked()
        >>> category.name, category.description, category.key
        ('map', 'a weather map', 'm')
        """
        if is_fence(text):
            raise SavlError(f"{text!r} is a code fence, not a category.")
        rest, _, key = text.rpartition("=") if "=" in text else (text, "", None)
        if key and len(tidy(visible(key))) > 1:
            raise SavlError(
                f"The key, after the last = of {text!r}, must be one letter or digit. "
                f"If the = belongs to the name, add a key after it, as in {text + '=k'!r}."
            )
        name, _, description = rest.partition(": ")
        return cls(name, key, description)

    def checked(self) -> Self:
        """A tidy copy, or a `SavlError` if it could not be used."""
        name, description = tidy(visible(self.name)), tidy(self.description)
        key = None if self.key is None else tidy(visible(self.key)).lower()
        if not name:
            raise SavlError("A category needs a name.")
        if len(name) > MAX_NAME_LENGTH:
            raise SavlError(f"A category's name may have at most {MAX_NAME_LENGTH} characters.")
        if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name + description):
            raise SavlError(f"The category {name!r} holds characters that are not text.")
        if len(description) > MAX_DESCRIPTION_LENGTH:
            raise SavlError(f"A description may have at most {MAX_DESCRIPTION_LENGTH} characters.")
        if key is not None and not (len(key) == 1 and key.isalnum()):
            raise SavlError(f"The key for {name!r} must be one letter or digit, not {self.key!r}.")
        if key == NOTHING_HERE_KEY:
            raise SavlError(f'{name!r} cannot have the key {key}, which means "nothing here".')
        return replace(self, name=name, key=key, description=description)


def identity(name: str) -> str:
    """What two spellings of one category share: "Car" and "car " are the same."""
    return tidy(name).casefold()


def likeness(name: str) -> str:
    """What a name has in common with itself as another keyboard or a paste may give it.

    >>> likeness("“Children’s TV.”") == likeness("children's tv")
    True
    """
    return identity(in_ascii(undecorated(name))).replace("’", "'").removesuffix(".")


def check_together(categories: Iterable[Category]) -> None:
    """Refuse a list in which a name or a key appears twice."""
    names: set[str] = set()
    owners: dict[str | None, str] = {}
    for category in categories:
        if identity(category.name) in names:
            raise SavlError(f"There is already a category called {category.name!r}.")
        if category.key and category.key in owners:
            raise SavlError(
                f"The key {category.key!r} is given to both {owners[category.key]!r} "
                f"and {category.name!r}."
            )
        names.add(identity(category.name))
        owners[category.key] = category.name
        if len(names) > MAX_CATEGORIES:
            raise SavlError(f"A project may have at most {MAX_CATEGORIES} categories.")


def free_keys(categories: Iterable[Category]) -> list[str]:
    taken = {*SHORTCUT_KEYS, *(category.key for category in categories)}
    return [key for key in _KEYS if key not in taken]


def key_sequence(place: int) -> str:
    """The keys that stand in for a key of a category's own. Each full stop turns a page.

    >>> key_sequence(0), key_sequence(9), key_sequence(35)
    ('.1', '.q', '..1')
    """
    page, index = divmod(place, len(_KEYS))
    return PAGE_KEY * (page + 1) + _KEYS[index]
