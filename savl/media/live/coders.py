"""From a connection's video packets to pictures that can be recorded: copied, or else encoded."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Protocol

import av
from av import VideoCodecContext, VideoFrame
from av.codec.context import Flags
from av.container import OutputContainer
from av.stream import Stream
from av.video.frame import PictureType

from savl.errors import SavlError
from savl.media.alpha import context_with_alpha
from savl.media.conforming import Conformer
from savl.media.decoder import Packet, decode
from savl.media.frame import Frame
from savl.media.framing import ContainerFraming, Framer
from savl.media.geometry import Geometry
from savl.media.live.coded import Coded, Coding, decoder_for
from savl.media.live.connection import Connection
from savl.media.metadata import field_order
from savl.media.timecode import timecode_rate

_COPIED = ("h264", "hevc", "mpeg2video")
"""The codecs that editors read as they are."""
_HEVC_PARAMETER_SET = re.compile(rb"\0\0\x01([\x40\x42\x44]\x01.*?)(?=\0\0[\0\x01]|\0*\Z)", re.S)
_LONGEST_REFRESH = 1000
"""In pictures."""
_PIXEL_FORMAT = "yuv420p"
_ENCODER_OPTIONS = {
    "preset": "superfast",
    "tune": "zerolatency",
    "crf": "21",
    "colorspace": "bt709",
    "color_range": "tv",
}
_STRAY_PERIODS = Fraction(3, 4)
"""How far from its turn a camera's frame may come and still take it."""


class Coder(Protocol):
    def code(self, packet: Packet, heard: float) -> Iterator[Coded]:
        """The pictures in a packet, with timestamps that still count by the sender's clock."""

    def request_key_frame(self) -> None:
        """Make the next picture one, if that is possible."""

    def add_stream(self, container: OutputContainer, coding: Coding) -> Stream:
        """Make room for these pictures in a file."""


def coder_for(connection: Connection) -> Coder:
    codec = connection.video.codec_context.name
    if codec not in _COPIED or not connection.is_timed:
        return Encoder(connection)
    return RefreshCoder(connection) if codec == "h264" else Copier(connection)


class Copier:
    """Raises `SavlError` if the sender changes its codec, which takes a new connection."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._codec = connection.video.codec_context.name
        self._headers = connection.video.codec_context.extradata
        self._framing = ContainerFraming.of(connection.video)
        self._parameter_sets: set[bytes] | None = None
        # Apple's editors need this tag, for which FFmpeg keeps only the first parameter sets.
        self._tag = "hvc1" if self._codec == "hevc" else None

    def code(self, packet: Packet, heard: float) -> Iterator[Coded]:
        if not packet.size:
            return
        if packet.has_sidedata("new_extradata"):
            self._headers = bytes(packet.get_sidedata("new_extradata"))
        coded = Coded(bytes(packet), packet.pts, packet.dts)
        if self._tag and self._changes_parameters(coded):
            self._tag = None
        yield replace(coded, coding=self._inspect(coded)) if packet.is_keyframe else coded

    def request_key_frame(self) -> None:
        """Only the sender can make one."""

    def add_stream(self, container: OutputContainer, coding: Coding) -> Stream:
        stream = container.add_stream_from_template(self._connection.video, opaque=True)
        context = stream.codec_context
        context.width, context.height = coding.stored_size
        context.extradata = coding.headers
        context.sample_aspect_ratio = coding.geometry.pixel_aspect
        # The timecode track counts at this rate, and some senders state one such as 90,000.
        context.framerate = timecode_rate(coding.rate)
        if coding.tag:
            context.codec_tag = coding.tag
        return stream

    def _changes_parameters(self, coded: Coded) -> bool:
        known = self._parameter_sets
        return known is not None and not known.issuperset(_HEVC_PARAMETER_SET.findall(coded.data))

    def _inspect(self, key: Coded) -> Coding | None:
        """A key frame is believed over the stream's headers, which may be missing or stale."""
        connection = self._connection
        for headers in dict.fromkeys([None, self._headers]):
            decoder = decoder_for(self._codec, headers)
            if picture := _decoded_alone(key.packet(), decoder):
                if self._tag and self._parameter_sets is None:
                    self._parameter_sets = set(_HEVC_PARAMETER_SET.findall(headers or key.data))
                return Coding(
                    self._codec,
                    headers,
                    (picture.width, picture.height),
                    Framer(decoder, self._framing).geometry_of(picture),
                    connection.rate(interlaced=picture.interlaced_frame),
                    connection.tick,
                    picture.metadata.get("timecode"),
                    self._tag,
                    self._framing,
                    field_order(connection.video, picture),
                )
        others = (decoder_for(other, None) for other in _COPIED if other != self._codec)
        if any(_decoded_alone(key.packet(), decoder) for decoder in others):
            raise SavlError(f"{connection.address.name} has changed its codec.")
        return None


def _decoded_alone(key: Packet, decoder: VideoCodecContext) -> VideoFrame | None:
    decoder.flags |= Flags.low_delay  # Or MPEG-2 keeps its timecode for the next picture.
    return next(decode(decoder, [key]), None)


