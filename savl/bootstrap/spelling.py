"""When two spellings are the same noun: case, spacing and number."""

import re
from collections.abc import Mapping, Sequence

from savl.typed import composed

_SEPARATORS = re.compile(r"[\s_-]+")

_PLURAL_ENDINGS = (
    ("s", ""),
    ("ses", "s"),
    ("xes", "x"),
    ("zes", "z"),
    ("ches", "ch"),
    ("shes", "sh"),
    ("men", "man"),
    ("ies", "y"),
)
"""The rules of detachment for nouns in WordNet's morphy(7WN)."""


def squashed(name: str) -> str:
    """The name without case or spacing.

    >>> squashed("Hot-Dog") == squashed("hot_dog") == "hotdog"
    True
    """
    return _SEPARATORS.sub("", composed(name).casefold())


def forms(name: str, irregular_plurals: Mapping[str, Sequence[str]]) -> list[str]:
    """The squashed name, then whatever it might be the plural of, word or not.

    >>> forms("Buses", {})
    ['buses', 'buse', 'bus']
    >>> forms("snow geese", {"geese": ["goose"]})
    ['snowgeese', 'snowgoose']
    """
    whole = squashed(name)
    last_word = _SEPARATORS.split(composed(name).casefold().strip())[-1]
    found = [whole]
    for plural in (whole, last_word):
        found += [whole.removesuffix(plural) + one for one in irregular_plurals.get(plural, ())]
    if not whole.endswith("ss"):
        found += [
            whole.removesuffix(plural) + one
            for plural, one in _PLURAL_ENDINGS
            if whole.endswith(plural)
        ]
    return [form for form in dict.fromkeys(found) if form]
