"""Each decoded picture's crop and geometry, from what its container and its bitstream say."""

import struct
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from av import VideoCodecContext, VideoFrame
from av.sidedata.sidedata import Type
from av.video.stream import VideoStream

from savl.media.alpha import make_padding_opaque, may_pad_pixels
from savl.media.geometry import Geometry
from savl.media.limits import MAX_VIDEO_SIDE
from savl.media.rates import exact

_CROP = struct.Struct("<4I")


@dataclass(frozen=True)
class ContainerFraming:
    """What a container says of all a stream's pictures.

    Attributes:
        size: The stored size that it describes.
        pixel_aspect: None unless it overrules the bitstream.
        overruled: The pixel aspect that the bitstream begins with, if any. A later one stands.
        matrix: FFmpeg's display matrix.
        crop: The pixels hidden at the top, bottom, left and right.
        may_pad_pixels: Whether what passes for alpha may be padding.
    """

    size: tuple[int, int] = (0, 0)
    pixel_aspect: Fraction | None = None
    overruled: Fraction | None = None
    matrix: bytes | None = None
    crop: tuple[int, ...] | None = None
    may_pad_pixels: bool = False

    @classmethod
    def of(cls, stream: VideoStream) -> Self:
        """Read it before the stream is decoded, which changes its codec context."""
        context = stream.codec_context
        stated, coded = exact(stream.sample_aspect_ratio), exact(context.sample_aspect_ratio)
        # Bare DV has no container, but FFmpeg gives it the aspect of the last frame that it read.
        overrules = stated != (coded or 1) and stream.container.format.name != "dv"
        side_data = context.coded_side_data
        crop = side_data.get("frame_cropping")
        return cls(
            (context.width, context.height),
            stated if overrules else None,
            coded,
            side_data.get("display_matrix"),
            _CROP.unpack(crop) if crop else None,
            may_pad_pixels(stream),
        )


class Framer:
    """Crops the pictures that one decoder gives, in order, and works out each one's geometry.

    A bitstream states its geometry at a key frame, and that holds until the next. So a picture
    has the same geometry whether it was played to or sought.
    """

    def __init__(self, context: VideoCodecContext, container: ContainerFraming) -> None:
        self._context = context
        self._container = container
        self._size = (0, 0)
        self._pixel_aspect = Fraction(1)
        self._geometry = Geometry(*self._size)

    def geometry_of(self, picture: VideoFrame) -> Geometry:
        """Call it once for each picture, before the decoder has gone on to another key frame."""
        size = picture.width, picture.height
        if self._container.crop and size == self._container.size:
            _crop(picture, *self._container.crop)
        if self._container.may_pad_pixels:
            make_padding_opaque(picture)
        if restates := picture.key_frame or size != self._size:
            self._size, self._pixel_aspect = size, self._stated_aspect(size)
        matrix = _display_matrix(picture) or self._container.matrix
        if restates or matrix != self._container.matrix:
            self._geometry = Geometry.stated(
                picture.width, picture.height, self._pixel_aspect, matrix
            )
        return self._geometry

    def _stated_aspect(self, size: tuple[int, int]) -> Fraction:
        """PyAV gives only the decoder's, which is a few pictures ahead except at a key frame."""
        coded = exact(self._context.sample_aspect_ratio)
        container = self._container
        is_as_described = size == container.size and container.overruled in (coded, None)
        if container.pixel_aspect and (is_as_described or not coded):
            return container.pixel_aspect
        # A file is checked against the limits only as it begins.
        return coded if coded and size[0] * coded <= MAX_VIDEO_SIDE else Fraction(1)


def _display_matrix(picture: VideoFrame) -> bytes | None:
    side_data = picture.side_data
    matrix = side_data.get(Type.DISPLAYMATRIX) if side_data else None
    return None if matrix is None else bytes(matrix)


def _crop(picture: VideoFrame, top: int, bottom: int, left: int, right: int) -> None:
    if left + right >= picture.width or top + bottom >= picture.height:
        return
    # Pixels that are packed in pairs cannot be parted, so the window moves instead.
    shift = 0 if picture.format.is_planar or picture.format.is_rgb else left % 2
    picture.crop_top, picture.crop_bottom = top, bottom
    picture.crop_left, picture.crop_right = left - shift, right + shift
    picture.apply_cropping(unaligned=True)
