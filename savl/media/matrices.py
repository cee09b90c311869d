"""Colour matrices: which one FFmpeg's scaler is to use, and those of ITU-T H.273 that it lacks."""

from collections.abc import Callable
from enum import IntEnum
from functools import partial

import numpy as np
from av import VideoFrame
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc
from numpy.typing import NDArray

from savl.arrays import Doubles, Picture
from savl.media.light import HDR_TRANSFERS, linear_light, to_xyz

type Inverse = Callable[[Doubles], Doubles]
"""From luma of 0 to 1 and chroma of ±0.5, to R′, G′ and B′. The last axis holds the three."""


class _Tag(IntEnum):
    YCGCO = 8
    BT2020_CONSTANT_LUMINANCE = 10
    SMPTE_2085 = 11
    FROM_PRIMARIES = 12
    FROM_PRIMARIES_CONSTANT_LUMINANCE = 13
    ICTCP = 14
    IPT_C2 = 15
    YCGCO_R_EVEN = 16
    YCGCO_R_ODD = 17


_KNOWN_TO_THE_SCALER = {1, 4, 5, 6, 7, 9}
_WIDEST_STANDARD_DEFINITION, _TALLEST_STANDARD_DEFINITION = 1024, 608
_LUMA_LEVELS, _CHROMA_LEVELS = 219, 224
_SIGNALS = np.linspace(0, 1, 1024)

_YCGCO = np.array([[1, 2, 1], [-1, 2, -1], [2, 0, -2]]) / 4
_YCGCO_R = np.array([[1, 2, 1], [-2, 4, -2], [4, 0, -4]]) / 4
_SMPTE_2085 = np.array([[0, 2, 0], [0, -1, 0.986566], [1, -0.991902, 0]]) / 2
_ICTCP_LMS = np.array([[1688, 2146, 262], [683, 2951, 462], [99, 309, 3688]]) / 4096
_ICTCP_PQ = np.array([[2048, 2048, 0], [6610, -13613, 7003], [17933, -17390, -543]]) / 4096
_ICTCP_HLG = np.array([[2048, 2048, 0], [3625, -7465, 3840], [9500, -9212, -288]]) / 4096
_IPT_LMS = np.array([[1747, 2169, 180], [673, 3029, 394], [50, 207, 3839]]) / 4096
_IPT = np.array([[1638, 1638, 820], [18248, -19870, 1622], [3300, 1463, -4763]]) / 4096


def assumed_matrix(decoded: VideoFrame) -> Colorspace | None:
    """None if the scaler knows the frame's matrix, or else what players assume without one."""
    if decoded.colorspace in _KNOWN_TO_THE_SCALER:
        return None
    high_definition = (
        decoded.width > _WIDEST_STANDARD_DEFINITION or decoded.height > _TALLEST_STANDARD_DEFINITION
    )
    return Colorspace.ITU709 if high_definition else Colorspace.ITU601


def unusual_inverse(decoded: VideoFrame) -> Inverse | None:
    """What undoes a matrix that the scaler lacks, unless the other tags make nonsense of it."""
    tag, transfer = decoded.colorspace, decoded.color_trc
    if tag not in _Tag or decoded.format.is_rgb or decoded.format.has_palette:
        return None
    is_full_range = decoded.color_range == ColorRange.JPEG
    primaries = decoded.color_primaries
    inverse: Inverse | None = None
    match tag:
        case _Tag.YCGCO:
            chroma = 1 if is_full_range else _LUMA_LEVELS / _CHROMA_LEVELS
            inverse = partial(_undo, _YCGCO * [[1], [chroma], [chroma]])
        case _Tag.YCGCO_R_EVEN | _Tag.YCGCO_R_ODD if is_full_range:
            spare_bits = 2 if tag == _Tag.YCGCO_R_EVEN else 1
            inverse = partial(_undo, _YCGCO_R / 2**spare_bits)
        case _Tag.SMPTE_2085:
            inverse = partial(_undo, _SMPTE_2085)
        case _Tag.FROM_PRIMARIES if primaries != ColorPrimaries.SMPTE428:
            inverse = partial(_undo, _colour_differences(to_xyz(primaries)[1]))
        case _Tag.FROM_PRIMARIES_CONSTANT_LUMINANCE if primaries != ColorPrimaries.SMPTE428:
            inverse = partial(_undo_constant_luminance, to_xyz(primaries)[1], transfer)
        case _Tag.BT2020_CONSTANT_LUMINANCE:
            inverse = partial(_undo_constant_luminance, to_xyz(ColorPrimaries.BT2020)[1], transfer)
        case _Tag.ICTCP if transfer in HDR_TRANSFERS:
            matrix = _ICTCP_PQ if transfer == ColorTrc.SMPTE2084 else _ICTCP_HLG
            inverse = partial(_undo_cone_responses, _ICTCP_LMS, matrix, transfer)
        case _Tag.IPT_C2 if transfer in HDR_TRANSFERS:
            inverse = partial(_undo_cone_responses, _IPT_LMS, _IPT, transfer)
    return inverse


def to_rgb(pixels: NDArray[np.uint16], inverse: Inverse) -> Picture:
    """From 16-bit luma and chroma in limited range, shaped (height, width, 3)."""
    levels = pixels / 256
    signal = inverse((levels - [16, 128, 128]) / [_LUMA_LEVELS, _CHROMA_LEVELS, _CHROMA_LEVELS])
    return np.asarray(np.rint(signal.clip(0, 1) * 255), np.uint8)


def _undo(matrix: Doubles, values: Doubles) -> Doubles:
    return values @ np.linalg.inv(matrix).T


def _colour_differences(weights: Doubles) -> Doubles:
    """The ordinary kind of matrix, from each primary's share of luminance."""
    red, _, blue = (np.eye(3) - weights) / (2 - 2 * weights[:, np.newaxis])
    return np.array([weights, blue, red])


def _undo_constant_luminance(weights: Doubles, transfer: int, values: Doubles) -> Doubles:
    luma = values[..., 0]

    def primary(difference: Doubles, weight: float) -> Doubles:
        below, above = _to_signal(transfer, np.array([1 - weight, weight]))
        return np.asarray(luma + 2 * difference * np.where(difference < 0, below, 1 - above))

    red, blue = primary(values[..., 2], weights[0]), primary(values[..., 1], weights[2])
    others = weights[0] * _to_light(transfer, red) + weights[2] * _to_light(transfer, blue)
    green = _to_signal(transfer, (_to_light(transfer, luma) - others) / weights[1])
    return np.stack([red, green, blue], axis=-1)


def _undo_cone_responses(
    cones: Doubles, matrix: Doubles, transfer: int, values: Doubles
) -> Doubles:
    return _to_signal(transfer, _undo(cones, _to_light(transfer, _undo(matrix, values))))


def _to_light(transfer: int, signal: Doubles) -> Doubles:
    return linear_light(transfer, signal.clip(0, 1))


def _to_signal(transfer: int, light: Doubles) -> Doubles:
    return np.interp(light, linear_light(transfer, _SIGNALS), _SIGNALS)
