"""What an operator types, in the one form in which it is stored and compared."""

from savl.typed import composed


def tidy(text: str) -> str:
    return " ".join(composed(text).split())
