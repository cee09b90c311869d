"""Names for the kinds of array that cross package boundaries."""

import numpy as np
from numpy.typing import NDArray

type Picture = NDArray[np.uint8]
"""An upright RGB image with square pixels, shaped (height, width, 3)."""

type Floats = NDArray[np.float32]
type Doubles = NDArray[np.float64]
type Integers = NDArray[np.int64]
type Flags = NDArray[np.bool_]
