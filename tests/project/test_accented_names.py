"""A Mac stores an accent apart from its letter, and a keyboard types them as one."""

from pathlib import Path
from unicodedata import normalize

import pytest

from savl.media.album import Album, Photograph
from savl.project.sources import Clip, find_clip
from tests.project.test_shares import INFO

FORMS = [("NFD", "NFC"), ("NFC", "NFD")]


def clip_at(path):
    return Clip(path, Path(path), path, INFO)


@pytest.mark.parametrize(("stored", "typed"), FORMS)
@pytest.mark.parametrize("name", ["café.mp4", "café", "été/café.mp4", "/été/café.mp4", "“café”"])
def test_a_source_is_found_however_its_name_is_composed(stored, typed, name):
    clips = [clip_at("/été/cafe.mp4"), clip_at(normalize(stored, "/été/café.mp4"))]

    assert find_clip(clips, normalize(typed, name)) is clips[1]


def test_two_files_that_differ_only_so_are_each_found_as_written():
    clips = [clip_at(normalize(form, "/café.mp4")) for form in FORMS[0]]

    assert [find_clip(clips, clip.path.name) for clip in clips] == clips


@pytest.mark.parametrize(("stored", "typed"), FORMS)
def test_so_is_a_photograph(stored, typed):
    album = Album(Path(), (Photograph("e.jpg", "a"), Photograph(normalize(stored, "é.jpg"), "b")))

    assert album.time_of(normalize(typed, "é.jpg")) == 1