class RefreshCoder:
    """Copies H.264, unless it turns out to use periodic intra refresh, and then encodes it.

    No picture of such a stream decodes alone, so no file could begin with one or be sought in.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._coder: Copier | Encoder = Copier(connection)
        self._copied: deque[Packet] = deque(maxlen=_LONGEST_REFRESH)
        """Those since the last whole key frame."""

    def code(self, packet: Packet, heard: float) -> Iterator[Coded]:
        coded = list(self._coder.code(packet, heard))
        if isinstance(self._coder, Encoder):
            return iter(coded)
        if any(each.coding for each in coded):
            self._copied.clear()
        elif packet.is_keyframe and self._is_predicted(packet):
            self._coder = Encoder(self._connection)
            self._coder.pass_over(self._copied)
            self._copied.clear()
            return self._coder.code(packet, heard)
        if self._copied or any(each.coding for each in coded):
            self._copied.append(packet)
        return iter(coded)

    def request_key_frame(self) -> None:
        self._coder.request_key_frame()

    def add_stream(self, container: OutputContainer, coding: Coding) -> Stream:
        return self._coder.add_stream(container, coding)

    def _is_predicted(self, key: Packet) -> bool:
        decoder = decoder_for("h264", self._connection.video.codec_context.extradata)
        decoder.flags |= Flags.output_corrupt
        picture = _decoded_alone(key, decoder)
        return picture is not None and picture.pict_type == PictureType.P


class Encoder:
    """H.264 at a steady rate, in square pixels, with no frame held back."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._decoder = context_with_alpha(connection.video)
        self._framer = Framer(self._decoder, ContainerFraming.of(connection.video))
        self._open: tuple[Coding, VideoCodecContext, Conformer] | None = None
        self._passed: set[int | None] = set()
        self._turn: int | None = None
        self._count = 0

    def code(self, packet: Packet, heard: float) -> Iterator[Coded]:
        with suppress(av.FFmpegError):
            for picture in self._decoder.decode(packet):
                frame = Frame(picture, self._framer.geometry_of(picture), Fraction(0), Fraction(0))
                if picture.pts in self._passed:
                    self._passed.remove(picture.pts)
                    continue
                coding, encoder, conformer = self._encoder_for(frame, picture.interlaced_frame)
                turn = self._turn_of(picture, heard, coding.rate)
                if self._turn is not None and 0 <= self._turn - turn < coding.rate:
                    continue  # More frames are coming than the rate has turns for.
                self._turn = turn
                for encoded in encoder.encode(self._stamped(conformer.conformed(frame), coding)):
                    key = replace(coding, timecode=picture.metadata.get("timecode"))
                    yield Coded(bytes(encoded), turn, turn, key if encoded.is_keyframe else None)

    def pass_over(self, packets: Iterable[Packet]) -> None:
        """Decode pictures that are recorded already, since those to come refer to them."""
        for packet in packets:
            self._passed.add(packet.pts)
            with suppress(av.FFmpegError):
                self._passed -= {picture.pts for picture in self._decoder.decode(packet)}

    def request_key_frame(self) -> None:
        self._open = None

    def add_stream(self, container: OutputContainer, coding: Coding) -> Stream:
        width, height = coding.stored_size
        return container.add_mux_stream(
            coding.codec,
            timecode_rate(coding.rate),
            width=width,
            height=height,
            time_base=coding.tick,
        )

    def _turn_of(self, picture: VideoFrame, heard: float, rate: Fraction) -> int:
        """The frame of the steady rate that a picture fills."""
        following = 0 if self._turn is None else self._turn + 1
        if self._connection.is_timed and picture.pts is not None:
            exact = picture.pts * self._connection.tick * rate
        elif self._connection.address.reconnects:
            exact = Fraction(heard) * rate  # A network camera sends each picture as it is taken.
        else:
            return following
        return following if abs(exact - following) <= _STRAY_PERIODS else round(exact)

    def _encoder_for(
        self, frame: Frame, interlaced: bool
    ) -> tuple[Coding, VideoCodecContext, Conformer]:
        width, height = (side + side % 2 for side in frame.size)
        if self._open is None or self._open[0].stored_size != (width, height):
            rate = self._connection.rate(interlaced=interlaced)
            encoder = av.CodecContext.create("libx264", "w")
            encoder.width, encoder.height, encoder.pix_fmt = width, height, _PIXEL_FORMAT
            encoder.framerate, encoder.time_base, encoder.gop_size = rate, 1 / rate, round(rate)
            encoder.options = dict(_ENCODER_OPTIONS)
            geometry = Geometry(width, height)
            coding = Coding("h264", None, (width, height), geometry, rate, 1 / rate, None)
            self._open = coding, encoder, Conformer(width, height, _PIXEL_FORMAT)
        return self._open

    def _stamped(self, picture: VideoFrame, coding: Coding) -> VideoFrame:
        # The sender's clock may jump, and a camera calls every frame a key frame.
        picture.pts, picture.time_base = self._count, coding.tick
        picture.pict_type = PictureType.NONE
        self._count += 1
        return picture
