"""Finding the recording that a feed goes on in, after SAVL has been stopped or killed."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from savl.errors import SavlError
from savl.media.live.manifest import FILE_NAME, Manifest
from savl.media.live.tape import Tape

LONGEST_DOWNTIME = timedelta(hours=6)


def resumable(recordings: Path, feed: str) -> Iterator[tuple[Path, Manifest]]:
    """The recent recordings of the feed with this fingerprint, whoever may be holding them."""
    for file in recordings.glob(f"*/{FILE_NAME}"):
        with suppress(SavlError, OverflowError):
            manifest = Manifest.read(file.parent)
            if manifest.feed == feed and datetime.now(UTC) - manifest.ended <= LONGEST_DOWNTIME:
                yield file.parent, manifest


def resume(recordings: Path, feed: str, name: str) -> Tape | None:
    """Take up the latest of them, or of those with this name, that no running program holds."""
    found = sorted(resumable(recordings, feed), key=lambda each: each[1].began, reverse=True)
    namesakes = [each for each in found if each[1].name == name]
    for folder, _ in (name and namesakes) or found:
        if tape := Tape.resume(folder):
            return tape
    return None
