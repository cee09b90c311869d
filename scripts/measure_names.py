"""What names alone find, frame by frame: `python scripts/measure_names.py OBJECTS SCENES`.

Both are labelled sets. The first has one category a frame, and the second has "person" among
several. Only test rows are scored, at the threshold at which an untagged category logs.
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.metrics import precision_recall_fscore_support

from savl.arrays import Flags, Floats, Picture
from savl.bootstrap.prompts import Subject
from savl.media.pictures import read_picture, resize
from savl.recognisers import load_recogniser
from savl.tables import read_table

WIDTH, HEIGHT = 640, 360
PAIRS = 200
_SIZES = (0.4, 0.5)
"""Of each picture in a pair, as a share of the frame's width and of one and a half its height."""

RECOGNISER = load_recogniser("neural")


def main(objects: Path, scenes: Path) -> None:
    pictures, names, truth = _test_rows(objects)
    vectors = _described(pictures)
    _report("together", truth, _logged(vectors, names))
    alone = np.hstack([_logged(vectors, [name]) for name in names])
    _report("each alone, pooled", truth, alone)
    for column, name in enumerate(names):
        _report(f"    {name}", truth[:, column], alone[:, column])

    random = np.random.default_rng(0)
    pairs = [random.choice(len(pictures), 2, replace=False) for _ in range(PAIRS)]
    vectors = _described([_side_by_side([pictures[i] for i in pair], random) for pair in pairs])
    _report("two in a frame", np.asarray(truth[pairs].any(axis=1)), _logged(vectors, names))

    pictures, names, truth = _test_rows(scenes)
    vectors, column = _described(pictures), names.index("person")
    for word in "person", "people":
        _report(f"{word} alone", truth[:, column], _logged(vectors, [word]))
        among = _logged(vectors, [word if name == "person" else name for name in names])
        _report(f"{word} among the others", truth[:, column], among[:, column])


def _test_rows(folder: Path) -> tuple[list[Picture], list[str], Flags]:
    rows = read_table(folder / "labels.csv", ("path", "split", "categories"), dict)
    rows = [row for row in rows if row["split"] == "test"]
    shown = [row["categories"].split(";") for row in rows]
    names = sorted({name for categories in shown for name in categories if name})
    truth = np.array([[name in categories for name in names] for categories in shown])
    return [read_picture(folder / row["path"]) for row in rows], names, truth


def _side_by_side(pictures: list[Picture], random: np.random.Generator) -> Picture:
    """Each at a random size and place in its own half of a grey frame."""
    frame = np.full((HEIGHT, WIDTH, 3), 128, np.uint8)
    for half, picture in zip(np.split(frame, 2, axis=1), pictures, strict=True):
        share = random.uniform(*_SIZES)
        width, height = int(share * WIDTH), int(1.5 * share * HEIGHT)
        top, left = random.integers(0, (HEIGHT - height + 1, WIDTH // 2 - width + 1))
        half[top : top + height, left : left + width] = resize(picture, width, height)
    return frame


def _described(pictures: list[Picture]) -> Floats:
    return np.stack([RECOGNISER.extractor.describe(picture) for picture in pictures])


def _logged(vectors: Floats, names: list[str]) -> Flags:
    prior = RECOGNISER.prior([Subject(name) for name in names])
    assert prior
    return prior.score(vectors) >= 0


def _report(title: str, truth: Flags, logged: Flags) -> None:
    figures = precision_recall_fscore_support(truth.ravel(), logged.ravel(), average="binary")
    print(
        "{:26} precision {:.2f}  recall {:.2f}  F1 {:.2f}".format(title, *figures[:3]), flush=True
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
