"""Real senders, killed and started again."""

import socket
import subprocess
import threading
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import av
import pytest

from savl.media.file import FileSource
from tests.live.studio import SHOT_FRAMES, Scan, background, exported, number_recorded, subject_of
from tests.senders import LOOPBACK, free_port, until
from tests.videos import RATE, numbered_video, read_number

pytestmark = pytest.mark.senders

FRAMES = 30 * SHOT_FRAMES
SOUND_LAG = 1.5
REORDERED = 4
"""A stream that is cut off may lack B-frames among this many of its last pictures."""
MEDIAMTX = """
logLevel: error
rtspAddress: {host}:{rtsp}
rtspTransports: [tcp]
rtmpAddress: {host}:{rtmp}
hls: false
webrtc: false
srt: false
authInternalUsers:
  - {{user: any, permissions: [{{action: publish}}]}}
  - {{user: viewer, pass: hunter2, permissions: [{{action: read}}]}}
paths: {{all_others: }}
"""


@pytest.fixture(scope="module")
def ffmpeg(tmp_path_factory):
    """Sends the programme, with sound, in real time."""
    path = tmp_path_factory.mktemp("programme") / "programme.mp4"
    numbered_video(path, FRAMES, background=background, sound_seconds=float(FRAMES / RATE))
    command = ["ffmpeg", "-nostdin", "-loglevel", "fatal", "-re", "-i", path, "-c", "copy"]
    return lambda *output: running(*command, *output)


@contextmanager
def running(*command, **details):
    with subprocess.Popen(command, **details) as process:
        try:
            yield
        finally:
            process.kill()


def has_pictures(url):
    try:
        av.open(url, options={"rtsp_transport": "tcp", "analyzeduration": "1"}, timeout=10).close()
    except av.FFmpegError:
        return False
    return True


def udp(ffmpeg, folder):
    url = f"udp://{LOOPBACK}:{free_port(socket.SOCK_DGRAM)}"
    return url, lambda: ffmpeg("-f", "mpegts", f"{url}?pkt_size=1316")


def tcp(ffmpeg, folder):
    url = f"tcp://{LOOPBACK}:{free_port()}"
    return url, lambda: ffmpeg("-f", "mpegts", f"{url}?listen")


def hls(ffmpeg, folder):
    port = free_port()

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *arguments):
            pass

    @contextmanager
    def send():
        playlist = folder / "live.m3u8"
        playlist.unlink(missing_ok=True)
        with ffmpeg("-f", "hls", "-hls_time", "1", playlist):
            until(playlist.exists)
            with ThreadingHTTPServer((LOOPBACK, port), partial(Quiet, directory=folder)) as server:
                threading.Thread(target=server.serve_forever).start()
                try:
                    yield
                finally:
                    server.shutdown()

    return f"http://{LOOPBACK}:{port}/live.m3u8", send


def relayed(ffmpeg, folder, scheme):
    rtsp, rtmp = free_port(), free_port()
    (folder / "mediamtx.yml").write_text(MEDIAMTX.format(host=LOOPBACK, rtsp=rtsp, rtmp=rtmp))
    urls = {
        "rtsp": f"rtsp://viewer:hunter2@{LOOPBACK}:{rtsp}/live/stage",
        "rtmp": f"rtmp://{LOOPBACK}:{rtmp}/live/stage?user=viewer&pass=hunter2",
    }

    @contextmanager
    def send():
        with running("mediamtx", cwd=folder):
            until(lambda: answers(rtmp))
            with ffmpeg("-f", "flv", f"rtmp://{LOOPBACK}:{rtmp}/live/stage"):
                until(lambda: has_pictures(urls["rtsp"]))
                yield

    return urls[scheme], send


def answers(port):
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


SENDERS = {
    "udp": udp,
    "tcp": tcp,
    "hls": hls,
    **{scheme: partial(relayed, scheme=scheme) for scheme in ("rtsp", "rtmp")},
}


def wait_for_an_entry(scan, since):
    """One that closes late enough for the sound, which trails the picture, to have been sent."""
    line = scan.wait_for("close")
    while scan.news[line]["end_s"] < since + SOUND_LAG:
        line = scan.wait_for("close", after=line)


@pytest.mark.parametrize("kind", SENDERS)
def test_logging_resumes_when_a_sender_is_killed_and_restarted(kind, ffmpeg, project, tmp_path):
    url, send = SENDERS[kind](ffmpeg, tmp_path)
    with ExitStack() as stack:
        with send():
            scan = stack.enter_context(Scan(project, url))
            wait_for_an_entry(scan, since=0)
        assert "no signal" in scan.process.stderr.readline() + scan.process.stderr.readline()
        with send():
            wait_for_an_entry(scan, since=scan.news[scan.wait_for("gap")]["end_s"])
            remarks = scan.interrupt()

    rows = exported(project)
    gap = next(row for row in rows if row["status"] == "gap")
    entries = [row for row in rows if row["status"] == "logged"]
    before = [row for row in entries if float(row["end_s"]) <= float(gap["start_s"])]
    after = [row for row in entries if float(row["start_s"]) >= float(gap["end_s"])]
    assert before
    assert after
    assert before + after == entries
    for row in entries:
        number = number_recorded(project, row)
        assert subject_of(number) == row["category"]
        if int(row["end_frame"]) - int(row["start_frame"]) > REORDERED:
            assert number % SHOT_FRAMES == 0 or row["recording_frame"] == "0"
    assert "hunter2" not in f"{remarks} {rows} {scan.news}"

    for path in project.glob("recordings/*/*.mov"):
        with av.open(path) as container:
            assert list(container.decode(audio=0))
        with FileSource(path) as recording:
            shown = {f.time * RATE: read_number(f.picture()) for f in recording.frames()}
        # RTSP's first sender report may move the clock a little, after the first picture.
        slack = 2 if kind == "rtsp" else 0
        whole = range(shown[0], shown[0] + int(recording.info.duration * RATE) - REORDERED - slack)
        assert set(shown.values()) >= set(whole)
        assert max(abs(number - place - shown[0]) for place, number in shown.items()) <= slack
