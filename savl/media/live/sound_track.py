"""The sound in a take's file: a track for each stream, with all its channels."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Self, cast

from av import AudioFrame, AudioResampler, AudioStream
from av.bitstream import BitStreamFilterContext
from av.container import OutputContainer
from av.stream import Disposition

from savl.media.live.arrival import Arrival
from savl.media.live.sound_watch import SoundWatch
from savl.media.sound_tracks import SAMPLE_RATE, SoundTrack, sound_tracks
from savl.media.track_aligner import sound_format

_AAC_LAYOUTS = {1: "mono", 2: "stereo"}
_SURROUND = ("5.1", "5.1(side)")
# QuickTime gives PCM no timestamps, so whatever was lost must be made up with silence.
_UNBROKEN = {"async": "1", "min_hard_comp": "0.02"}


@dataclass(frozen=True)
class TrackFormat:
    """How one of a connection's sound streams is recorded. A file cannot change this midway."""

    source: AudioStream
    encoder: str | None
    """None if it is copied."""
    layout: str


@dataclass(frozen=True)
class TakeSound:
    """A take's sound tracks, as they are recorded and as they are played."""

    formats: tuple[TrackFormat, ...]
    tracks: tuple[SoundTrack, ...]

    @classmethod
    def of(cls, sounds: Sequence[SoundWatch]) -> Self:
        """A track for each stream that is now coming. A file would wait for any other."""
        coming = [sound for sound in sounds if sound.is_coming]
        return cls(tuple(map(_format_for, coming)), sound_tracks([each.stream for each in coming]))

    def track_of(self, sound: Arrival) -> int | None:
        stream = sound.packet.stream
        return next((n for n, each in enumerate(self.formats) if each.source is stream), None)


def _format_for(sound: SoundWatch) -> TrackFormat:
    """AAC would filter a channel that it takes for a subwoofer's, so it is kept for mixes."""
    stream, context = sound.stream, sound.stream.codec_context
    if sound.can_copy:
        return TrackFormat(stream, None, context.layout.name)
    if layout := _AAC_LAYOUTS.get(context.channels):
        return TrackFormat(stream, "aac", layout)
    if context.layout.name in _SURROUND and not context.codec.lossless:
        return TrackFormat(stream, "aac", _SURROUND[0])
    is_deep = context.format is None or context.format.bits > 16
    return TrackFormat(stream, "pcm_s24le" if is_deep else "pcm_s16le", context.layout.name)


class CopiedTrack:
    def __init__(self, container: OutputContainer, source: AudioStream) -> None:
        self._container = container
        # MPEG-TS frames AAC differently, which FFmpeg does not undo for a fragmented file.
        self._reframer = BitStreamFilterContext("aac_adtstoasc", source)
        self.stream = container.add_stream_from_template(source)

    def add(self, sound: Arrival, time: Fraction) -> None:
        tick = sound.packet.time_base
        sound.packet.pts = sound.packet.dts = round(time / tick)
        for copied in self._reframer.filter(sound.packet):
            copied.stream, copied.time_base = self.stream, tick
            self._container.mux(copied)

    def finish(self) -> None:
        """Nothing is held back."""


class EncodedTrack:
    def __init__(self, container: OutputContainer, encoder: str, layout: str) -> None:
        self._container = container
        self.stream = cast(AudioStream, container.add_stream(encoder, SAMPLE_RATE, layout=layout))
        self._resampling: tuple[object, AudioResampler] | None = None
        self._written = 0

    def add(self, sound: Arrival, time: Fraction) -> None:
        for samples in sound.samples:
            tick = Fraction(1, samples.sample_rate)
            samples.pts, samples.time_base = round(time / tick), tick
            time += samples.samples * tick
            self._write(self._resampler_for(samples).resample(samples))

    def finish(self) -> None:
        self._flush()
        self._container.mux(self.stream.encode())

    def _flush(self) -> None:
        if self._resampling:
            self._write(self._resampling[1].resample(None))

    def _write(self, frames: Sequence[AudioFrame]) -> None:
        for frame in frames:
            frame.pts, frame.time_base = self._written, Fraction(1, SAMPLE_RATE)
            self._written += frame.samples
            self._container.mux(self.stream.encode(frame))

    def _resampler_for(self, samples: AudioFrame) -> AudioResampler:
        if self._resampling is None or self._resampling[0] != sound_format(samples):
            self._flush()
            context = self.stream.codec_context
            first = self._written * samples.sample_rate // SAMPLE_RATE
            options = _UNBROKEN | {"first_pts": str(first)}
            resampler = AudioResampler(context.format, context.layout, SAMPLE_RATE, options=options)
            self._resampling = sound_format(samples), resampler
        return self._resampling[1]


def add_track(
    container: OutputContainer, format_: TrackFormat, described: SoundTrack
) -> CopiedTrack | EncodedTrack:
    track = (
        EncodedTrack(container, format_.encoder, format_.layout)
        if format_.encoder
        else CopiedTrack(container, format_.source)
    )
    track.stream.disposition = Disposition.default if described.default else Disposition(0)
    labels = {"language": described.language, "title": described.title}
    track.stream.metadata.update({key: text for key, text in labels.items() if text})
    return track
