"""Moving H.264 footage with cuts, made once and cached, and a project that has learnt from it."""

from collections.abc import Iterator
from itertools import count, cycle, islice
from pathlib import Path

import av
import cv2
import numpy as np

from savl.api import Logger
from savl.arrays import Picture
from savl.demo.footage import CATEGORIES, RATE, prepare, programme
from savl.demo.photographs import PHOTOGRAPHS, photograph
from savl.files import cache_folder, written_whole
from savl.media.decoder import Packet
from savl.media.pictures import resize
from savl.media.writer import write_video
from savl.progress import unwatched

SHOT_FRAMES = (30, 76)

_ROUNDS = 4
_VARIED_SHOTS = 120
_LEAST_CROP = 0.4
_CLOSEST_ZOOM = 1.1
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


def varied(height: int) -> Path:
    """About four minutes in which no two shots have the same framing and colours."""
    path = cache_folder() / "benchmarks" / f"varied-{height}p.mp4"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_video(path, _grainy(_varied_shots((height * 16 // 9, height))), RATE)
    return path


def panning(
    still: Picture, size: tuple[int, int], frames: int, random: np.random.Generator
) -> Iterator[Picture]:
    """A slow move between the whole of a still and a slightly closer view, in or out."""
    whole = resize(still, *size)
    towards = random.random(2) * size
    first, last = random.permutation([1, _CLOSEST_ZOOM]).tolist()
    for zoom in np.linspace(first, last, frames):
        move = np.column_stack([zoom * np.eye(2), (1 - zoom) * towards])
        yield np.asarray(cv2.warpAffine(whole, move, size))


def cropped(picture: Picture, share: float, random: np.random.Generator) -> Picture:
    """Some part of a picture, with this share of its width and height."""
    height, width = (round(side * share) for side in picture.shape[:2])
    top, left = random.integers(0, np.subtract(picture.shape[:2], (height, width)), endpoint=True)
    return picture[top : top + height, left : left + width]


def repeated(source: Path, times: int, destination: Path) -> Path:
    """The same packets over and over, which takes no encoding."""
    with written_whole(destination) as draft, av.open(str(draft), "w") as output:
        with av.open(str(source)) as first:
            stream = output.add_stream_from_template(first.streams.video[0])
        for packet in looped(source, times):
            packet.stream = stream
            output.mux(packet)
    return destination


def looped(source: Path, times: int | None = None) -> Iterator[Packet]:
    """A file's pictures again and again, on a clock that runs on."""
    for turn in islice(count(), times):
        with av.open(str(source)) as container:
            shift = turn * (container.streams.video[0].duration or 0)
            for packet in container.demux(video=0):
                if packet.pts is not None and packet.dts is not None:
                    packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                    yield packet


def taught_project(folder: Path, recogniser: str) -> Path:
    """The demo's categories and stills, with its first shots tagged as its stills suggest."""
    video, stills = prepare(unwatched)
    with Logger(folder, recogniser=recogniser, categories=CATEGORIES, stills=stills) as logger:
        logger.scan(video)
        for entry in logger.entries(suggestions=True):
            logger.tag(video, entry.category, (entry.start + entry.end) / 2)
        logger.watched(video)
        logger.entries()
    return folder


def _varied_shots(size: tuple[int, int]) -> Iterator[Picture]:
    random = np.random.default_rng(0)
    for picture in islice(cycle(map(photograph, PHOTOGRAPHS)), _VARIED_SHOTS):
        part = cropped(picture, random.uniform(_LEAST_CROP, 1), random)
        disguised = np.rot90(part, int(random.integers(4)))[..., random.permutation(3)].copy()
        yield from panning(disguised, size, int(random.integers(*SHOT_FRAMES)), random)


def _grainy(pictures: Iterator[Picture]) -> Iterator[Picture]:
    random, grains = np.random.default_rng(0), list[Picture]()
    for number, picture in enumerate(pictures):
        if len(grains) < _GRAIN_PATTERNS:
            grains.append(
                random.integers(0, _GRAIN, picture.shape[:2], np.uint8)[..., None].repeat(3, 2)
            )
        yield np.asarray(cv2.add(picture, grains[number % _GRAIN_PATTERNS]))
