"""`savl fetch`"""

from savl.cli import options
from savl.cli.terminal import progress_bars, remark


def fetch(recogniser: options.Recogniser = None) -> None:
    """Download and prepare the neural model now, so that a shoot needs no network."""
    from savl.presets import DEFAULT
    from savl.recognisers import load_recogniser

    with progress_bars() as progress:
        chosen = load_recogniser(recogniser or DEFAULT, progress)
        chosen.prepare()
    remark(f"{chosen.name} is ready, and will not need the network again.")
