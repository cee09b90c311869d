"""High dynamic range and wide colour, brought within what an ordinary screen shows.

The curves and primaries are those of ITU-T H.273 and ITU-R BT.2100. FFmpeg's own tone mapping
takes seconds to set up for each size of picture, so this is two tables and a matrix, and each
primary is mapped by itself.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple, cast

import cv2
import numpy as np
from av import VideoFrame
from av.video.reformatter import ColorPrimaries, ColorTrc
from numpy.typing import NDArray

from savl.arrays import Doubles, Picture

type Signal = Picture | NDArray[np.uint16]
"""R′, G′ and B′ as they were coded, over the whole range of their type."""

HDR_TRANSFERS = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)

_WHITE_NITS = 203
"""A white card's brightness in HDR, by ITU-R BT.2408."""
_KNEE = 0.5
"""Light up to this share of white is left alone, and all above is squeezed into the rest."""
_SCREEN_GAMMA = 2.4

_PQ_PEAK_NITS = 10_000
_PQ_M1, _PQ_M2 = 2610 / 16384, 2523 / 32
_PQ_C1, _PQ_C2, _PQ_C3 = 3424 / 4096, 2413 / 128, 2392 / 128
_HLG_PEAK_NITS, _HLG_GAMMA = 1000, 1.2
_HLG_A, _HLG_B, _HLG_C = 0.17883277, 0.28466892, 0.55991073
_BT709_ALPHA, _BT709_TOE, _BT709_SLOPE, _BT709_POWER = 1.0993, 0.08124, 4.5, 0.45

_UNUSUAL_CURVES: dict[int, Callable[[Doubles], Doubles]] = {
    ColorTrc.LINEAR: lambda signal: signal,
    ColorTrc.LOG: lambda signal: (signal > 0) * 10 ** (2 * (signal - 1)),
    ColorTrc.LOG_SQRT: lambda signal: (signal > 0) * 10 ** (2.5 * (signal - 1)),
    ColorTrc.SMPTE428: lambda signal: 52.37 / 48 * signal**2.6,
}

_D65 = 0.3127, 0.3290
_BT709 = (0.64, 0.33), (0.30, 0.60), (0.15, 0.06)
_P3 = (0.680, 0.320), (0.265, 0.690), (0.150, 0.060)
_WIDE_PRIMARIES: dict[int, tuple[tuple[float, float], ...]] = {
    ColorPrimaries.BT470M: ((0.67, 0.33), (0.21, 0.71), (0.14, 0.08)),
    ColorPrimaries.FILM: ((0.681, 0.319), (0.243, 0.692), (0.145, 0.049)),
    ColorPrimaries.BT2020: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),
    ColorPrimaries.SMPTE431: _P3,
    ColorPrimaries.SMPTE432: _P3,
}
"""The x and y of red, green and blue. Standard definition's are shown as BT.709's, as is usual."""
_XYZ = ColorPrimaries.SMPTE428

_BRIGHTEST_BYTE, _BRIGHTEST_LIGHT = 2**8 - 1, 2**16 - 1


class Light(NamedTuple):
    """How a picture codes its light, by FFmpeg's numbers."""

    transfer: int
    primaries: int

    @property
    def needs_deep_signal(self) -> bool:
        """Whether eight bits would leave bands in the shadows."""
        return self.transfer == ColorTrc.LINEAR


def light_of(decoded: VideoFrame) -> Light | None:
    """None for a frame that can be shown as it is, as one with meaningless tags is."""
    transfer, primaries = decoded.color_trc, decoded.color_primaries
    is_wide = primaries in _WIDE_PRIMARIES or primaries == _XYZ
    if transfer in HDR_TRANSFERS:
        is_stated = is_wide or primaries == ColorPrimaries.BT709
        return Light(transfer, primaries if is_stated else ColorPrimaries.BT2020)
    if not is_wide and transfer not in _UNUSUAL_CURVES:
        return None
    # The scaler itself converts a cinema package's pixels.
    return None if decoded.format.name.startswith("xyz") else Light(transfer, primaries)


def for_ordinary_screen(signal: Signal, light: Light) -> Picture:
    table = _to_light(light.transfer, np.iinfo(signal.dtype).max)
    linear = cv2.LUT(signal, table) if signal.dtype == np.uint8 else table.take(signal)
    # In whole numbers, so that colours beyond BT.709 are clipped on the way.
    in_bt709 = cv2.transform(linear, _to_bt709(light.primaries))
    return _from_light().take(cast(NDArray[np.uint16], in_bt709))


def linear_light(transfer: int, signal: Doubles) -> Doubles:
    """The light that a signal from 0 to 1 was made from, as a share of the brightest."""
    if transfer == ColorTrc.SMPTE2084:
        root = signal ** (1 / _PQ_M2)
        return (np.maximum(root - _PQ_C1, 0) / (_PQ_C2 - _PQ_C3 * root)) ** (1 / _PQ_M1)
    if transfer == ColorTrc.ARIB_STD_B67:
        highlights = (np.exp((signal - _HLG_C) / _HLG_A) + _HLG_B) / 12
        return np.where(signal <= 1 / 2, signal**2 / 3, highlights)
    if curve := _UNUSUAL_CURVES.get(transfer):
        return curve(signal)
    highlights = ((signal + _BT709_ALPHA - 1) / _BT709_ALPHA) ** (1 / _BT709_POWER)
    return np.where(signal < _BT709_TOE, signal / _BT709_SLOPE, highlights)


def to_xyz(primaries: int) -> Doubles:
    """The matrix from linear RGB to CIE XYZ, which takes any white to the screen's own."""
    if primaries == _XYZ:
        return np.eye(3)
    points = np.array(
        [(x, y, 1 - x - y) for x, y in (*_WIDE_PRIMARIES.get(primaries, _BT709), _D65)]
    )
    colours, white = points[:-1].T, points[-1] / _D65[1]
    return cast(Doubles, colours * np.linalg.solve(colours, white))


@cache
def _to_bt709(primaries: int) -> Doubles:
    return np.linalg.inv(to_xyz(ColorPrimaries.BT709)) @ to_xyz(primaries)


@cache
def _to_light(transfer: int, brightest: int) -> NDArray[np.uint16]:
    signal = np.linspace(0, 1, brightest + 1)
    light = linear_light(transfer, signal)
    if transfer == ColorTrc.SMPTE2084:
        light = _squeezed(_PQ_PEAK_NITS * light / _WHITE_NITS)
    elif transfer == ColorTrc.ARIB_STD_B67:
        light = _squeezed(_HLG_PEAK_NITS * light**_HLG_GAMMA / _WHITE_NITS)
    elif transfer not in _UNUSUAL_CURVES:
        light = signal**_SCREEN_GAMMA
    return np.asarray(np.rint(light.clip(0, 1) * _BRIGHTEST_LIGHT), np.uint16)


@cache
def _from_light() -> NDArray[np.uint8]:
    light = np.linspace(0, 1, _BRIGHTEST_LIGHT + 1)
    return np.rint(light ** (1 / _SCREEN_GAMMA) * _BRIGHTEST_BYTE).astype(np.uint8)


def _squeezed(light: Doubles) -> Doubles:
    """Reinhard's curve above the knee, which it meets at the same slope."""
    excess = np.maximum(light - _KNEE, 0) / (1 - _KNEE)
    return np.minimum(light, _KNEE) + (1 - _KNEE) * excess / (1 + excess)
