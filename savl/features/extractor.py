"""What the rest of the program asks of any way of describing pictures."""

from typing import Protocol

from savl.arrays import Floats, Picture


class Extractor(Protocol):
    @property
    def fingerprint(self) -> str:
        """Equal for two extractors exactly when their vectors can be mixed."""

    @property
    def longest_side(self) -> int:
        """The size in pixels beyond which a picture gives this extractor nothing more."""

    @property
    def dimensions(self) -> int:
        """The length of a vector."""

    @property
    def warped_dimensions(self) -> int:
        """How many leading dimensions the warp applies to."""

    def describe(self, picture: Picture) -> Floats:
        """A vector of about unit length that float16 holds exactly, so storing it loses nothing."""
