"""Any number of channels, mixed down to stereo."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from savl.arrays import Floats
from savl.media.sound import Sound
from savl.media.sound_tracks import SAMPLE_RATE, STEREO, SoundTrack, default_channels

_HALF_POWER = math.sqrt(0.5)
_CENTRE = _HALF_POWER, _HALF_POWER
_FRONT_PAIRS = ["FL FR", "DL DR", "BIL BIR"]
_OTHER_PAIRS = ["SL SR", "BL BR", "FLC FRC", "WL WR", "SDL SDR", "SSL SSR", "BFL BFR"]
_UPPER_PAIRS = ["TFL TFR", "TSL TSR", "TBL TBR", "TTL TTR"]
_PANS = {
    speaker: pan
    for gain, pairs in [(1.0, _FRONT_PAIRS), (_HALF_POWER, _OTHER_PAIRS + _UPPER_PAIRS)]
    for pair in pairs
    for speaker, pan in zip(pair.split(), [(gain, 0.0), (0.0, gain)], strict=True)
} | dict.fromkeys(("LFE", "LFE2"), (0.5, 0.5))
"""A loudspeaker's gain to the left and right. The usual downmix leaves out LFE, but a recorder
that labels its microphones as 5.1 has one of them there."""

_CEILING = 0.8
"""It leaves 2 dB for the peaks that lossy coding adds."""
_ATTACK_DB, _RELEASE_DB = 4000 / SAMPLE_RATE, 20 / SAMPLE_RATE
"""The most that the limiter's gain falls and rises in one sample."""


class Mixer:
    """Mixes successive blocks of one source to stereo.

    Channels are added at their own level, so that silent ones take nothing from the rest, and a
    limiter turns the sum down only while it would clip.
    """

    def __init__(self) -> None:
        self._reduction_db = 0.0

    def stereo(self, sound: Sound, channels: Collection[int] | None = None) -> Sound:
        """The mix of the channels at these indexes, or else of the default tracks."""
        gains = _gains(sound.tracks, channels)
        mix = gains @ sound.samples
        if gains.sum(axis=1).max() > 1:
            mix = self._limited(mix)
        return replace(sound, samples=mix, tracks=(STEREO,))

    def _limited(self, mix: Floats) -> Floats:
        needed = 20 * np.log10(np.maximum(np.abs(mix).max(axis=0) / _CEILING, 1), dtype=float)
        needed[0] = max(needed[0], self._reduction_db)
        reduction = _decaying(_decaying(needed, _RELEASE_DB)[::-1], _ATTACK_DB)[::-1]
        self._reduction_db = reduction[-1]
        return np.asarray(mix * 10 ** (-reduction / 20), np.float32)


def _gains(tracks: Sequence[SoundTrack], channels: Collection[int] | None) -> Floats:
    """Of shape (2, channels)."""
    pans = [_PANS.get(speaker, _CENTRE) for track in tracks for speaker in track.placed]
    wanted = default_channels(tracks) if channels is None else channels
    heard = [index for index in range(len(pans)) if index in wanted]
    gains = np.zeros((len(pans), 2), np.float32)
    for index in heard:
        gains[index] = pans[index]
    if not gains.any(axis=0).all():  # One side of a pair, heard alone, goes to both ears.
        gains[heard] = _CENTRE
    return gains.T


def _decaying(peaks: Floats, step: float) -> Floats:
    """The least envelope over `peaks` that falls by no more than `step` a sample."""
    ramp = step * np.arange(len(peaks))
    return np.asarray(np.maximum.accumulate(peaks + ramp) - ramp)
