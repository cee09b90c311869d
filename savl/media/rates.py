"""The one frame rate by which editors would know a stream."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise
from statistics import median_low

from av import AVRational

_NTSC = Fraction(1000, 1001)
_STANDARD_RATES = [
    *(Fraction(rate) for rate in (24, 25, 30, 48, 50, 60, 100, 120)),
    *(rate * _NTSC for rate in (24, 30, 48, 60, 120)),
]
_DEFAULT_RATE = Fraction(25)
_FASTEST_INTERLACED_RATE = 30
_FIELDS_IN_A_FRAME = 2
_SNAP_TOLERANCE = 0.03
# The usual rate of an unsteady stream is a rough figure, and editors take only standard ones.
_UNSTEADY_SNAP_TOLERANCE = 0.15
# Wide enough for film with pulldown flags, which declares 30 frames a second and holds 24.
_STEADY_TOLERANCE = 0.3


def exact(ratio: AVRational | None) -> Fraction | None:
    """One of FFmpeg's ratios, or None if it is not set."""
    return Fraction(ratio.num, ratio.den) if ratio else None


def nominal_rate(
    declared: Fraction | None, average: Fraction | None, times: Iterable[Fraction], interlaced: bool
) -> Fraction:
    """The declared rate if the average bears it out, or else the usual rate among `times`.

    >>> nominal_rate(Fraction(2997, 100), None, [], interlaced=False)
    Fraction(30000, 1001)
    """
    rate = declared or average or _DEFAULT_RATE
    steady = (
        average is not None and rate in _STANDARD_RATES and _near(rate, average, _STEADY_TOLERANCE)
    )
    gaps = [later - earlier for earlier, later in pairwise(sorted(set(times)))]
    if gaps and not steady and not _near(rate, usual := 1 / median_low(gaps), _STEADY_TOLERANCE):
        rate = _tidy(usual, _UNSTEADY_SNAP_TOLERANCE)
    rate = _tidy(rate, _SNAP_TOLERANCE)
    counts_fields = interlaced and rate > _FASTEST_INTERLACED_RATE
    return rate / _FIELDS_IN_A_FRAME if counts_fields else rate


def _tidy(rate: Fraction, tolerance: float) -> Fraction:
    """Remove the noise of measurement, but leave a deliberate rate such as 12.5 alone."""
    if rate < 1 or (rate * 2).denominator == 1 or (rate / _NTSC).denominator == 1:
        return rate
    standard = min(_STANDARD_RATES, key=lambda candidate: abs(candidate - rate))
    return standard if _near(rate, standard, tolerance) else Fraction(round(rate))


def _near(rate: Fraction, other: Fraction, tolerance: float) -> bool:
    return abs(rate - other) <= tolerance * other
