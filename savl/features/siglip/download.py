"""Finding a model's folder, and downloading it the first time."""

import io
import os
from pathlib import Path
from shlex import quote
from typing import Any

from savl.features.siglip.checkpoint import FILES, WEIGHTS, ModelUnavailableError
from savl.features.siglip.settings import SiglipSettings
from savl.progress import Progress, unwatched

_LONGEST_WAIT = 24 * 60 * 60
_MEGABYTE = 1_000_000
_REVISIONS = {SiglipSettings().model: "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed"}
"""The usual model is pinned: any change to its files would outdate every project's features."""


def fetch_model(model: str, progress: Progress = unwatched, *, asked: bool = False) -> Path:
    """The folder that holds `model`, which is either that folder or a name on Hugging Face.

    A model that is already in the hub client's cache is used without contacting the hub. A dropped
    connection resumes, and an abandoned download leaves nothing that could be taken for a model.

    Args:
        asked: Whether the user has asked for it. A project or a preset may be someone else's, so
            their word is enough only for the usual model.
    """
    folder = Path(os.path.expanduser(model))  # noqa: PTH111 (`Path` raises for an unknown user.)
    if folder.is_dir():
        if missing := [name for name in FILES if not (folder / name).is_file()]:
            raise ModelUnavailableError(f"The model folder {folder} lacks {', '.join(missing)}")
        return folder

    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # Which is read on import.
    from huggingface_hub.errors import HFValidationError

    try:
        if cached := _cached(model):
            return cached
        if asked or model in _REVISIONS:
            return _download(model, progress)
    except HFValidationError as error:
        raise ModelUnavailableError(f"There is no model folder {folder}") from error
    except Exception as error:  # The hub's client lets through the errors of several transports.
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise ModelUnavailableError(f"{model} could not be downloaded ({cause})") from error
    raise ModelUnavailableError(
        f"{model} is not on this machine. `savl fetch --model {quote(model)}` downloads it"
    )


def _cached(model: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    paths = [try_to_load_from_cache(model, name, revision=_REVISIONS.get(model)) for name in FILES]
    found = [Path(path) for path in paths if isinstance(path, str)]
    return found[0].parent if len(found) == len(FILES) else None


def _download(model: str, progress: Progress) -> Path:
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url
    from tqdm import tqdm  # type: ignore[import-untyped]

    revision = _REVISIONS.get(model)
    # The hub's setting overrules any argument, and its client overflows on one that means "never".
    timeout = constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
    # Unlike a download, this request is not retried, so being offline is reported at once.
    url = hf_hub_url(model, WEIGHTS, revision=revision)
    size = get_hf_file_metadata(url, timeout=timeout).size or 0
    task = f"Downloading {model} ({size / _MEGABYTE:.0f} MB, once only)"
    furthest = 0

    class Relay(tqdm):  # type: ignore[misc]
        """Draws nothing. One file may have two bars, for bytes received and bytes written."""

        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": io.StringIO(), "disable": False})

        def update(self, n: int = 1) -> None:
            nonlocal furthest
            self.n += n
            if self.total == size:
                furthest = max(furthest, self.n)
                progress(task, furthest, size)

    progress(task, 0, size)
    paths = [hf_hub_download(model, name, revision=revision, tqdm_class=Relay) for name in FILES]
    progress(task, size, size)
    return Path(paths[0]).parent
