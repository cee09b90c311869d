"""Cuts are found, and what merely resembles one is not."""

from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from savl.media.cuts import CONTEXT_FRAMES, NEIGHBOURS, mark_cuts
from savl.media.file import FileSource
from savl.media.frame import Frame
from savl.media.geometry import Geometry
from tests.videos import RATE, SIZE, numbered_video, scenery

WIDTH, HEIGHT = SIZE
LENGTH = 20
MIDDLE = LENGTH // 2
SCENES = [scenery(seed, (4 * WIDTH, 2 * HEIGHT)).astype(np.float32) for seed in range(2)]
JITTER = np.random.default_rng(0).integers(0, 20, (LENGTH, 2))
PILLARBOX = (abs(np.arange(WIDTH) - WIDTH / 2) < WIDTH / 6)[:, np.newaxis]


def view(scene, x=0, y=0):
    return SCENES[scene][y : y + HEIGHT, x : x + WIDTH]


def frames_of(pictures):
    for number, picture in enumerate(pictures):
        decoded = av.VideoFrame.from_ndarray(picture.clip(0, 255).astype(np.uint8), "rgb24")
        yield Frame(decoded, Geometry(*SIZE), Fraction(number), Fraction(number + 1))


def cuts_in(frames):
    return [number for number, (_, is_cut) in enumerate(mark_cuts(frames)) if is_cut]


