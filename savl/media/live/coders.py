"""From a connection's video packets to pictures that can be recorded: copied, or else encoded."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Protocol

import av
from av import VideoCodecContext, VideoFrame
from av.codec.context import Flags
from av.container import OutputContainer
from av.stream import Stream
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from savl.errors import SavlError
from savl.media.decoder import Packet, decode
from savl.media.frame import assumed_matrix
from savl.media.geometry import Geometry
from savl.media.live.coded import Coded, Coding, decoder_for
from savl.media.live.connection import Connection
from savl.media.rates import exact

_COPIED = ("h264", "hevc", "mpeg2video")
"""The codecs that editors read as they are."""
_HEVC_PARAMETER_SET = re.compile(rb"\0\0\x01([\x40\x42\x44]\x01.*?)(?=\0\0[\0\x01]|\0*\Z)", re.S)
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
    copyable = connection.video.codec_context.name in _COPIED
    return Copier(connection) if copyable and connection.is_timed else Encoder(connection)


class Copier:
    """Raises `SavlError` if the sender changes its codec, which takes a new connection."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._codec = connection.video.codec_context.name
        self._headers = connection.video.codec_context.extradata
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
        # The timecode track is lost with a rate such as 90,000, which some senders state.
        context.extradata, context.framerate = coding.headers, coding.rate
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
            if picture := _decoded_alone(key, self._codec, headers):
                if self._tag and self._parameter_sets is None:
                    self._parameter_sets = set(_HEVC_PARAMETER_SET.findall(headers or key.data))
                return Coding(
                    self._codec,
                    headers,
                    (picture.width, picture.height),
                    Geometry.of(picture, exact(connection.video.sample_aspect_ratio)),
                    connection.rate(interlaced=picture.interlaced_frame),
                    connection.tick,
                    picture.metadata.get("timecode"),
                    self._tag,
                )
        if any(_decoded_alone(key, other, None) for other in _COPIED if other != self._codec):
            raise SavlError(f"{connection.address.name} has changed its codec.")
        return None


def _decoded_alone(key: Coded, codec: str, headers: bytes | None) -> VideoFrame | None:
    decoder = decoder_for(codec, headers)
    decoder.flags |= Flags.low_delay  # Or MPEG-2 keeps its timecode for the next picture.
    return next(decode(decoder, [key.packet()]), None)


class Encoder:
    """H.264 at a steady rate, in square pixels, with no frame held back."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._scaler = VideoReformatter()
        self._open: tuple[Coding, VideoCodecContext] | None = None
        self._turn: int | None = None
        self._count = 0

    def code(self, packet: Packet, heard: float) -> Iterator[Coded]:
        with suppress(av.FFmpegError):
            for picture in packet.decode():
                coding, encoder = self._encoder_for(picture)
                turn = self._turn_of(picture, heard, coding.rate)
                if self._turn is not None and 0 <= self._turn - turn < coding.rate:
                    continue  # More frames are coming than the rate has turns for.
                self._turn = turn
                for encoded in encoder.encode(self._converted(picture, coding)):
                    key = replace(coding, timecode=picture.metadata.get("timecode"))
                    yield Coded(bytes(encoded), turn, turn, key if encoded.is_keyframe else None)

    def request_key_frame(self) -> None:
        self._open = None

    def add_stream(self, container: OutputContainer, coding: Coding) -> Stream:
        width, height = coding.stored_size
        return container.add_mux_stream(
            coding.codec, coding.rate, width=width, height=height, time_base=coding.tick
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

    def _encoder_for(self, picture: VideoFrame) -> tuple[Coding, VideoCodecContext]:
        aspect = exact(self._connection.video.sample_aspect_ratio) or 1
        width, height = (s + s % 2 for s in (round(picture.width * aspect), picture.height))
        if self._open is None or self._open[0].stored_size != (width, height):
            rate = self._connection.rate(interlaced=picture.interlaced_frame)
            encoder = av.CodecContext.create("libx264", "w")
            encoder.width, encoder.height, encoder.pix_fmt = width, height, "yuv420p"
            encoder.framerate, encoder.time_base, encoder.gop_size = rate, 1 / rate, round(rate)
            encoder.options = dict(_ENCODER_OPTIONS)
            geometry = Geometry(width, height)
            coding = Coding("h264", None, (width, height), geometry, rate, 1 / rate, None)
            self._open = coding, encoder
        return self._open

    def _converted(self, picture: VideoFrame, coding: Coding) -> VideoFrame:
        converted = self._scaler.reformat(
            picture,
            *coding.stored_size,
            "yuv420p",
            src_colorspace=assumed_matrix(picture),
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
        )
        # The sender's clock may jump, and a camera calls every frame a key frame.
        converted.pts, converted.time_base = self._count, coding.tick
        converted.pict_type = av.video.frame.PictureType.NONE
        self._count += 1
        return converted
