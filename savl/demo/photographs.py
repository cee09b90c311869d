"""The freely licensed photographs that scikit-image and scikit-learn ship.

Those from scikit-image are CC0 or in the public domain. The pagoda and the flower, from
scikit-learn, are credited to danielbuechele under CC BY 2.0.
"""

from importlib.resources import files
from pathlib import Path

from savl.arrays import Picture
from savl.media.pictures import read_picture

PHOTOGRAPHS = {
    "astronaut": ("skimage", "data/astronaut.png"),
    "brick": ("skimage", "data/brick.png"),
    "cameraman": ("skimage", "data/camera.png"),
    "cat": ("skimage", "data/chelsea.png"),
    "clock": ("skimage", "data/clock_motion.png"),
    "coffee": ("skimage", "data/coffee.png"),
    "coins": ("skimage", "data/coins.png"),
    "flower": ("sklearn", "datasets/images/flower.jpg"),
    "grass": ("skimage", "data/grass.png"),
    "handwriting": ("skimage", "data/text.png"),
    "pagoda": ("sklearn", "datasets/images/china.jpg"),
    "rocket": ("skimage", "data/rocket.jpg"),
}


def photograph(name: str) -> Picture:
    package, path = PHOTOGRAPHS[name]
    return read_picture(Path(str(files(package) / path)))
