"""What a preset says about the neural features."""

from typing import Literal

from pydantic import Field

from savl.settings import Settings


class SiglipSettings(Settings):
    kind: Literal["siglip"] = "siglip"
    model: str = Field("google/siglip-base-patch16-224", min_length=1)
    """A name on Hugging Face, or a folder that holds the same files."""
