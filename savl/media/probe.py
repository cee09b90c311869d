"""The facts about any source that a user can name."""

from pathlib import Path
from tempfile import TemporaryDirectory

from savl.media.album import Album
from savl.media.file import FileSource
from savl.media.folders import FolderKind, folder_kind
from savl.media.live.address import live_address
from savl.media.live.feed import Feed
from savl.media.live.tape import Tape
from savl.media.source import MediaInfo


def probe_source(text: str) -> MediaInfo:
    """A live source is heard up to its first picture, and has a duration of zero."""
    if address := live_address(text):
        with (
            TemporaryDirectory() as scratch,
            Feed(address, Path(scratch), record=False) as feed,
        ):
            return feed.tape.manifest.first
    path = Path(text)
    match folder_kind(path):
        case FolderKind.RECORDING:
            return Tape.load(path).info
        case FolderKind.PHOTOGRAPHS:
            return Album.of(path).probe()
    with FileSource(path, threads=1) as video:
        return video.info
