"""Stretches of footage, with their sound, encoded one after another into a file."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av import AudioFrame, AudioStream, VideoFrame, VideoStream
from av.container import OutputContainer
from av.video.frame import PictureType

from savl.arrays import Floats
from savl.errors import SavlError
from savl.files import written_whole
from savl.media.conforming import Conformer, frames_at_rate
from savl.media.mixing import Mixer
from savl.media.opening import ffmpeg_url
from savl.media.sound import SAMPLE_RATE, Sound
from savl.media.source import Source

_COLOUR = dict.fromkeys(("colorspace", "color_primaries", "color_trc"), "bt709")
_CHANNELS = 2


class Codec(NamedTuple):
    extensions: tuple[str, ...]
    """Of the containers that can hold it, the usual one first."""
    encoder: str
    pixel_format: str
    options: dict[str, str]
    sound_encoder: str
    sound_bits_a_second: int = 0


CODECS = {
    "h264": Codec(
        (".mp4", ".mov"), "libx264", "yuv420p", {"preset": "veryfast", "crf": "18"}, "aac", 256_000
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


@dataclass(frozen=True)
class Shape:
    """What every piece in a file is made to fit."""

    width: int
    height: int
    rate: Fraction
    codec: Codec
    timecode: str | None = None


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
        reel = _Reel(container, shape, sound=any(map(_has_sound, pieces)))
        if len(pieces) > 1:
            container.set_chapters(list(_chapters(pieces, shape.rate)))
        for piece in pieces:
            with piece.open() as source:
                for _ in reel.append(source, piece):
                    on_progress(1 / shape.rate)
        reel.finish()


class _Reel:
    def __init__(self, container: OutputContainer, shape: Shape, *, sound: bool) -> None:
        self._container = container
        self._rate = shape.rate
        self._video = _add_video(container, shape)
        self._audio = _add_audio(container, shape.codec) if sound else None
        self._conformer = Conformer(self._video.width, self._video.height, shape.codec.pixel_format)
        self._frames = self._samples = 0

    def append(self, source: Source, piece: Piece) -> Iterator[None]:
        """Add a piece, yielding after each frame."""
        track = _Track(map(Mixer().stereo, source.sound(piece.start)), piece.start)
        missing = piece.frame_count(self._rate)
        for frame in frames_at_rate(source, piece.start, self._rate, missing):
            self._add_picture(self._conformer.conformed(frame))
            if self._audio:
                # Counted from the top, so that rounding never adds up to a drift.
                due = round(self._frames / self._rate * SAMPLE_RATE) - self._samples
                self._add_sound(self._audio, track.take(due))
            missing -= 1
            yield
        if missing:
            stop = float(piece.end - missing / self._rate)
            raise SavlError(f"{piece.title} cannot be cut: its pictures stop at {stop:.2f} s.")

    def finish(self) -> None:
        self._container.mux(self._video.encode())
        if self._audio:
            self._container.mux(self._audio.encode())

    def _add_picture(self, picture: VideoFrame) -> None:
        picture.pts, picture.time_base = self._frames, 1 / self._rate
        picture.duration, picture.pict_type = 1, PictureType.NONE
        self._container.mux(self._video.encode(picture))
        self._frames += 1

    def _add_sound(self, stream: AudioStream, samples: Floats) -> None:
        sound = AudioFrame.from_ndarray(samples, "fltp", "stereo")
        sound.sample_rate, sound.pts = SAMPLE_RATE, self._samples
        self._container.mux(stream.encode(sound))
        self._samples += sound.samples


class _Track:
    """A source's sound as an unbroken run of samples, silent wherever it has none."""

    def __init__(self, blocks: Iterator[Sound], start: Fraction) -> None:
        self._blocks = ((round((b.time - start) * SAMPLE_RATE), b.samples) for b in blocks)
        self._block = next(self._blocks, None)
        self._position = 0

    def take(self, count: int) -> Floats:
        taken = np.zeros((_CHANNELS, count), np.float32)
        while self._block:
            first, samples = self._block
            offset = first - self._position
            start, end = max(offset, 0), min(offset + samples.shape[1], count)
            if start < end:
                taken[:, start:end] = samples[:, start - offset : end - offset]
            if end == count:
                break
            self._block = next(self._blocks, None)
        self._position += count
        return taken


def _add_video(container: OutputContainer, shape: Shape) -> VideoStream:
    options = shape.codec.options | _COLOUR | {"color_range": "tv"}
    stream = container.add_stream(shape.codec.encoder, shape.rate, options)
    assert isinstance(stream, VideoStream)
    # Colour is stored for pairs of pixels.
    stream.width, stream.height = (2 * math.ceil(side / 2) for side in (shape.width, shape.height))
    stream.pix_fmt = shape.codec.pixel_format
    stream.codec_context.thread_type = "AUTO"
    if shape.timecode:
        stream.metadata["timecode"] = shape.timecode
    return stream


def _add_audio(container: OutputContainer, codec: Codec) -> AudioStream:
    stream = container.add_stream(codec.sound_encoder, SAMPLE_RATE, layout="stereo")
    assert isinstance(stream, AudioStream)
    stream.bit_rate = codec.sound_bits_a_second
    return stream


def _has_sound(piece: Piece) -> bool:
    with piece.open() as source:
        return next(source.sound(piece.start), None) is not None


def _chapters(pieces: Sequence[Piece], rate: Fraction) -> Iterator[av.container.Chapter]:
    end = 0
    for number, piece in enumerate(pieces):
        start, end = end, end + piece.frame_count(rate)
        title = {"title": piece.title}
        yield {"id": number, "start": start, "end": end, "time_base": 1 / rate, "metadata": title}
