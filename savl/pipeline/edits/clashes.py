"""Edits that were begun before someone else's was saved."""

from collections.abc import Mapping

from savl.errors import SavlError

_IN_WORDS = {
    "start": "in point",
    "end": "out point",
    "synset": "choice of stills",
    "manual": "“manual only”",
}


def changed_fields[T](
    subject: str, seen: object, wanted: Mapping[str, T], current: object
) -> dict[str, T]:
    """Of the `wanted` values, those that an operator has altered from what they had `seen`.

    Raises:
        SavlError: One of those fields has meanwhile been given yet another value.
    """
    altered = {field: value for field, value in wanted.items() if value != getattr(seen, field)}
    clashes = [
        _IN_WORDS.get(field, field)
        for field, value in altered.items()
        if getattr(current, field) not in (getattr(seen, field), value)
    ]
    if clashes:
        raise SavlError(f"Someone else has just changed this {subject}’s {' and '.join(clashes)}.")
    return altered
