"""Recognisers, which differ by a preset and never by a code path."""

import tomllib
from pathlib import Path

from pydantic import Field, ValidationError

from savl.errors import SavlError
from savl.features.bag_of_words import BagOfWords, BagOfWordsSettings
from savl.features.codebook import SHIPPED, Codebook
from savl.features.extractor import Extractor
from savl.learning.bank import Bank, BankSettings
from savl.learning.thresholds import ThresholdSettings
from savl.settings import Settings

DEFAULT = "sift"
MAX_EVERY = 10_000

# A wheel carries the presets inside the package; a checkout keeps them beside it.
_FOLDERS = [folder / "configs" for folder in Path(__file__).parents[:2]]


class Preset(Settings):
    every: int = Field(12, ge=1, le=MAX_EVERY)
    """Frames from one sample to the next."""
    stills_per_category: int = Field(40, ge=1, le=400)
    background_stills: int = Field(40, ge=0, le=2000)
    codebook: Path | None = Field(None, exclude=True)
    features: BagOfWordsSettings = BagOfWordsSettings()
    bank: BankSettings = BankSettings()
    thresholds: ThresholdSettings = ThresholdSettings()


class Recogniser:
    """A preset, with the extractor that it describes."""

    def __init__(self, name: str, preset: Preset, codebook: Codebook) -> None:
        self.name = name
        self.preset = preset
        self.codebook = codebook
        self.extractor: Extractor = BagOfWords(preset.features, self.codebook)

    def new_bank(self, settings: BankSettings | None = None) -> Bank:
        extractor = self.extractor
        return Bank(settings or self.preset.bank, extractor.dimensions, extractor.warped_dimensions)

    def is_same_as(self, other: "Recogniser") -> bool:
        return (
            self.preset.model_dump() == other.preset.model_dump()
            and self.extractor.fingerprint == other.extractor.fingerprint
        )


def shipped_presets() -> dict[str, Path]:
    folder = next(folder for folder in _FOLDERS if folder.is_dir())
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def load_recogniser(name_or_path: str) -> Recogniser:
    """A shipped preset by its name, or else a preset file."""
    shipped = shipped_presets()
    path = shipped.get(name_or_path, Path(name_or_path))
    if not path.is_file():
        raise SavlError(
            f"There is no recogniser {name_or_path!r}: "
            f"choose {', '.join(shipped)} or a preset file."
        )
    preset = _read_preset(path)
    codebook = Codebook.load(path.parent / (preset.codebook or SHIPPED))
    return Recogniser(name_or_path if name_or_path in shipped else path.name, preset, codebook)


def _read_preset(path: Path) -> Preset:
    try:
        return Preset.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise SavlError(f"The preset {path} is not valid TOML: {error}.") from error
    except ValidationError as error:
        first = error.errors()[0]
        setting = ".".join(map(str, first["loc"]))
        cause = "there is no such setting" if first["type"] == "extra_forbidden" else first["msg"]
        raise SavlError(f"The preset {path} has a bad {setting}: {cause}.") from error
