"""Sound as blocks of samples that hold every channel of every track, aligned in time."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

import av
from av import AudioFrame, AudioStream
from av.container import InputContainer
from av.video.stream import VideoStream

from savl.arrays import Floats
from savl.media.opening import Opener, demux
from savl.media.sound_tracks import SAMPLE_RATE, SoundTrack, channel_ranges, sound_tracks
from savl.media.track_aligner import Block, TrackAligner

_BLOCK_SECONDS = Fraction(1, 4)
_RUN_UP = Fraction(1)
"""Decoders need a moment to settle, and sound may be stored ahead of its pictures."""

type TrackFrame = tuple[int, AudioFrame]
"""The index of a track among its source's sound tracks, and some of its decoded sound."""


@dataclass(frozen=True)
class Sound:
    """A block of a source's sound. The next block may have other tracks, or begin after a gap."""

    time: Fraction
    samples: Floats
    """Of shape (channels, count), at `SAMPLE_RATE`: each track's channels in turn."""
    tracks: tuple[SoundTrack, ...]

    @property
    def end(self) -> Fraction:
        return self.time + Fraction(self.samples.shape[1], SAMPLE_RATE)

    def delayed(self, seconds: Fraction) -> Self:
        return replace(self, time=self.time + seconds)

    def since(self, start: Fraction) -> Self:
        skipped = max(int((start - self.time) * SAMPLE_RATE), 0)
        time = self.time + Fraction(skipped, SAMPLE_RATE)
        return replace(self, time=time, samples=self.samples[:, skipped:])

    def only(self, channels: Collection[int] | None) -> Self:
        """With just the channels at these indexes, or all, and no track that is left empty."""
        kept = [
            (track, [index for index in own if channels is None or index in channels])
            for track, own in channel_ranges(self.tracks)
        ]
        samples = self.samples[[index for _, indexes in kept for index in indexes]]
        tracks = tuple(track.only(len(indexes)) for track, indexes in kept if indexes)
        return replace(self, samples=samples, tracks=tracks)


def read_sound(open_file: Opener, origin: Fraction, start: Fraction) -> Iterator[Sound]:
    """All of a file's sound from `start`, or nothing if it has none.

    Args:
        origin: The first picture's time by the file's own clock.
    """
    container, video = open_file()
    with container:
        streams = container.streams.audio
        if not any(stream.codec_context for stream in streams):
            return
        if start > _RUN_UP:
            _seek(container, video, origin + start - _RUN_UP)
        for block in sound_blocks(_decoded(container, streams), sound_tracks(streams)):
            if block.end - origin > start:
                yield block.delayed(-origin).since(start)


def sound_blocks(
    frames: Iterable[TrackFrame],
    tracks: Sequence[SoundTrack],
    seconds: Fraction = _BLOCK_SECONDS,
    *,
    live: bool = False,
) -> Iterator[Sound]:
    """Tracks' decoded frames, of any formats and roughly interleaved, as blocks of this length.

    A track is silent wherever it has no frames. If `live`, one that has stopped coming no longer
    delays the others.
    """
    aligner = TrackAligner(tracks, round(seconds * SAMPLE_RATE), live=live)

    def blocks() -> Iterator[Block]:
        for index, frame in frames:
            yield from aligner.add(index, frame)
        yield from aligner.finish()

    return (Sound(Fraction(b.start, SAMPLE_RATE), b.samples, b.tracks) for b in blocks())


def _seek(container: InputContainer, video: VideoStream, time: Fraction) -> None:
    """By the pictures, as many files index nothing else. Failing that, it is read from the top."""
    with suppress(av.FFmpegError):
        container.seek(int(time / (video.time_base or 1)), stream=video)


def _decoded(container: InputContainer, streams: Sequence[AudioStream]) -> Iterator[TrackFrame]:
    tracks: dict[object, int] = {stream: track for track, stream in enumerate(streams)}
    with suppress(av.FFmpegError):  # A file that is cut short ends its sound there.
        for packet in demux(container, *(stream for stream in streams if stream.codec_context)):
            track = tracks[packet.stream]
            with suppress(av.FFmpegError):
                yield from ((track, frame) for frame in streams[track].decode(packet))
