"""Which video has transparency, and decoding it so that it is kept."""

from functools import cache
from typing import cast

import av
import numpy as np
from av import VideoCodecContext, VideoFormat, VideoFrame
from av.video.stream import VideoStream

from savl.media.pictures import OPAQUE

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


def may_pad_pixels(stream: VideoStream) -> bool:
    """Whether the fourth byte of each pixel may be padding, as it can be in an uncompressed AVI."""
    context = stream.codec_context
    return (stream.container.format.name, context.name, context.pix_fmt) == (
        "avi",
        "rawvideo",
        "bgra",
    )


def make_padding_opaque(picture: VideoFrame) -> None:
    """FFmpeg calls that byte alpha, so one that is never set would hide the whole picture."""
    picture.make_writable()
    alpha = np.asarray(picture.to_ndarray(copy=False))[..., -1]
    if not alpha.any():
        alpha[:] = OPAQUE
