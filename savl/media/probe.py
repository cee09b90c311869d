"""The facts about any source that a user can name."""

from pathlib import Path
from tempfile import TemporaryDirectory

from savl.media.file import FileSource
from savl.media.live.address import live_address
from savl.media.live.feed import Feed
from savl.media.live.manifest import is_recording
from savl.media.live.tape import Tape
from savl.media.source import MediaInfo


def probe_source(text: str) -> MediaInfo:
    """A live source is heard up to its first picture, and has a duration of zero."""
    if address := live_address(text):
        with TemporaryDirectory() as scratch, Feed(address, Path(scratch), record=False) as feed:
            return feed.tape.manifest.first
    if is_recording(Path(text)):
        return Tape.load(Path(text)).info
    with FileSource(Path(text), threads=1) as video:
        return video.info
