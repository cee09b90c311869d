"""Parsers for options, which take a number however a spreadsheet's cell may have it."""

from typer import BadParameter


def seconds(text: str | float) -> float:
    """
    >>> seconds("1,5 s"), seconds("500ms")
    (1.5, 0.5)
    """
    from savl.tables.numbers import plain_time

    return _number(plain_time(str(text)))


def share(text: str | float) -> float:
    """
    >>> share("0,8"), share("80%")
    (0.8, 0.8)
    """
    from savl.tables.numbers import plain_number

    plain = plain_number(str(text))
    return _number(plain_number(plain[:-1])) / 100 if plain.endswith("%") else _number(plain)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError as error:
        raise BadParameter(f"{text!r} is not a number.") from error
