"""Parsers for options, which take a number however a spreadsheet's cell may have it."""


def seconds(text: str | float) -> float:
    """
    >>> seconds("1,5 s"), seconds("500ms")
    (1.5, 0.5)
    """
    from savl.tables.numbers import plain_time

    return float(plain_time(str(text)))


def share(text: str | float) -> float:
    """
    >>> share("0,8"), share("80%")
    (0.8, 0.8)
    """
    from savl.tables.numbers import plain_number

    plain = plain_number(str(text))
    return float(plain_number(plain[:-1])) / 100 if plain.endswith("%") else float(plain)
