"""Odd names and tags open, and what is not video is refused with its cause."""

import select
import socket
import struct
from fractions import Fraction
from pathlib import Path

import av
import pytest

from savl.errors import SavlError
from savl.media.file import FileSource
from savl.media.pictures import to_jpeg
from tests.videos import SIZE, numbered_video, read_number, scenery, sound_file, truncate


def timecode_only(path):
    """Make a film with a timecode track, then mark its video track as padding."""
    data = numbered_video(path, 3, tags={"timecode": "01:00:00:00"}).read_bytes()
    path.write_bytes(data.replace(b"trak", b"free", 1))


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.mp4", lambda path: None, "does not exist"),
        ("a.mp4", Path.mkdir, "is a folder"),
        ("a.mp4", Path.touch, "is empty"),
        ("a.mp4", lambda path: path.symlink_to(path), "cannot be read"),
        ("a.mp4", lambda path: path.write_text("Notes\n" * 500), "is not a video file"),
        ("a.txt", lambda path: path.write_text("Notes\n" * 500), "is not a video file"),
        ("a.mp4", lambda path: truncate(numbered_video(path, 5), 0.3), "too damaged"),
        ("a%d.jpg", lambda path: path.write_bytes(to_jpeg(scenery(0))), "is a still picture"),
        ("a.mp4", sound_file, "has sound but no picture"),
        ("a.mp4", lambda path: sound_file(path, cover_art=True), "has cover art but no"),
        ("a.mov", timecode_only, "has timecode but no picture"),
    ],
)
def test_a_file_without_video_is_refused_by_name_and_cause(tmp_path, name, make, cause):
    path = tmp_path / name
    make(path)
    with pytest.raises(SavlError, match=cause) as refusal:
        FileSource(path)
    assert str(refusal.value).startswith(str(path))


@pytest.mark.parametrize("name", ["take:1.mp4", "pipe:0", "100%d.mp4", "été 日本 #?.mp4", "-"])
def test_any_name_is_a_local_file(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    path = numbered_video(Path("a.mp4"), 3).rename(name)
    with FileSource(path) as source:
        assert [read_number(frame.picture()) for frame in source.frames()] == [0, 1, 2]


def test_tags_need_not_be_utf8(tmp_path):
    path = numbered_video(tmp_path / "a.mp4", 3, tags={"title": "cafe noir"})
    path.write_bytes(path.read_bytes().replace(b"cafe noir", "café noir".encode("latin-1")))
    with FileSource(path) as source:
        assert len(list(source.frames())) == 3


def test_cover_art_is_passed_over_though_larger_and_first(tmp_path):
    path = tmp_path / "covered.mp4"
    with av.open(numbered_video(tmp_path / "a.mp4", 3, size=(128, 64))) as film:
        with av.open(path, "w") as container:
            cover = container.add_stream("png")
            (cover.codec_context.width, cover.codec_context.height), cover.codec_context.pix_fmt = (
                SIZE,
                "rgb24",
            )
            cover.disposition = av.stream.Disposition.attached_pic
            video = container.add_stream_from_template(film.streams.video[0])
            container.mux(cover.encode(av.VideoFrame.from_ndarray(scenery(0), "rgb24")))
            container.mux(cover.encode())
            for packet in filter(lambda packet: packet.size, film.demux()):
                packet.stream = video
                container.mux(packet)
        with FileSource(path) as source:
            assert (source.info.width, read_number(source.frame_at(Fraction(1)).picture())) == (
                128,
                2,
            )


@pytest.mark.parametrize(
    ("name", "playlist"),
    [
        ("a.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{url}\n#EXT-X-ENDLIST\n"),
        ("a.mp4", "ffconcat version 1.0\nfile {url}\n"),
    ],
)
def test_a_playlist_reaches_no_server(tmp_path, name, playlist):
    with socket.create_server(("127.0.0.1", 0)) as server:
        path = tmp_path / name
        path.write_text(playlist.format(url=f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"))
        with pytest.raises(SavlError, match="is not a video file"):
            FileSource(path)
        callers, _, _ = select.select([server], [], [], 0)
    assert not callers


def test_a_timecode_track_that_names_itself_does_not_keep_a_file_shut(tmp_path):
    path = numbered_video(tmp_path / "a.mov", 5, tags={"timecode": "01:00:00:00"})
    data = bytearray(path.read_bytes())
    edits = data.rindex(b"edts") - 4  # The timecode track's, which is the second.
    size = int.from_bytes(data[edits : edits + 4])
    boxes = struct.pack(">I4sI4sII4s", 20, b"tref", 12, b"tmcd", 2, size - 20, b"free")
    data[edits : edits + len(boxes)] = boxes
    path.write_bytes(data)
    with FileSource(path) as source:
        assert (source.info.start_timecode, len(list(source.frames()))) == ("01:00:00:00", 5)
