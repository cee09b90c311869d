"""A recording as editors and clips get it."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from fractions import Fraction

import opentimelineio as otio
import pytest

from savl.api import Logger
from savl.media.file import FileSource
from savl.media.live import recorder
from savl.media.live.manifest import FILE_NAME
from tests.media.live.tapes import receive
from tests.tones import toned_video
from tests.videos import numbered_video, read_number


def as_first_released(manifest):
    """Without the facts that manifests did not state at first."""
    stated = json.loads(manifest)
    stated["first"] |= {"sound_channels": 0, "sound_tracks": []}
    stated["takes"] = [{k: take[k] for k in ("start", "end", "file")} for take in stated["takes"]]
    return json.dumps(stated)


@pytest.mark.parametrize("made", ["now", "earlier"])
def test_every_editor_is_told_of_the_sound_even_once_the_recording_has_gone(tmp_path, made):
    folder, project = receive(toned_video(tmp_path / "a.ts", 3, "mp2")).tape.folder, tmp_path / "p"
    with Logger(project, recogniser="sift") as logger:
        logger.tag(folder, "goal", 1, 2)
    if made == "earlier":
        (folder / FILE_NAME).write_text(old := as_first_released((folder / FILE_NAME).read_text()))
        with closing(sqlite3.connect(project / "project.sqlite")) as database, database:
            info = json.dumps(json.loads(old)["first"])
            database.execute("UPDATE sources SET manifest = ?, info = ?", [old, info])

    def exported(kind):
        with Logger(project) as logger:
            logger.export(path := tmp_path / f"{kind}.txt", kind)
        return path.read_text()

    assert 'audioChannels="1"' in exported("fcpxml")
    assert "<mediatype>audio</mediatype>" in exported("premiere")
    assert otio.adapters.read_from_string(exported("otio")).audio_tracks()
    assert re.search(r"^001 +\S+ +B +C", exported("edl"), re.M)
    shutil.rmtree(folder)
    assert "\tVA1\t" in exported("ale")


def test_a_clip_runs_unbroken_from_one_file_into_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "LONGEST_TAKE", Fraction(3, 2))
    sent = numbered_video(tmp_path / "a.ts", 70, codec="mpeg2video", options={"bf": "2"})
    tape = receive(sent).tape
    assert len(tape.manifest.takes) == 2
    with Logger(tmp_path / "project", recogniser="sift") as logger:
        logger.tag(tape.folder, "goal", 1.6, 2.4)
        [clip] = logger.clips(tmp_path / "clips", handles=0)
    with FileSource(clip) as cut:
        assert [read_number(frame.picture()) for frame in cut.frames()] == list(range(40, 60))
