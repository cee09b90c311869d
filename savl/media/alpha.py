"""Transparency: decoding it, and laying a picture that has it over black."""

from functools import cache
from typing import cast

import av
import cv2
import numpy as np
from av import VideoCodecContext, VideoFormat
from av.video.stream import VideoStream
from numpy.typing import NDArray

from savl.arrays import Picture

_ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}
"""WebM keeps alpha beside each packet, where FFmpeg's own decoders do not look."""
_STREAM_SETTINGS = (
    *("width", "height", "options"),
    *("colorspace", "color_range", "color_primaries", "color_trc"),
)


def context_with_alpha(stream: VideoStream) -> VideoCodecContext:
    """The stream's own codec context, unless that would leave its alpha out."""
    own = stream.codec_context
    tags = {name.lower(): value for name, value in stream.metadata.items()}
    if own.name not in _ALPHA_DECODERS or tags.get("alpha_mode") != "1":
        return own
    context = cast(VideoCodecContext, av.CodecContext.create(_ALPHA_DECODERS[own.name], "r"))
    for setting in _STREAM_SETTINGS:
        setattr(context, setting, getattr(own, setting))
    return context


@cache
def has_alpha(pixel_format: str) -> bool:
    layout = VideoFormat(pixel_format)
    return layout.has_palette or any(component.is_alpha for component in layout.components)


def over_black(rgba: NDArray[np.uint8]) -> Picture:
    premultiplied = cv2.cvtColor(rgba, cv2.COLOR_RGBA2mRGBA)
    return cast(Picture, cv2.cvtColor(premultiplied, cv2.COLOR_RGBA2RGB))
