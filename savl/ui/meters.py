"""What the console's meters show of a block of sound."""

import zlib
from collections.abc import Sequence

import numpy as np

from savl.media.sound import Sound
from savl.media.sound_tracks import SAMPLE_RATE, SoundTrack

_PEAK_SAMPLES = SAMPLE_RATE // 20
_SILENCE = 1e-5
_LONGEST_NAME = 40
_SHORT_NAMES = {"FL": "L", "FR": "R", "FC": "C", "SL": "Ls", "SR": "Rs", "BL": "Lb", "BR": "Rb"}


def layout_id(tracks: Sequence[SoundTrack]) -> str:
    """The same for sources whose tracks are alike, as a camera's are, so they share a choice."""
    facts = [(track.channels, track.default, track.language) for track in tracks if track.channels]
    return f"{zlib.crc32(repr(facts).encode()):08x}"


def meters(sound: Sound) -> dict[str, object]:
    """Its channels, and for each twentieth of a second their peaks in dB of full scale."""
    starts = range(0, sound.samples.shape[1], _PEAK_SAMPLES)
    peaks = np.maximum.reduceat(np.abs(sound.samples), starts, axis=1)
    are_several = len(sound.tracks) > 1
    return {
        "layout": layout_id(sound.tracks),
        "channels": [
            {
                "speaker": "" if track.speakers == ("FC",) else _SHORT_NAMES.get(speaker, speaker),
                "track": (track.title or track.language)[:_LONGEST_NAME] if are_several else "",
                "default": track.default,
            }
            for track in sound.tracks
            for speaker in track.speakers
        ],
        "peaks": np.rint(20 * np.log10(np.maximum(peaks.T, _SILENCE))).astype(int).tolist(),
    }
