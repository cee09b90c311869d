"""What an operator types, in the one form in which it is stored and compared."""

import unicodedata


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
