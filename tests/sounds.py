"""Video whose sound channels each carry a pitch of their own, and the means to tell them apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.stream import Disposition

RATE = 48000
AUDIBLE = 0.02


def pitch(channel: int) -> int:
    """In hertz, for a channel numbered from 1. None is a harmonic of the next few."""
    return 300 + 110 * channel


@dataclass
class Track:
    layout: str = "mono"
    codec: str = "pcm_s24le"
    rate: int = RATE
    start: float = 0
    end: float = 2
    language: str = ""
    disposition: Disposition | None = None


def pitched_video(
    path: Path, tracks: Sequence[Track], level: float = 0.1, live: Sequence[int] | None = None
) -> Path:
    """Its channels, or only the `live` ones, have their pitches. It lasts as long as they do."""
    with av.open(path, "w") as container:
        video = container.add_stream("mpeg2video", 25, width=96, height=64)
        streams = [_add_stream(container, track) for track in tracks]
        for tick in range(round(25 * max(track.end for track in tracks))):
            picture = av.VideoFrame.from_ndarray(np.full((64, 96, 3), 90, np.uint8), "rgb24")
            picture.pts = tick
            container.mux(video.encode(picture))
            first = 1
            for track, stream in zip(tracks, streams, strict=True):
                numbers = range(first, first := first + stream.codec_context.channels)
                if track.start <= tick / 25 < track.end:
                    levels = {n: level * (live is None or n in live) for n in numbers}
                    container.mux(stream.encode(_frame(track, tick, levels)))
        for stream in [video, *streams]:
            container.mux(stream.encode())
    return path


def _add_stream(container, track):
    stream = container.add_stream(track.codec, track.rate, layout=track.layout)
    if track.disposition:
        stream.disposition = track.disposition
    if track.language:
        stream.metadata["language"] = track.language
    return stream


def _frame(track, tick, levels):
    count = track.rate // 25
    times = (tick * count + np.arange(count)) / track.rate
    waves = [level * np.sin(2 * np.pi * pitch(n) * times) for n, level in levels.items()]
    interleaved = np.stack(waves, axis=1, dtype=np.float32).reshape(1, -1)
    frame = av.AudioFrame.from_ndarray(interleaved, "flt", track.layout)
    frame.sample_rate, frame.pts = track.rate, tick * count
    frame.time_base = Fraction(1, track.rate)
    return frame


def levels(samples, most: int = 32) -> dict[int, float]:
    """The amplitude of each channel's pitch that can be heard in one row of samples."""
    window = np.hanning(len(samples))
    turns = np.exp(2j * np.pi * np.arange(len(samples)) / RATE)
    found = {
        channel: 2 * abs((samples * window) @ turns ** pitch(channel)) / window.sum()
        for channel in range(1, most + 1)
    }
    return {channel: level for channel, level in found.items() if level > AUDIBLE}


def heard(rows, start: float = 0.2, end: float = 0.4) -> list[list[int]]:
    """For each row of samples, the channels whose pitches it has between two times."""
    return [list(levels(row[round(start * RATE) : round(end * RATE)])) for row in rows]


def decoded_tracks(path: Path) -> list[np.ndarray]:
    """Each track's rows of samples, as plain FFmpeg decodes them."""
    with av.open(path) as container:
        frames = {stream: [] for stream in container.streams.audio}
        for packet in container.demux(*frames):
            frames[packet.stream] += packet.decode()
    return [np.concatenate(list(map(_rows, own)), axis=1) for own in frames.values()]


def _rows(frame):
    [packed] = av.AudioResampler("flt").resample(frame)
    return packed.to_ndarray().reshape(frame.samples, -1).T
