"""What a category's name means, according to WordNet."""

from collections import Counter
from functools import cache

from savl.bootstrap.noun_table import Usage, nouns
from savl.bootstrap.spelling import forms, squashed

_COLLECTIVES = {"people": ["person"], "folk": ["person"], "folks": ["person"]}
"""Plurals in everyday use that WordNet knows only as the names of groups."""

_SHARE_OF_RIVAL = 0.5
"""How common a sense must be, beside the commonest that it competes with, to be assumed."""

_SHARE_OF_ABSTRACT_RIVAL = 0.1
"""The same for a physical sense beside an abstract one, which is less likely to be filmed."""

_EVERYDAY_COUNT = 5
"""How often a sense must occur in WordNet's tagged texts to count as an everyday one."""

_SHORTEST_COMPOUND_PART = 3


def spellings(name: str) -> list[str]:
    """The name without case or spacing, then whatever it might be the plural of."""
    return forms(name, nouns().irregular_plurals | _COLLECTIVES)


def meanings(name: str) -> list[str]:
    """Every noun synset that the name can stand for, the likely ones first."""
    every = [usage.synset for form in spellings(name) for usage in nouns().usages(form)]
    return list(dict.fromkeys(likely_meanings(name) + every))


def likely_meanings(name: str) -> list[str]:
    """The synsets that may be assumed without asking, best first.

    A name is read as a plural only if it is no physical thing as it stands: "glasses" are
    spectacles, but "shoes" are footwear and not a predicament.

    >>> likely_meanings("aeroplanes")
    ['n02691156']
    >>> likely_meanings("Anna")
    []
    """
    likely: list[Usage] = []
    for form in spellings(name):
        usages = [usage for usage in nouns().usages(form) if not usage.is_individual]
        if form == squashed(name) and _may_be_someone(form, usages):
            if name.strip().istitle():
                return []
            usages = [usage for usage in usages if usage.is_headword]
        likely += [usage for usage in usages if _is_likely(usage, usages)]
        if any(usage.is_physical for usage in likely):
            break
    likely.sort(key=lambda usage: not usage.is_physical)
    return list(dict.fromkeys(_as_commonly_meant(usage) for usage in likely))


def member_of(name: str) -> str:
    """One of a collective, or else the name itself: whoever logs "people" wants one person too.

    >>> member_of("People"), member_of("woods")
    ('person', 'woods')
    """
    return _COLLECTIVES.get(squashed(name), [name])[0]


def definition(synset: str) -> str:
    """The synset's words and what they mean, for an operator to read.

    >>> definition("n03790512")
    'motorcycle, bike: a motor vehicle with two wheels and a strong frame'
    """
    table = nouns()
    gloss = table.gloss(synset) or f"a kind of {table.words(table.parents(synset)[0])[0]}"
    return f"{', '.join(table.words(synset))}: {gloss}"


def kinds_of(name: str, limit: int) -> list[str]:
    """The commonest everyday words for kinds of the named thing; few or none for a narrow name.

    A kind ranks by how often its own word is used, times how often it or any of its hyponyms is:
    that favours words that are both familiar and broad. Depth is ignored, because it measures
    zoology rather than familiarity: "horse" is seven links below "animal".

    >>> kinds_of("people", 2)
    ['man', 'woman']
    """
    likely = likely_meanings(name)
    if not likely:
        return []
    usages = nouns().usages_below(likely[0], _EVERYDAY_COUNT)
    mentions: Counter[str] = Counter()
    for usage in usages:
        mentions.update(dict.fromkeys(nouns().ancestors(usage.synset), usage.count))
    kinds = sorted(
        filter(_stands_alone, usages), key=lambda kind: -kind.count * mentions[kind.synset]
    )
    return [kind.word for kind in kinds[:limit]]


def _stands_alone(usage: Usage) -> bool:
    """Whether the word and the sense each bring the other to mind first, with no context."""
    is_first_sense = nouns().usages(squashed(usage.word))[0] == usage
    return is_first_sense and usage.is_headword and usage.word.islower()


def _may_be_someone(form: str, usages: list[Usage]) -> bool:
    """Whether people are called this and it is no everyday word: "john", but not "bird"."""
    return form in nouns().given_names and all(usage.count < _EVERYDAY_COUNT for usage in usages)


def _is_likely(usage: Usage, senses: list[Usage]) -> bool:
    """Whether a sense holds its own among all the senses of its word."""
    is_nickname = not usage.is_headword and any(sense.is_headword for sense in senses)
    if is_nickname and usage.count == 0:
        return False

    def share_needed(rival: Usage) -> float:
        outranks = usage.is_physical and not rival.is_physical
        return _SHARE_OF_ABSTRACT_RIVAL if outranks else _SHARE_OF_RIVAL

    # Most senses were never tagged; adding one to every count makes them comparable.
    return all(usage.count + 1 >= share_needed(rival) * (rival.count + 1) for rival in senses)


def _as_commonly_meant(usage: Usage) -> str:
    """The usage's synset, or its parent where the word is only another way to say the parent.

    WordNet draws distinctions that speakers do not. The parent's own words give these away: they
    include the word's plural (a cow is one of "cattle, cows"), or the word is a blend of two of
    them ("motorbike", a minibike to WordNet, from "motorcycle, bike").
    """
    word = squashed(usage.word)
    for parent in nouns().parents(usage.synset):
        names = [squashed(name) for name in nouns().words(parent)]
        if any(word in forms(name, {})[1:] for name in names) or _is_blend(word, names):
            return parent
    return usage.synset


def _is_blend(word: str, names: list[str]) -> bool:
    """Whether the word is one of the names, behind the first part of a compound among them."""
    modifiers = [word.removesuffix(name) for name in names if name != word and word.endswith(name)]
    endings = [
        name.removeprefix(modifier)
        for modifier in modifiers
        for name in names
        if len(modifier) >= _SHORTEST_COMPOUND_PART and name != word and name.startswith(modifier)
    ]
    return any(len(end) >= _SHORTEST_COMPOUND_PART and nouns().usages(end) for end in endings)


def are_alternatives(one: str, other: str) -> bool:
    """Whether both names are known nouns, and neither is a kind of the other.

    >>> [are_alternatives("dog", name) for name in ("cats", "animal", "poodle", "Anna")]
    [True, False, False, False]
    """
    (own, above), (others_own, others_above) = _lineage(one), _lineage(other)
    return (
        bool(own and others_own) and own.isdisjoint(others_above) and others_own.isdisjoint(above)
    )


@cache
def _lineage(name: str) -> tuple[frozenset[str], frozenset[str]]:
    """A name's likely senses, and those together with everything that they are kinds of."""
    senses = likely_meanings(name)
    return frozenset(senses), frozenset().union(*map(nouns().ancestors, senses))
