"""One set of tracks with room for the sound of several sources, so that no channel is mixed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from savl.media.sound import Sound
from savl.media.sound_tracks import STEREO, SoundTrack


def common_tracks(layouts: Iterable[Sequence[SoundTrack]]) -> tuple[SoundTrack, ...]:
    """The first has room for each layout's first track, the second for its second, and so on."""
    return tuple(_widest([*filter(None, alike)]) for alike in zip_longest(*layouts))


def in_tracks(sound: Sound, tracks: tuple[SoundTrack, ...]) -> Sound:
    """A block's channels, in tracks that have room for them. The other channels are silent."""
    parts = [np.zeros((track.channels, sound.samples.shape[1]), np.float32) for track in tracks]
    rows = iter(sound.samples)
    for own, wider, part in zip(sound.tracks, tracks, parts, strict=False):
        for places in _places(own, wider):
            part[places] = next(rows)
    return replace(sound, samples=np.concatenate(parts), tracks=tracks)


def _widest(tracks: Sequence[SoundTrack]) -> SoundTrack:
    """It keeps only the labels that are true of them all."""
    widest = max(tracks, key=lambda track: track.channels)
    is_labelled = all(_fits(track, widest) for track in tracks)
    return SoundTrack(
        widest.speakers if is_labelled else ("",) * widest.channels,
        default=any(track.default for track in tracks),
        language=widest.language if len({track.language for track in tracks}) == 1 else "",
        title=widest.title if len({track.title for track in tracks}) == 1 else "",
    )


def _places(track: SoundTrack, wider: SoundTrack) -> Iterator[list[int]]:
    """For each of a track's channels, those of the wider track that carry it."""
    if track.channels == 1 and wider.placed == STEREO.speakers:
        yield [0, 1]
    elif _has_speakers_of(track, wider):
        yield from ([wider.placed.index(speaker)] for speaker in track.placed)
    else:
        yield from ([channel] for channel in range(track.channels))


def _fits(track: SoundTrack, wider: SoundTrack) -> bool:
    is_mono_in_stereo = track.channels == 1 and wider.placed == STEREO.speakers
    return is_mono_in_stereo or _has_speakers_of(track, wider)


def _has_speakers_of(track: SoundTrack, wider: SoundTrack) -> bool:
    speakers = set(track.placed) - {""}
    return len(speakers) == track.channels and speakers <= set(wider.placed)
