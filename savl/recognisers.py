"""A preset brought to life: its extractor, its bank and its prior."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from shlex import quote

from savl.bootstrap.prompts import Subject, name_prior
from savl.cores import usable_cores
from savl.errors import SavlError
from savl.features.bag_of_words import BagOfWords
from savl.features.codebook import SHIPPED, Codebook
from savl.features.extractor import Extractor, TextEncoder
from savl.features.siglip.batched import BatchedSiglip
from savl.features.siglip.extractor import Siglip
from savl.features.siglip.gpu import CPU, GPUS, check_device
from savl.features.word_pyramid import WordPyramid
from savl.learning.bank import Bank, BankSettings
from savl.learning.examples import Prior
from savl.learning.placement import Layout
from savl.presets import Preset, find_preset, read_preset, shipped_presets
from savl.progress import Progress, unwatched

_PREPARING = "Preparing the model"


class Recogniser:
    """Making one is quick. A neural model is fetched when the extractor is first asked for.

    Given the `fingerprint` of features that exist already, it refuses to make any other kind.
    """

    def __init__(
        self,
        name: str,
        preset: Preset,
        codebook: Codebook | None,
        progress: Progress = unwatched,
        fingerprint: str | None = None,
    ) -> None:
        self.name = name
        """What `--recogniser` takes: a shipped preset's name, or a preset file's whole path."""
        self.preset = preset
        self.codebook = codebook
        self._threads: int | None = None
        self._device = CPU
        self._progress = progress
        self._fingerprint = fingerprint
        self._extractor: Extractor | None = None
        self._making = threading.Lock()

    @property
    def fingerprint(self) -> str:
        return self._fingerprint or self.extractor.fingerprint

    @property
    def extractor(self) -> Extractor:
        with self._making:
            self._extractor = extractor = self._extractor or self._make_extractor()
        if self._fingerprint not in (None, extractor.fingerprint):
            raise SavlError(
                "This project's features were made by another version of its model. "
                f"`savl convert --recogniser {quote(self.name)}` makes them again "
                "and keeps every tag."
            )
        return extractor

    @property
    def known_dimensions(self) -> int | None:
        """The length of its vectors, unless a model would have to be fetched to learn it."""
        if self._extractor or not self.reads_text:
            with suppress(SavlError):
                return self.extractor.dimensions
        return None

    def run_on(self, device: str) -> None:
        """Describe pictures on `cpu`, `cuda` or `mps` from now on, or say why that cannot be."""
        if device in GPUS and self.preset.features.kind != "siglip":
            raise SavlError(
                f"The recogniser {self.name} has no neural model to run on {device}. "
                "Leave out --device."
            )
        check_device(device)
        if device != self._device:
            self._device, self._extractor = device, None

    def use_threads(self, threads: int) -> None:
        """Give a neural model on the processor this many for each picture, not one a core."""
        with self._making:
            if self.reads_text and self._device == CPU and threads != self._thread_count():
                self._threads, self._extractor = threads, None

    def _thread_count(self) -> int:
        return self._threads or usable_cores()

    def prepare(self) -> None:
        """Do now all the slow things that are done only once."""
        if isinstance(self.extractor, TextEncoder):
            self._progress(_PREPARING, 0, 1)
            self.extractor.prepare()
            name_prior([], self.extractor.encode_texts)
            self._progress(_PREPARING, 1, 1)

    def _make_extractor(self) -> Extractor:
        features = self.preset.features
        if features.kind == "siglip":
            if self._device == CPU:
                return Siglip(features, self._thread_count(), self._progress)
            return BatchedSiglip(features, self._device, usable_cores(), self._progress)
        assert self.codebook, "words come with a codebook"
        if features.kind == "pyramid":
            return WordPyramid(features, self.codebook)
        return BagOfWords(features, self.codebook)

    @property
    def reads_text(self) -> bool:
        return self.preset.features.kind == "siglip"

    def new_bank(self, settings: BankSettings | None = None) -> Bank:
        extractor = self.extractor
        warps_words = self.preset.features.kind == "words"
        affinity = self.codebook.affinity if self.codebook and warps_words else None
        sizes = extractor.dimensions, extractor.warped_dimensions, extractor.shape_dimensions
        return Bank(settings or self.preset.bank, Layout(*sizes, affinity))

    def prior(self, subjects: Sequence[Subject]) -> Prior | None:
        """What names alone say of a picture, if this recogniser can read."""
        extractor = self.extractor
        if subjects and isinstance(extractor, TextEncoder):
            return name_prior(subjects, extractor.encode_texts)
        return None

    def is_same_as(self, other: Recogniser) -> bool:
        return self._identity() == other._identity()

    def _identity(self) -> tuple[str, bytes | None]:
        return (
            self.preset.model_dump_json(),
            self.codebook.words.tobytes() if self.codebook else None,
        )


def load_recogniser(name_or_path: str, progress: Progress = unwatched) -> Recogniser:
    """A shipped preset by its name, or else a preset file."""
    path = find_preset(name_or_path)
    preset = read_preset(path)
    words = preset.features.kind != "siglip"
    codebook = Codebook.load(path.parent / (preset.codebook or SHIPPED)) if words else None
    name = name_or_path if name_or_path in shipped_presets() else str(path.resolve())
    return Recogniser(name, preset, codebook, progress)
