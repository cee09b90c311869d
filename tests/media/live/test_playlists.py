"""What comes from a web server is known by its content, and what is not video is named."""

import gzip
import re
import subprocess

import pytest

from savl.errors import SavlError
from savl.media.probe import probe_source
from tests.media.live.tapes import played, steady
from tests.senders import LOOPBACK, free_port
from tests.videos import numbered_video
from tests.websites import playlist

ALL = steady(range(96))
PAGE = b"\n<!DOCTYPE html>\n<html><body>Sign in</body></html>"
DASH = b'<?xml version="1.0"?>\n<!-- Live -->\n<MPD xmlns="urn:mpeg:dash:schema:mpd:2011"></MPD>'


@pytest.mark.parametrize("ending", ["", "?t=a~b=/*&s=%2F", ".jpg", ".png", ".php", ".mp4", ".txt"])
def test_names_and_stated_types_do_not_matter(ending, website, segments, received):
    site = website()
    site.pages = {f"/{n}{ending}": segment for n, segment in enumerate(segments)}
    listed = playlist(f"0{ending}", f"/1{ending}")
    site.pages[f"/live{ending}"] = lambda _: (200, {"Content-Type": "text/html"}, listed)

    assert played(received(f"{site.url}/live{ending}").tape) == ALL


def test_a_playlist_may_be_compressed_and_written_on_windows(website, segments, received):
    site = website()
    listed = gzip.compress(b"\xef\xbb\xbf" + playlist("part 0", "1").replace(b"\n", b"\r\n"))
    site.pages = {"/part%200": segments[0], "/1": segments[1]}
    site.pages["/live"] = lambda _: (200, {"Content-Encoding": "gzip"}, listed)

    assert played(received(f"{site.url}/live").tape) == ALL


def test_a_request_that_is_hung_up_on_is_made_again(website, segments, received):
    site = website()

    def hang_up(_):
        site.pages["/1"] = segments[1]
        raise ConnectionResetError

    site.pages = {"/live": playlist(0, 1), "/0": segments[0], "/1": hang_up}

    assert played(received(f"{site.url}/live").tape) == ALL


def in_ranges(data):
    def answer(request):
        first, last = re.fullmatch(r"bytes=(\d+)-(\d*)", request.headers["Range"]).groups()
        first, last = int(first), min(int(last or len(data)), len(data) - 1)
        return 206, {"Content-Range": f"bytes {first}-{last}/{len(data)}"}, data[first : last + 1]

    return answer


@pytest.mark.parametrize(
    "layout",
    [
        "-hls_segment_type fmp4",
        "-hls_flags single_file",
        "-hls_enc 1 -hls_enc_key 0123456789abcdef -hls_enc_key_url key",
    ],
)
def test_fragments_ranges_and_encryption_play(layout, website, received, tmp_path):
    (folder := tmp_path / "site").mkdir()
    video = numbered_video(tmp_path / "all.mp4", 96)
    packaging = f"-c copy -hls_time 1.9 {layout} live.m3u8".split()
    subprocess.run(["ffmpeg", "-v", "error", "-i", video, *packaging], cwd=folder, check=True)
    site = website()
    for file in folder.iterdir():
        content = file.read_bytes()
        if file.suffix == ".m3u8":
            content = re.sub(rb"\.(ts|m4s|mp4)", b"", content)
        site.pages["/list" if file.suffix == ".m3u8" else f"/{file.stem}"] = in_ranges(content)

    assert played(received(f"{site.url}/list").tape) == ALL


def test_a_file_whose_index_is_at_its_end_plays(website, received, tmp_path):
    site = website()
    site.pages["/a"] = in_ranges(numbered_video(tmp_path / "all.mp4", 96).read_bytes())

    assert played(received(f"{site.url}/a").tape) == ALL


@pytest.mark.parametrize(
    "naming", ["{}", "file:{}", "file://{}", "crypto+file:{}", "concat:{}", "subfile,,:{}"]
)
@pytest.mark.parametrize("lead", [b"", b"ID3\x04\0\0\0\0\0\0"], ids=["plain", "disguised"])
def test_a_playlist_never_reaches_a_file(naming, lead, website, segments, tmp_path):
    (file := tmp_path / "private.ts").write_bytes(segments[0])
    site = website()
    listed = lead + playlist(naming.format(file))
    site.pages["/live.m3u8"] = lambda _: (200, {"Content-Type": "audio/mpegurl"}, listed)

    with pytest.raises(SavlError, match="cannot be opened"):
        probe_source(f"{site.url}/live.m3u8")


def test_nor_does_a_segment_that_is_itself_a_list_of_files(website, segments, tmp_path):
    (file := tmp_path / "private.ts").write_bytes(segments[0])
    site = website()
    site.pages = {
        "/live": playlist("0"),
        "/0": f"ffconcat version 1.0\nfile file:{file}\n".encode(),
    }

    with pytest.raises(SavlError, match="cannot be opened"):
        probe_source(f"{site.url}/live")


@pytest.mark.parametrize("path", ["/a", "/live"], ids=["itself", "its segment"])
@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (401, PAGE, r"password is wrong or missing \(401\)"),
        (403, PAGE, r"forbidden, perhaps because a token .* \(403\)"),
        (404, PAGE, r"nothing at that path \(404\)"),
        (503, PAGE, r"answered with an error \(503\)"),
        (200, PAGE, "sends a web page"),
        (200, DASH, "it is MPEG-DASH.* savl log -"),
        (200, b'{"error": true}', "is not video"),
    ],
    ids=range(7),
)
def test_a_failure_names_its_cause(status, body, cause, path, website):
    site = website()
    site.pages = {"/a": lambda _: (status, {}, body), "/live": playlist("a")}

    with pytest.raises(SavlError, match=f"^{site.url} cannot be opened: .*{cause}"):
        probe_source(site.url + path)


@pytest.mark.parametrize("scheme", ["http", "https", "rtsps", "rtmps"])
def test_so_does_an_address_that_leads_nowhere(scheme):
    with pytest.raises(SavlError, match="Connection refused"):
        probe_source(f"{scheme}://{LOOPBACK}:{free_port()}/live/a")
    with pytest.raises(SavlError, match="write / as %2F") as refused:
        probe_source(f"{scheme}://me:hunter/2@{LOOPBACK}/live/a")
    assert "hunter" not in str(refused.value)
