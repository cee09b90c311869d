"""Stretches of footage, with their sound, encoded one after another into a file."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple

import av
from av import VideoFrame, VideoStream
from av.container import OutputContainer
from av.video.frame import PictureType

from savl.errors import SavlError
from savl.files import written_whole
from savl.media.clip_sound import SoundWriter
from savl.media.conforming import Conformer, frames_at_rate
from savl.media.mixing import Mixer
from savl.media.opening import ffmpeg_url
from savl.media.sound import Sound
from savl.media.sound_tracks import STEREO, SoundTrack
from savl.media.source import Source
from savl.media.timecode import timecode_rate
from savl.media.track_layout import common_tracks, in_tracks

_COLOUR = dict.fromkeys(("colorspace", "color_primaries", "color_trc"), "bt709")


class Codec(NamedTuple):
    extensions: tuple[str, ...]
    """Of the containers that can hold it, the usual one first."""
    encoder: str
    pixel_format: str
    options: dict[str, str]
    sound_encoder: str
    sound_bits_a_second: int = 0
    mixes_sound: bool = False
    """Whether its sound is a stereo mix. Otherwise it keeps the source's tracks."""


CODECS = {
    "h264": Codec(
        (".mp4", ".mov"),
        "libx264",
        "yuv420p",
        {"preset": "veryfast", "crf": "18"},
        "aac",
        256_000,
        mixes_sound=True,
    ),
    "prores": Codec((".mov",), "prores", "yuv422p10le", {"profile": "2"}, "pcm_s24le"),
}


class Piece(NamedTuple):
    open: Callable[[], Source]
    start: Fraction
    end: Fraction
    title: str

    def frame_count(self, rate: Fraction) -> int:
        return max(round((self.end - self.start) * rate), 1)

    def sound(self) -> Iterator[Sound]:
        """Its source's blocks, up to the first that reaches its end."""
        with self.open() as source:
            for block in source.sound(self.start):
                yield block
                if block.end >= self.end:
                    return


@dataclass(frozen=True)
class Shape:
    """What every piece in a file is made to fit."""

    width: int
    height: int
    rate: Fraction
    codec: Codec
    timecode: str | None = None
    channels: Collection[int] | None = None
    """The indexes of the sound channels to take from each piece, if not the usual ones."""
    reel_name: str | None = None


def write_pieces(
    path: Path, pieces: Sequence[Piece], shape: Shape, on_progress: Callable[[Fraction], object]
) -> None:
    """Write a file whole or not at all, telling `on_progress` of each frame's seconds.

    It has sound if any piece has, and a chapter for each piece if there are several.
    """
    with (
        written_whole(path) as draft,
        av.open(ffmpeg_url(draft), "w", options={"movflags": "faststart"}) as container,
    ):
        reel = _Reel(container, shape, _tracks_for(pieces, shape))
        if len(pieces) > 1:
            container.set_chapters(list(_chapters(pieces, shape.rate)))
        for piece in pieces:
            with piece.open() as source:
                for _ in reel.append(source, piece):
                    on_progress(1 / shape.rate)
        reel.finish()


class _Reel:
    def __init__(
        self, container: OutputContainer, shape: Shape, tracks: tuple[SoundTrack, ...]
    ) -> None:
        codec = shape.codec
        self._container = container
        self._shape, self._rate, self._tracks = shape, shape.rate, tracks
        self._video = _add_video(container, shape)
        self._sound = SoundWriter(container, tracks, codec.sound_encoder, codec.sound_bits_a_second)
        context = self._video.codec_context
        self._conformer = Conformer(context.width, context.height, codec.pixel_format)
        self._frames = 0

    def append(self, source: Source, piece: Piece) -> Iterator[None]:
        """Add a piece, yielding after each frame."""
        if self._tracks:
            self._sound.cue(self._in_own_tracks(source.sound(piece.start)), piece.start)
        missing = piece.frame_count(self._rate)
        for frame in frames_at_rate(source, piece.start, self._rate, missing):
            self._add_picture(self._conformer.conformed(frame))
            self._sound.write_until(self._frames / self._rate)
            missing -= 1
            yield
        if missing:
            stop = float(piece.end - missing / self._rate)
            raise SavlError(f"{piece.title} cannot be cut: its pictures stop at {stop:.2f} s.")

    def finish(self) -> None:
        self._encode(None)
        self._sound.finish()

    def _add_picture(self, picture: VideoFrame) -> None:
        picture.pts, picture.time_base = self._frames, 1 / self._rate
        picture.duration, picture.pict_type = 1, PictureType.NONE
        self._encode(picture)
        self._frames += 1

    def _encode(self, picture: VideoFrame | None) -> None:
        for packet in self._video.encode(picture):
            packet.duration = 1  # Or the last would take its length from the timecode's rate.
            self._container.mux(packet)

    def _in_own_tracks(self, blocks: Iterator[Sound]) -> Iterator[Sound]:
        channels = self._shape.channels
        if self._shape.codec.mixes_sound:
            return map(partial(Mixer().stereo, channels=channels), blocks)
        return (in_tracks(block.only(channels), self._tracks) for block in blocks)


def _tracks_for(pieces: Sequence[Piece], shape: Shape) -> tuple[SoundTrack, ...]:
    blocks = (block for piece in pieces for block in piece.sound())
    if shape.codec.mixes_sound:
        return (STEREO,) if next(blocks, None) else ()
    # All of the sound is read, since a broadcast may gain channels at any moment.
    return common_tracks(dict.fromkeys(block.only(shape.channels).tracks for block in blocks))


def _add_video(container: OutputContainer, shape: Shape) -> VideoStream:
    options = shape.codec.options | _COLOUR | {"color_range": "tv"}
    # The timecode track takes this rate. The pictures are timed by their own.
    stream = container.add_stream(shape.codec.encoder, timecode_rate(shape.rate), options)
    assert isinstance(stream, VideoStream)
    stream.codec_context.time_base = 1 / shape.rate
    context = stream.codec_context
    # Colour is stored for pairs of pixels.
    context.width, context.height = (
        2 * math.ceil(side / 2) for side in (shape.width, shape.height)
    )
    context.pix_fmt = shape.codec.pixel_format
    context.thread_type = "AUTO"
    if shape.timecode:
        stream.metadata["timecode"] = shape.timecode
    if shape.reel_name:
        stream.metadata["reel_name"] = shape.reel_name
    return stream


def _chapters(pieces: Sequence[Piece], rate: Fraction) -> Iterator[av.container.Chapter]:
    end = 0
    for number, piece in enumerate(pieces):
        start, end = end, end + piece.frame_count(rate)
        title = {"title": piece.title}
        yield {"id": number, "start": start, "end": end, "time_base": 1 / rate, "metadata": title}
