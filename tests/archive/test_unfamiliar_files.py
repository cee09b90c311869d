"""A folder gives every video in it, whatever it is called, and says what it has left."""

import random
import shutil
import unicodedata
from pathlib import Path

import pytest

from savl.api import Logger
from savl.pipeline.archive.arrivals import Arrivals
from savl.pipeline.archive.finding import find
from savl.ui.library import Library
from tests.videos import numbered_video

NOISE = random.Random(0).randbytes(50_000)
VIDEOS = ("MOV001.MOD", "MOV002.TOD", "a.insv", "b.m2t", "dump.bin", "no extension", "z.rec")
UNREMARKABLE = {
    "go.mod": b"module example\n" * 5000,
    **dict.fromkeys(("call sheet.pdf", "room tone.flac", "Thumbs.db", "b.index"), NOISE),
    "tiny.ctg": b"\0\1",
}


@pytest.fixture
def card(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (card := Path("card")).mkdir()
    for count, name in enumerate(VIDEOS, 5):
        numbered_video(Path("video.ts"), count, size=(64, 36)).rename(card / name)
    for name, content in UNREMARKABLE.items():
        (card / name).write_bytes(content)
    return card


def found(source):
    said = []
    return sorted(each.path.name for each in find([source], said.append)), said


@pytest.mark.parametrize("source", ["card", "card/*"])
def test_every_video_is_found(card, source):
    assert found(source)[0] == list(VIDEOS)


def test_documents_and_sidecars_go_unmentioned(card):
    with Logger(recogniser="sift") as logger:
        report = logger.scan(card)

    assert (report.sources, report.failures, logger.warnings) == (len(VIDEOS), {}, [])


def test_the_page_is_offered_the_same_videos(card):
    videos = Library([card]).listing(card.resolve()).videos

    assert sorted(video.name for video in videos) == list(VIDEOS)


def test_what_may_be_footage_is_named(card):
    (card / "Proxy").mkdir()
    for name in ("Proxy/a.mp4", "Proxy/orphan.mov", "copying.mp4.part"):
        shutil.copy(card / "b.m2t", card / name)
    for name in ("1.dpx", "2.dpx", "locked.g64", "copying.mp4.part"):
        (card / name).write_bytes(NOISE)

    with Logger(recogniser="sift") as logger:
        logger.scan(card)

    assert logger.warnings == [
        "Passed over what may be footage: card/1.dpx, card/copying.mp4.part, card/locked.g64, "
        "card/Proxy/orphan.mov and 1 more. To try a file, name it."
    ]


def test_a_watch_takes_the_same_videos_and_mentions_the_rest_once(card):
    (card / "locked.g64").write_bytes(NOISE)
    said = []
    with Logger(recogniser="sift") as logger:
        arrivals = Arrivals([card], 10, logger.logbook, said.append)
        looks = [arrivals.look(lambda now=now: now) for now in (0, 10, 20)]

    assert [len(look) for look in looks] == [0, len(VIDEOS), 0]
    assert ["locked.g64" in warning for warning in said] == [True]


@pytest.mark.parametrize("source", ["été/café.mp4", "été", "été/caf?.*", "*/*é.mp4", "é*/**"])
@pytest.mark.parametrize(("stored", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_a_name_matches_however_its_accents_are_encoded(
    tmp_path, monkeypatch, source, stored, typed
):
    monkeypatch.chdir(tmp_path)
    for name in ("été/café.mp4", "other/cafe.mp4"):
        (path := Path(unicodedata.normalize(stored, name))).parent.mkdir()
        path.touch()

    names, _ = found(unicodedata.normalize(typed, source))

    assert names == [unicodedata.normalize(stored, "café.mp4")]
