"""The sound streams of a clip that is being written."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np
from av import AudioFrame, AudioStream
from av.container import OutputContainer
from av.stream import Disposition

from savl.arrays import Floats
from savl.media.sound import Sound
from savl.media.sound_tracks import SAMPLE_RATE, SoundTrack


class SoundWriter:
    """Encodes a stream for each track, from one piece of footage after another."""

    def __init__(
        self, container: OutputContainer, tracks: Sequence[SoundTrack], encoder: str, bit_rate: int
    ) -> None:
        self._container = container
        self._streams = [_add_stream(container, track, encoder, bit_rate) for track in tracks]
        self._channels = sum(track.channels for track in tracks)
        self._written = 0
        self._blocks: Iterator[tuple[int, Floats]] = iter(())
        """Each with the sample of the clip at which it begins."""
        self._block: tuple[int, Floats] | None = None

    def cue(self, blocks: Iterator[Sound], start: Fraction) -> None:
        """Go on with a source's sound from `start`. Its blocks must be in the clip's tracks."""
        shift = self._written - start * SAMPLE_RATE
        self._blocks = ((round(b.time * SAMPLE_RATE + shift), b.samples) for b in blocks)
        self._block = next(self._blocks, None)

    def write_until(self, seconds: Fraction) -> None:
        """Counted from the clip's start, so that rounding never adds up to a drift."""
        samples = self._take(round(seconds * SAMPLE_RATE) - self._written)
        first = 0
        for stream in self._streams:
            layout = stream.codec_context.layout
            interleaved = samples[first : first + layout.nb_channels].T.reshape(1, -1)
            frame = AudioFrame.from_ndarray(np.ascontiguousarray(interleaved), "flt", layout)
            frame.sample_rate, frame.pts = SAMPLE_RATE, self._written
            self._container.mux(stream.encode(frame))
            first += layout.nb_channels
        self._written += samples.shape[1]

    def finish(self) -> None:
        for stream in self._streams:
            self._container.mux(stream.encode())

    def _take(self, count: int) -> Floats:
        """The next samples, which are silent wherever the source has none."""
        taken = np.zeros((self._channels, count), np.float32)
        while self._block:
            first, samples = self._block
            offset = first - self._written
            start, end = max(offset, 0), min(offset + samples.shape[1], count)
            if start < end:
                taken[:, start:end] = samples[:, start - offset : end - offset]
            if end == count:
                break
            self._block = next(self._blocks, None)
        return taken


def _add_stream(
    container: OutputContainer, track: SoundTrack, encoder: str, bit_rate: int
) -> AudioStream:
    stream = container.add_stream(encoder, SAMPLE_RATE, layout=track.layout)
    assert isinstance(stream, AudioStream)
    stream.codec_context.bit_rate = bit_rate
    if track.default:
        stream.disposition = Disposition.default
    labels = {"language": track.language, "title": track.title}
    stream.metadata.update({key: label for key, label in labels.items() if label})
    return stream
