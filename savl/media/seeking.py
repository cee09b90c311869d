"""Whether a file can be read from the middle."""

from pathlib import Path

from savl.media.survey import survey
from savl.media.timeline import Stamps


def can_seek(path: Path) -> bool:
    """False if pictures are timed by counting them, so that every read starts from the first."""
    return survey(path).parts[0].timeline.stamps is not Stamps.NONE