SHOTS = {
    "still": lambda scene, n: view(scene),
    "fast pan": lambda scene, n: view(scene, 30 * n),
    "handheld": lambda scene, n: view(scene, *JITTER[n]),
    "jolt": lambda scene, n: view(scene, 25 * (n > MIDDLE)),
    "scroll": lambda scene, n: view(scene, 0, HEIGHT // 3 * (n > MIDDLE)),
    "flash": lambda scene, n: view(scene, 2 * n) * {MIDDLE: 2.5, MIDDLE + 1: 1.5}.get(n, 1),
    "white frames": lambda scene, n: view(scene, 2 * n) + 255 * (MIDDLE <= n < MIDDLE + 3),
    "lights on": lambda scene, n: view(scene, n) * (1 if n > MIDDLE else 0.6),
    "fade out and in": lambda scene, n: view(scene) * np.clip((abs(n - MIDDLE) - 1) / 5, 0, 1),
    "on twos": lambda scene, n: view(scene, n // 2 * 30),
    "on fours": lambda scene, n: view(scene, n // 4 * 30),
    "pulldown": lambda scene, n: view(scene, n * 4 // 5 * 25),
    "dark": lambda scene, n: view(scene, n) / 5,
    "pillarbox": lambda scene, n: view(scene, n) * PILLARBOX,
    "same colours": lambda scene, n: view(0, n)[:: 1 - 2 * scene],
    "plain colours": lambda scene, n: np.full((HEIGHT, WIDTH, 3), np.roll([200, 50, 50], scene)),
}


@pytest.mark.parametrize("kind", SHOTS)
def test_only_the_cut_between_two_shots_is_found(kind):
    pictures = (SHOTS[kind](scene, n) for scene in range(2) for n in range(LENGTH))
    assert cuts_in(frames_of(pictures)) == [LENGTH]


FLASHES = {
    "flash and dip": [(1, 150), (1, -20)],
    "overshoot": [(3, 0), (1.6, 0), (0.4, 0), (0.8, 0)],
    "dip and flash": [(1, -60), (1, 255)],
    "white and black": [(0, 255), (0, 255), (0, 0), (0, 0)],
    "long white and dip": [(0, 255)] * 6 + [(1, -30)],
    "long burnt-out highlights": [(1, 140)] * 9,
    "lightning": [(1, 200), (1, 0), (4, 0), (0.3, 0), (1, 200), (1, -40)],
    "slow recovery": [(1, 255), (1, 120), (1, 60), (1, -45), (1, -20)],
}
"""The gain and the lift of each frame in turn."""


def flashed(pictures, pattern, first):
    lighting = dict(enumerate(pattern, first))
    for number, picture in enumerate(pictures):
        gain, lift = lighting.get(number, (1, 0))
        yield picture * gain + lift


def two_shots():
    return (view(scene, 2 * n) for scene in range(2) for n in range(LENGTH))


@pytest.mark.parametrize("flash", FLASHES)
def test_a_flash_is_no_cut(flash):
    assert cuts_in(frames_of(flashed(two_shots(), FLASHES[flash], 4))) == [LENGTH]


def test_a_flash_that_a_rolling_shutter_splits_between_two_frames_is_no_cut():
    lower = 200 * (np.arange(HEIGHT) > HEIGHT / 2)[:, np.newaxis, np.newaxis]
    pattern = [(1, lower), (1, 200 - lower)]
    assert cuts_in(frames_of(flashed(two_shots(), pattern, MIDDLE))) == [LENGTH]


def test_a_flash_is_no_cut_where_the_picture_soon_changes_beyond_recognition():
    turns = (cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT), 7 * n, 1) for n in range(LENGTH))
    spinning = (cv2.warpAffine(SCENES[0], turn, SIZE, borderMode=cv2.BORDER_WRAP) for turn in turns)
    assert cuts_in(frames_of(flashed(spinning, [(0, 255)] * 4, MIDDLE))) == []


@pytest.mark.parametrize("offset", [-3, -2, 1, 2])
def test_a_flash_beside_a_cut_does_not_hide_it(offset):
    assert cuts_in(frames_of(flashed(two_shots(), [(1, 130)], LENGTH + offset))) == [LENGTH]


def covered(picture, rows, columns):
    return np.pad(
        picture[rows : HEIGHT - rows, columns : WIDTH - columns],
        [(rows, rows), (columns, columns), (0, 0)],
    )


def squeezed(picture, rows, columns):
    small = cv2.resize(picture, (WIDTH - 2 * columns, HEIGHT - 2 * rows))
    return np.pad(small, [(rows, rows), (columns, columns), (0, 0)])


@pytest.mark.parametrize("barred", [covered, squeezed])
@pytest.mark.parametrize("bars", [(22, 0), (12, 0), (0, 40), (0, 108), (22, 40)])
@pytest.mark.parametrize(("gain", "lift"), [(1, 0), (0.35, 80)], ids=["ordinary", "log"])
def test_bars_that_come_or_go_are_no_cut(barred, bars, gain, lift):
    pictures = (
        barred(picture, *bars) if MIDDLE <= n < LENGTH + MIDDLE else picture
        for n, picture in enumerate(two_shots())
    )
    assert cuts_in(frames_of(picture * gain + lift for picture in pictures)) == [LENGTH]


def test_a_centre_cut_that_gives_way_to_a_letterbox_is_no_cut():
    centre_cut = cv2.resize(view(0)[:, 40:-40], SIZE)
    assert cuts_in(frames_of([centre_cut] * MIDDLE + [squeezed(view(0), 22, 0)] * MIDDLE)) == []


def test_a_cut_to_a_shot_between_bars_is_found():
    assert cuts_in(frames_of([view(0)] * MIDDLE + [squeezed(view(1), 22, 0)] * MIDDLE)) == [MIDDLE]


@pytest.mark.parametrize(
    ("gain", "lift", "grain"),
    [(0.06, 170, 0), (0.1, 100, 3), (0.06, 0, 0), (0.1, 8, 4)],
    ids=["fog", "grainy log", "dark", "dark and grainy"],
)
def test_cuts_are_found_in_low_contrast(gain, lift, grain):
    random = np.random.default_rng(0)
    pictures = (p * gain + lift + random.normal(0, grain, p.shape) for p in two_shots())
    assert cuts_in(frames_of(pictures)) == [LENGTH]


@pytest.mark.parametrize("grain", [0, 2, 4])
def test_a_blank_picture_whose_grain_and_level_are_renewed_at_key_frames_has_no_cuts(grain):
    random = np.random.default_rng(0)
    stills = [20 + n % 2 + random.normal(0, grain, (HEIGHT, WIDTH, 1)) for n in range(4)]
    assert cuts_in(frames_of(s.repeat(3, axis=2) for s in stills for _ in range(MIDDLE))) == []


@pytest.mark.parametrize(("steps", "cuts"), [(2, 1), (8, 0)])
def test_a_blended_cut_counts_once_and_a_dissolve_not_at_all(steps, cuts):
    shares = np.clip((np.arange(2 * LENGTH) - LENGTH) / steps, 0, 1)
    assert len(cuts_in(frames_of(view(0) * (1 - s) + view(1) * s for s in shares))) == cuts


@pytest.mark.parametrize("count", range(CONTEXT_FRAMES + 2))
def test_every_frame_of_a_short_clip_comes_back(count):
    frames = list(frames_of([view(0)] * count))
    assert list(mark_cuts(frames)) == [(frame, False) for frame in frames]


def test_few_frames_are_read_ahead():
    frames = frames_of([view(0)] * LENGTH)
    next(mark_cuts(frames))
    assert next(frames).time == NEIGHBOURS + 1


def test_a_verdict_depends_only_on_the_frames_in_context():
    lengths = np.random.default_rng(0).integers(1, 9, 16)
    pictures = [scenery(shot % 5) for shot, length in enumerate(lengths) for _ in range(length)]
    frames = list(frames_of(pictures))
    in_pieces = [
        number
        for number in range(len(frames))
        if min(number, CONTEXT_FRAMES)
        in cuts_in(frames[max(0, number - CONTEXT_FRAMES) : number + CONTEXT_FRAMES + 1])
    ]
    assert in_pieces == cuts_in(frames) != []


def test_cuts_are_found_in_an_encoded_file_whose_caption_keeps_changing(tmp_path):
    path = numbered_video(tmp_path / "a.mp4", 70, background=lambda number: scenery(number // 20))
    with FileSource(path) as source:
        assert cuts_in(source.frames()) == [20, 40, 60]


def test_cuts_to_and_from_black_and_white_are_found():
    shots = [view(0), view(0) * 0, view(0) * 0 + 255, view(1)]
    assert cuts_in(frames_of(shot for shot in shots for _ in range(MIDDLE))) == [10, 20, 30]


def test_a_cut_just_after_a_gap_is_found_though_the_gap_began_in_the_same_scene(tmp_path):
    scenes = [1] * 20 + [0] * 20 + [1] * 20
    path = numbered_video(tmp_path / "a.mp4", 60, background=lambda n: scenery(scenes[n]))
    with FileSource(path) as source:
        received = (frame for n, frame in enumerate(source.frames()) if not 15 <= n < 38)
        assert [frame.time * RATE for frame, is_cut in mark_cuts(received) if is_cut] == [40]
