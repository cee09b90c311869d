"""A file's sound, as blocks of stereo samples timed from its first picture."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, groupby
from typing import Self

import av
import numpy as np
from av import AudioFrame, AudioStream
from av.container import InputContainer
from av.video.stream import VideoStream

from savl.arrays import Floats
from savl.media.opening import Opener, demux

SAMPLE_RATE = 48000
_BLOCK_SECONDS = Fraction(1, 4)
_RUN_UP = Fraction(1)
"""Decoders need a moment to settle, and sound may be stored ahead of its pictures."""
_STAMP_ERROR = Fraction(1, 50)
"""Timestamps are rounded, so sound that begins this near the end of the last is continuous."""


@dataclass(frozen=True)
class Sound:
    time: Fraction
    samples: Floats
    """Of shape (2, count): left and right, at `SAMPLE_RATE`."""

    @property
    def end(self) -> Fraction:
        return self.time + Fraction(self.samples.shape[1], SAMPLE_RATE)

    def delayed(self, seconds: Fraction) -> Self:
        return replace(self, time=self.time + seconds)

    def since(self, start: Fraction) -> Self:
        skipped = max(int((start - self.time) * SAMPLE_RATE), 0)
        time = self.time + Fraction(skipped, SAMPLE_RATE)
        return replace(self, time=time, samples=self.samples[:, skipped:])


def read_sound(open_file: Opener, origin: Fraction, start: Fraction) -> Iterator[Sound]:
    """The first sound stream from `start`, or nothing if there is none.

    Args:
        origin: The first picture's time by the file's own clock.
    """
    container, video = open_file()
    with container:
        stream = next((each for each in container.streams.audio if each.codec_context), None)
        if stream is None:
            return
        if start > _RUN_UP:
            _seek(container, video, origin + start - _RUN_UP)
        for block in stereo_blocks(_decoded(container, stream)):
            if block.end - origin > start:
                yield block.delayed(-origin).since(start)


def stereo_blocks(
    frames: Iterable[AudioFrame], seconds: Fraction = _BLOCK_SECONDS
) -> Iterator[Sound]:
    """Decoded sound of any format, in unbroken blocks of about this length."""
    return _blocks(_stereo(frames), seconds)


def sound_format(frame: AudioFrame) -> tuple[str, str, int]:
    """A broadcast may change this between programmes, and a resampler cannot."""
    return frame.format.name, frame.layout.name, frame.sample_rate


def _seek(container: InputContainer, video: VideoStream, time: Fraction) -> None:
    """By the pictures, as many files index nothing else. Failing that, it is read from the top."""
    with suppress(av.FFmpegError):
        container.seek(int(time / (video.time_base or 1)), stream=video)


def _decoded(container: InputContainer, stream: AudioStream) -> Iterator[AudioFrame]:
    with suppress(av.FFmpegError):  # A file that is cut short ends its sound there.
        for packet in demux(container, stream):
            with suppress(av.FFmpegError):
                yield from stream.decode(packet)


def _stereo(frames: Iterable[AudioFrame]) -> Iterator[Sound]:
    end = Fraction(0)
    for _, alike in groupby(frames, sound_format):
        resampler = av.AudioResampler("fltp", "stereo", SAMPLE_RATE)
        for frame in chain.from_iterable(map(resampler.resample, chain(alike, [None]))):
            stated = end if frame.pts is None else frame.pts * (frame.time_base or 0)
            time = end if abs(stated - end) < _STAMP_ERROR else Fraction(stated)
            sound = Sound(time, np.asarray(frame.to_ndarray(), np.float32))
            end = sound.end
            yield sound


def _blocks(pieces: Iterable[Sound], seconds: Fraction) -> Iterator[Sound]:
    run: list[Sound] = []
    for piece in pieces:
        if run and (piece.time != run[-1].end or piece.time - run[0].time >= seconds):
            yield _joined(run)
            run = []
        run.append(piece)
    if run:
        yield _joined(run)


def _joined(run: list[Sound]) -> Sound:
    return Sound(run[0].time, np.concatenate([piece.samples for piece in run], axis=1))
