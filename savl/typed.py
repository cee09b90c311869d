"""What keyboards and pasting do to text without changing what it means."""

import re
import unicodedata

# Soft hyphens, zero-width spaces, byte-order marks and marks of direction. Joiners are part of the
# spelling in Persian and in emoji, so they go only from the ends.
_INVISIBLE = re.compile(
    r"[\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
    r"|\A[\u200c\u200d]+|[\u200c\u200d]\Z"
)
_DECORATED = re.compile(r"[“„«]([^“”«»]+)[”“»]|\u2018([^\u2018]+)’|\*\*([^*]+)\*\*|`([^`]+)`")
_PUNCTUATION = {
    "\N{MINUS SIGN}": "-",
    "\N{EN DASH}": "-",
    "\N{RATIO}": ":",
    "\N{IDEOGRAPHIC FULL STOP}": ".",
    "\N{ARABIC DECIMAL SEPARATOR}": ".",
}


def composed(text: str) -> str:
    """Text with its accents joined to their letters. A Mac stores file names with them apart."""
    return unicodedata.normalize("NFC", text)


def visible(text: str) -> str:
    """Text without the characters that cannot be seen, or spaces at its ends."""
    return (text if text.isascii() else _INVISIBLE.sub("", text.strip())).strip()


def undecorated(text: str) -> str:
    """Visible text without the curly quotation marks or Markdown's emphasis around all of it.

    >>> [undecorated(text) for text in ("“car”", "**car**", "“a” or “b”")]
    ['car', 'car', '“a” or “b”']
    """
    text = visible(text)
    return "".join(match.groups("")).strip() if (match := _DECORATED.fullmatch(text)) else text


def in_ascii(text: str) -> str:
    """Visible text with any script's digits, and full-width letters and signs, in ASCII."""
    return text.strip() if text.isascii() else "".join(map(_ascii_form, visible(text)))


def _ascii_form(letter: str) -> str:
    if letter.isdecimal():
        return str(unicodedata.decimal(letter))
    if unicodedata.east_asian_width(letter) == "F":
        return unicodedata.normalize("NFKC", letter)
    return _PUNCTUATION.get(letter, letter)
