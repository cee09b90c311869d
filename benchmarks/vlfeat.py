"""VLFeat's dense SIFT, through ctypes."""

import ctypes
import ctypes.util
from ctypes import POINTER, c_double, c_float, c_int, c_void_p

import numpy as np

from benchmarks.harness import MissingPeerError
from savl.arrays import Doubles, Floats


class _Filter(ctypes.Structure):
    """The start of VlDsiftFilter, whose accessors are inline and so not in the library."""

    _fields_ = (
        ("size_steps_bounds_and_geometry", c_int * 13),
        ("use_flat_window", c_int),
        ("window_size", c_double),
        ("count", c_int),
        ("descriptor_size", c_int),
        ("keypoints", POINTER(c_double)),
        ("descriptors", POINTER(c_float)),
    )


class DenseSift:
    """A flat-window filter for one size of picture, whose buffers are reused."""

    def __init__(self, width: int, height: int, step: int, cell: int) -> None:
        if not (name := ctypes.util.find_library("vl")):
            raise MissingPeerError("VLFeat is not installed")
        self._library = ctypes.CDLL(name)
        self._library.vl_dsift_new_basic.restype = POINTER(_Filter)
        self._filter = self._library.vl_dsift_new_basic(width, height, step, cell)
        self._filter.contents.use_flat_window = True

    def __call__(self, image: Floats) -> tuple[Floats, Doubles]:
        """Every patch's descriptor and contrast, row by row."""
        self._library.vl_dsift_process(self._filter, c_void_p(image.ctypes.data))
        state = self._filter.contents
        descriptors = np.ctypeslib.as_array(state.descriptors, (state.count, state.descriptor_size))
        return descriptors, np.ctypeslib.as_array(state.keypoints, (state.count, 4))[:, 3]
