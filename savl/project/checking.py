"""Telling whether stored times are sound. An archive has millions, so they are checked in bulk."""

import re
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from savl.arrays import Doubles, Flags
from savl.project.packing import unpack_time

_TIME = rb"-?\d{1,40}+(?:/[1-9]\d{0,40}+)?+"
_ONE_TIME = re.compile(_TIME)
_TIMES = re.compile(rb"(?:%b(?: %b)*+)?+" % (_TIME, _TIME))


def checked_time(stored: bytes) -> Fraction:
    """Raises `ValueError` unless a column holds one time."""
    if not _ONE_TIME.fullmatch(stored):
        raise ValueError(stored)
    return unpack_time(stored.decode())


def seconds_in(columns: Sequence[bytes]) -> Doubles:
    """The one time that each column holds, or NaN where it holds anything else."""
    sound = [bool(_ONE_TIME.fullmatch(column)) for column in columns]
    seconds = np.full(len(columns), np.nan)
    seconds[sound] = _seconds(
        [each for each, is_sound in zip(columns, sound, strict=True) if is_sound]
    )
    return seconds


def are_in_order(columns: Sequence[bytes], starts: Doubles, ends: Doubles) -> Flags:
    """Whether each column holds times that rise, and lie from its start up to its end.

    >>> are_in_order([b"0 1/2", b"1 1/2", b"3", b"x", b""], np.zeros(5), np.ones(5)).tolist()
    [True, False, False, False, True]
    """
    legible = [_TIMES.fullmatch(column) and column for column in columns]
    counts = [column.count(b" ") + 1 if column else 0 for column in legible]
    seconds = _seconds(list(filter(None, legible)))
    owners = np.repeat(np.arange(len(columns)), counts)
    is_wrong = (seconds < starts[owners]) | (seconds >= ends[owners])
    is_wrong[1:] |= (np.diff(owners) == 0) & (np.diff(seconds) <= 0)
    sound = np.array([column is not None for column in legible], bool)
    sound[owners[is_wrong]] = False
    return sound


def _seconds(columns: Sequence[bytes]) -> Doubles:
    """All the times in some columns, none of which is empty or illegible."""
    text = b" ".join([*columns, b""])
    numbers: Doubles = np.fromstring(text.replace(b"/", b" "), sep=" ")
    letters = np.frombuffer(text, np.uint8)
    is_over = letters[(letters == ord("/")) | (letters == ord(" "))] == ord("/")
    is_under = np.roll(is_over, 1)
    numbers[is_over] /= numbers[is_under]
    return np.delete(numbers, is_under)
