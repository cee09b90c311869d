"""Numbers, times and answers, as people and spreadsheets write them."""

import re
from decimal import Decimal

from savl.errors import SavlError
from savl.typed import in_ascii, undecorated

_GROUPED_OR_DECIMAL = re.compile(r"[1-9]\d{0,2},\d{3}")
_GROUPED = re.compile(r"\d{1,3}([,.'’\s])\d{3}(\1\d{3})*(?!\1)[,.]\d+")
_DECIMAL_COMMA = re.compile(r"[\d:]+,\d+(E[+-]?\d\d?)?", re.IGNORECASE)
_SCIENTIFIC = re.compile(r"\d+(\.\d+)?E[+-]?\d\d?", re.IGNORECASE)
_SPACED = re.compile(r"[1-9]\d{0,2}(['’\s]\d{3})+")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,.])\d{3}(\1\d{3})*")
_WHOLE = re.compile(r"(\d{1,15})(\.0*)?", re.ASCII)
_ANSWERS = dict.fromkeys(("yes", "y", "true", "1"), True)
_ANSWERS |= dict.fromkeys(("no", "n", "false", "0"), False)
SECONDS_IN = {
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours", "時間"), Decimal(3600)),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes", "分", "′"), Decimal(60)),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds", "sek", "秒", "″"), Decimal(1)),
    **dict.fromkeys(("ms", "msec", "millisecond", "milliseconds"), Decimal("0.001")),
}
_UNIT = "|".join(sorted(SECONDS_IN, key=len, reverse=True))
_QUANTITY = re.compile(rf"([\d.,][\d.,'’\s]{{0,30}})({_UNIT})(?:\.\Z)?(?![^\W\d])\s*")
_DECIMAL = re.compile(r"\d+\.?\d*|\.\d+")


def plain_number(cell: str) -> str:
    """A number as a spreadsheet may write it, in digits and a point. Other text stays text.

    >>> [plain_number(cell) for cell in ("2,5", "1,234.5", "1.234,5", "1.5E+02", "0:01,250")]
    ['2.5', '1234.5', '1234.5', '150', '0:01.250']
    """
    cell = _without_separators(cell)
    return f"{Decimal(cell):f}" if _SCIENTIFIC.fullmatch(cell) else cell


def _without_separators(cell: str) -> str:
    cell = in_ascii(undecorated(cell))
    if _GROUPED_OR_DECIMAL.fullmatch(cell):
        decimal, grouped = cell.replace(",", "."), cell.replace(",", "")
        raise SavlError(f"{cell!r} could be {decimal} or {grouped}. Write whichever is meant.")
    if separated := _GROUPED.fullmatch(cell):
        cell = cell.replace(separated[1], "")
    if _SPACED.fullmatch(cell):
        cell = digits(cell)
    return cell.replace(",", ".") if _DECIMAL_COMMA.fullmatch(cell) else cell


def plain_time(text: str) -> str:
    """A time as a person may type it, in digits and a point. One with units becomes seconds.

    >>> [plain_time(text) for text in ("1,5 s", "1m30s", "250 ms", "30s 1m")]
    ['1.5', '90', '0.250', '30s 1m']
    """
    text = _without_separators(text)
    rest, seconds, last_unit = text.lower(), Decimal(0), Decimal("inf")
    while quantity := _QUANTITY.match(rest):
        number, unit = plain_number(quantity[1]), SECONDS_IN[quantity[2]]
        if unit >= last_unit or not _DECIMAL.fullmatch(number):
            break
        rest, seconds, last_unit = rest[quantity.end() :], seconds + Decimal(number) * unit, unit
    return text if rest or not text else f"{seconds:f}"


def whole_number(cell: str, column: str) -> int:
    """
    >>> [whole_number(cell, "frame") for cell in ("7", "7,00", "1,234", "1.234")]
    [7, 7, 1234, 1234]
    """
    plain = in_ascii(cell)
    plain = digits(plain) if _THOUSANDS.fullmatch(plain) else plain_number(plain)
    if not (whole := _WHOLE.fullmatch(plain)):
        raise SavlError(f"The column {column} must be a whole number, not {cell!r}.")
    return int(whole[1])


def yes_or_no(cell: str, column: str, *, blank: bool) -> bool:
    if (answer := _ANSWERS.get(plain_number(cell).casefold()) if cell else blank) is None:
        raise SavlError(f"The column {column} must be yes or no, not {cell!r}.")
    return answer


def digits(cell: str) -> str:
    return re.sub(r"\D", "", cell)
