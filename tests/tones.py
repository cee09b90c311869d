"""Numbered video whose sound is a tone at the start of each second of the pictures."""

import subprocess
from pathlib import Path

import numpy as np

from savl.media.sound_tracks import SAMPLE_RATE
from tests.videos import RATE, numbered_video

LOUD = 0.1
_TONE_SECONDS = 0.1


def toned_video(path: Path, seconds: int, codec: str, sound_starts: float = 0) -> Path:
    """`sound_starts` is how long after the first picture the sound stream begins."""
    pictures = numbered_video(path.with_name("pictures.mp4"), int(seconds * RATE))
    tone = f"sin(2*PI*1000*t)*lt(mod(t+{sound_starts + seconds},1),{_TONE_SECONDS})/2"
    command = ["ffmpeg", "-v", "error", "-itsoffset", max(-sound_starts, 0), "-i", pictures]
    command += ["-itsoffset", max(sound_starts, 0), "-f", "lavfi"]
    command += ["-i", f"aevalsrc='{tone}':s=44100:d={seconds - sound_starts}"]
    subprocess.run([*map(str, command), "-c:v", "copy", "-c:a", codec, path], check=True)
    return path


def tone_onsets(blocks) -> list[float]:
    """When each tone begins."""
    loud = np.concatenate(
        [float(b.time) + np.flatnonzero(abs(b.samples[0]) > LOUD) / SAMPLE_RATE for b in blocks]
    )
    return loud[np.diff(loud, prepend=-np.inf) > 0.5].tolist()
