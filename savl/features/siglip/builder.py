"""What the towers are written in, so that one description serves processors and GPUs."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from savl.features.siglip.checkpoint import Layer

type Value = str
"""The name of a tensor in the graph."""
type Operand = Value | NDArray[Any] | np.generic

INPUT: Value = "input"
"""A graph's one input, which has any number of examples along its first axis."""


class Builder[Narrow](Protocol):
    """Makes a graph. `Narrow` is activations in the form that it multiplies fastest."""

    def apply(self, operator: str, *operands: Operand, **attributes: Any) -> Value:
        """Add a node, named as in ONNX. Arrays among the operands become constants."""

    def reshape(self, x: Value, *example_shape: int) -> Value: ...

    def to_floats(self, x: Value) -> Value: ...

    def narrow(self, x: Value) -> Narrow: ...

    def narrow_gelu(self, x: Value) -> Narrow: ...

    def linear(self, x: Narrow, layer: Layer) -> Value: ...

    def exact_linear(self, x: Value, layer: Layer) -> Value:
        """For the few layers that cannot spare any precision."""
