"""Moving H.264 footage with cuts, made once and cached, and a project that has learnt from it."""

from collections.abc import Iterator
from pathlib import Path

import av
import cv2
import numpy as np

from savl.api import Logger
from savl.arrays import Picture
from savl.demo.footage import CATEGORIES, RATE, prepare, programme
from savl.files import cache_folder, written_whole
from savl.media.writer import write_video
from savl.progress import unwatched

_ROUNDS = 4
_GRAIN_PATTERNS = 7
_GRAIN = 12
"""Grey levels of noise, which bring the bit rate up to that of real footage."""


def minute(height: int) -> Path:
    """About seventy seconds at 25 frames a second."""
    path = cache_folder() / "benchmarks" / f"minute-{height}p.mp4"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_video(path, _grainy(programme(unwatched, (height * 16 // 9, height), _ROUNDS)), RATE)
    return path


def repeated(source: Path, times: int, destination: Path) -> Path:
    """The same packets over and over, which takes no encoding."""
    with written_whole(destination) as draft, av.open(str(draft), "w") as output:
        with av.open(str(source)) as first:
            stream = output.add_stream_from_template(first.streams.video[0])
        for turn in range(times):
            with av.open(str(source)) as container:
                shift = turn * (container.streams.video[0].duration or 0)
                for packet in container.demux(video=0):
                    if packet.pts is not None and packet.dts is not None:
                        packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                        packet.stream = stream
                        output.mux(packet)
    return destination


def taught_project(folder: Path, recogniser: str) -> Path:
    """The demo's categories and stills, with its first shots tagged as its stills suggest."""
    video, stills = prepare(unwatched)
    with Logger(folder, recogniser=recogniser, categories=CATEGORIES, stills=stills) as logger:
        logger.scan(video)
        for entry in logger.entries(suggestions=True):
            logger.tag(video, entry.category, (entry.start + entry.end) / 2)
        logger.entries()
    return folder


def _grainy(pictures: Iterator[Picture]) -> Iterator[Picture]:
    random, grains = np.random.default_rng(0), list[Picture]()
    for number, picture in enumerate(pictures):
        if len(grains) < _GRAIN_PATTERNS:
            grains.append(
                random.integers(0, _GRAIN, picture.shape[:2], np.uint8)[..., None].repeat(3, 2)
            )
        yield np.asarray(cv2.add(picture, grains[number % _GRAIN_PATTERNS]))
