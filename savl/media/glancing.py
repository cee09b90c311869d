"""A quick look at a file: some of its key frames, and a guess at the cuts between them."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from savl.cores import usable_cores
from savl.media.decoder import Decoder
from savl.media.file import FileSource
from savl.media.frame import Frame
from savl.media.key_frames import SECONDS_APART, KeyFrame, chosen_key_frames
from savl.media.scenes import is_another_scene

_RUN_UP_KEY_FRAMES = 3
_MOST_DECODERS = 8


class Glance(NamedTuple):
    frame: Frame
    """It lasts until the next that is chosen."""
    cut: Fraction | None
    """Where its shot probably began, unless that seems to be the last frame's shot too."""


def glance(source: FileSource, start: Fraction) -> Iterator[Glance]:
    """Begin before `start`, so that what comes after it does not depend on where it is."""
    for _ in range(_RUN_UP_KEY_FRAMES):
        if start > 0:
            start = next(source.packets(start), (Fraction(0),))[0] - SECONDS_APART
    before = None
    for frame, cut in _frames(source, max(start, Fraction(0))):
        thumbnail = frame.thumbnail()
        is_cut = cut is not None and before is not None and is_another_scene(before, thumbnail)
        yield Glance(frame, cut if is_cut else None)
        before = thumbnail


def _frames(source: FileSource, start: Fraction) -> Iterator[tuple[Frame, Fraction | None]]:
    """A picture that does not decode alone is sought in the usual way.

    So is the first, in a file that was trimmed between two key frames.
    """
    keys = chosen_key_frames(source.packets(start), 1 / source.info.rate)
    with ExitStack() as stack:
        seeker = cache(lambda: stack.enter_context(source.reopened()))
        for place, (key, frame) in enumerate(_decoded(source, keys)):
            if key.time < 0 < key.end or (start == place == 0 and key.time > 0):
                end = key.time if key.time > 0 else key.end
                yield seeker().frame_at(Fraction(0)).lasting_until(end), None
            if key.time < 0:
                continue
            if frame:
                yield frame, key.likely_cut
            elif (frame := seeker().frame_at(key.time)).time == key.time:
                yield frame.lasting_until(key.end), key.likely_cut


def _decoded(
    source: FileSource, keys: Iterable[KeyFrame]
) -> Iterator[tuple[KeyFrame, Frame | None]]:
    """Each thread has a decoder: one that is fed key frames in a row may drop or reorder them."""
    threads = min(source.threads or usable_cores(), _MOST_DECODERS)
    decoders: dict[int, Decoder] = {}

    def decode(key: KeyFrame) -> tuple[KeyFrame, Frame | None]:
        if (thread := threading.get_ident()) not in decoders:
            decoders[thread] = stack.enter_context(closing(Decoder(source.path, threads=1)))
        decoder = decoders[thread]
        picture = decoder.decode_alone([key.packet, *key.second_field])
        return key, picture and Frame(
            picture, decoder.framer().geometry_of(picture), key.time, key.end
        )

    with ExitStack() as stack, ThreadPoolExecutor(threads, "Key frames") as pool:
        ahead: deque[Future[tuple[KeyFrame, Frame | None]]] = deque()
        for key in keys:
            ahead.append(pool.submit(decode, key))
            if len(ahead) > 2 * threads:
                yield ahead.popleft().result()
        yield from (future.result() for future in ahead)
