"""The memory that scanning an hour of 720p takes, beside PySceneDetect's."""

from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.footage import minute, repeated
from benchmarks.harness import Result
from benchmarks.scan import compare
from savl.project.sources import Clip


def run(data: Path | None) -> list[Result]:
    source = minute(720)
    times = ceil(3600 / Clip.probe(source).info.duration)
    with TemporaryDirectory() as folder:
        hour = repeated(source, times, Path(folder, "hour.mp4"))
        return [compare("hour", hour, "sift", rounds=1, decoders=("opencv",))]
