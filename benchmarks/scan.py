"""`savl scan` to a finished log, beside PySceneDetect finding cuts alone. Both use every core."""

import shutil
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.footage import minute, taught_project
from benchmarks.harness import MissingPeerError, Result, run_module
from savl.project.sources import Clip


def run(data: Path | None) -> list[Result]:
    video = minute(1080)
    return [compare("scan", video, "sift", 3), compare("scan-neural", video, "neural", 3)]


def compare(
    name: str,
    video: Path,
    recogniser: str,
    rounds: int,
    decoders: tuple[str, ...] = ("opencv", "pyav"),
) -> Result:
    """The best of some rounds of each, start-up included, with the peer's quicker decoder."""
    if not find_spec("scenedetect"):
        raise MissingPeerError("PySceneDetect is not installed")
    ours, peers = [], []
    with TemporaryDirectory() as folder:
        taught = taught_project(Path(folder, "taught"), recogniser)
        for turn in range(rounds):
            project = shutil.copytree(taught, Path(folder, str(turn)))
            ours.append(run_module("savl", "scan", "-p", project, video))
            peers += [
                run_module("scenedetect", "-q", "-b", decoder, "-i", video, "detect-content")
                for decoder in decoders
            ]
        stored = sum(file.stat().st_size for file in project.iterdir())
        stored -= sum(file.stat().st_size for file in taught.iterdir())
    duration = float(Clip.probe(video).info.duration)
    details = {
        "times_real_time": duration / min(ours).seconds,
        "megabits_a_second": video.stat().st_size * 8e-6 / duration,
        "peak_megabytes": max(usage.peak_megabytes for usage in ours),
        "peer_peak_megabytes": min(peers).peak_megabytes,
        "stored_megabytes_an_hour": stored * 1e-6 * 3600 / duration,
    }
    return Result(name, "PySceneDetect", min(ours).seconds, min(peers).seconds, details)
