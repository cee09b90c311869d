"""Footage whose correct log is known: shots of two seconds, each a view of one subject."""

from functools import cache

import numpy as np

from savl.media.pictures import to_jpeg
from savl.project.entries import Origin
from tests.videos import RATE, numbered_video, scenery

SHOT_SECONDS = 2
SHOT_FRAMES = int(SHOT_SECONDS * RATE)
SIZE = (160, 90)
TINTS = {"cat": (1, 0.5, 0.3), "dog": (0.3, 0.6, 1), "field": (0.4, 1, 0.4)}
FIRST = ("cat", "dog", "field") * 4
SECOND = ("dog", "field", "cat", "field", "dog", "cat")


def shots_of(programme, *subjects):
    """The correct log, as (category, start, end)."""
    return [
        (subject, shot * SHOT_SECONDS, (shot + 1) * SHOT_SECONDS)
        for shot, subject in enumerate(programme)
        if subject in subjects
    ]


TAGS = "time,category\n" + "".join(
    f"{start + 1},{name}\n" for name, start, _ in shots_of(FIRST, "cat", "dog")
)


def spans(entries, origin: Origin | None = None):
    return [(e.category, e.start, e.end) for e in entries if origin in (None, e.origin)]


@cache
def _scene(subject):
    return (scenery(list(TINTS).index(subject), (200, 110)) * TINTS[subject]).astype(np.uint8)


def view(subject, seed):
    left, top = np.random.default_rng(seed).integers(0, 20, 2)
    return _scene(subject)[top : top + SIZE[1], left : left + SIZE[0]].copy()


def write_programme(path, subjects, seed=0, **options):
    views = [view(subject, (seed, shot)) for shot, subject in enumerate(subjects)]
    frames = len(views) * SHOT_FRAMES
    return numbered_video(
        path, frames, size=SIZE, background=lambda frame: views[frame // SHOT_FRAMES], **options
    )


def write_stills(root, folders):
    """Eight views of each subject, in the folder that `folders` gives it."""
    for subject, folder in folders.items():
        (root / folder).mkdir(parents=True)
        for number in range(8):
            (root / folder / f"{number}.JPEG").write_bytes(to_jpeg(view(subject, number)))
    return root
