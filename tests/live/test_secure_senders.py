"""MediaMTX over TLS, with a password and a certificate like a camera's."""

import re

import pytest

from savl.errors import SavlError
from savl.media.live.address import live_address
from savl.media.live.feed import Feed
from savl.media.probe import probe_source
from tests.live.test_senders import answers, has_pictures, running
from tests.media.live.tapes import played
from tests.senders import LOOPBACK, free_port, until
from tests.videos import numbered_video
from tests.websites import self_signed

pytestmark = pytest.mark.senders

MEDIAMTX = """
logLevel: error
rtspTransports: [tcp]
rtspEncryption: optional
rtspAddress: {host}:{rtsp}
rtspsAddress: {host}:{rtsps}
rtspServerCert: {certificate}
rtspServerKey: {key}
rtmpEncryption: strict
rtmpsAddress: {host}:{rtmps}
rtmpServerCert: {certificate}
rtmpServerKey: {key}
hlsEncryption: true
hlsAddress: {host}:{https}
hlsServerCert: {certificate}
hlsServerKey: {key}
webrtc: false
srt: false
authInternalUsers:
  - {{user: any, permissions: [{{action: publish}}]}}
  - {{user: viewer, pass: hunter2, permissions: [{{action: read}}]}}
paths: {{all_others: }}
"""
URLS = {
    "rtsps": "rtsps://viewer:hunter2@{host}:{rtsps}/live/stage",
    "rtmps": "rtmps://{host}:{rtmps}/live/stage?user=viewer&pass=hunter2",
    "https": "https://viewer:hunter2@{host}:{https}/live/stage/index.m3u8",
}


@pytest.fixture(scope="module")
def places(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mediamtx")
    places = {"host": LOOPBACK} | {scheme: free_port() for scheme in ("rtsp", *URLS)}
    certificate, key = self_signed(folder)
    (folder / "mediamtx.yml").write_text(
        MEDIAMTX.format(certificate=certificate, key=key, **places)
    )
    video = numbered_video(folder / "programme.mp4", 1500, sound_seconds=60)
    plain = f"{LOOPBACK}:{places['rtsp']}/live/stage"
    sending = f"-c copy -rtsp_transport tcp -f rtsp rtsp://{plain}".split()
    with running("mediamtx", cwd=folder):
        until(lambda: answers(places["rtsp"]))
        with running("ffmpeg", "-nostdin", "-loglevel", "fatal", "-re", "-i", video, *sending):
            until(lambda: has_pictures(f"rtsp://viewer:hunter2@{plain}"))
            yield places


@pytest.mark.parametrize("scheme", URLS)
def test_it_is_refused_and_then_trusted(scheme, places, tmp_path):
    url = URLS[scheme].format(**places)
    with pytest.raises(SavlError, match="self-signed") as refused:
        probe_source(url)
    [advice] = re.findall(r"#trust=\w+", str(refused.value))

    with Feed(live_address(url + advice), tmp_path) as feed:
        until(lambda: feed.tape.info.duration > 3)

    numbers = [number for _, number in played(feed.tape)][:60]
    assert numbers == list(range(numbers[0], numbers[0] + 60))
