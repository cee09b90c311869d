from contextlib import ExitStack, closing

import pytest

from savl.media.live.address import live_address
from savl.media.live.feed import Feed
from tests.senders import until
from tests.videos import numbered_video
from tests.websites import Website


@pytest.fixture
def website():
    """Starts one, with the certificate that is given."""
    with ExitStack() as running:
        yield lambda certificate=None: running.enter_context(closing(Website(certificate)))


@pytest.fixture(scope="session")
def segments(tmp_path_factory):
    """Two of MPEG-TS, with the pictures numbered from 0 to 95."""
    folder = tmp_path_factory.mktemp("segments")
    numbered_video(folder / "all.m3u8", 96, container_options={"hls_time": "1.9"})
    return [(folder / f"all{number}.ts").read_bytes() for number in range(2)]


@pytest.fixture
def received(tmp_path):
    """Gives the feed of a URL, once it has ended."""

    def receive(url):
        with Feed(live_address(url), tmp_path) as feed:
            until(lambda: feed.status().ended)
        return feed

    return receive
