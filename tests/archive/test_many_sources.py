"""The work of checking an archive grows no faster than the archive."""

import shutil
from pathlib import Path

import pytest

from savl.api import Logger
from savl.media.pictures import to_jpeg
from savl.project import catalogue
from tests.videos import numbered_video, scenery


def folder_of_photographs(path, number):
    path.mkdir()
    (path / "0.jpg").write_bytes(to_jpeg(scenery(number, (32, 32))))


def copy_of_a_video(path, number):
    if number == 0:
        numbered_video(Path("video.mp4"), 1, size=(32, 32))
    shutil.copy("video.mp4", path.with_suffix(".mp4"))


@pytest.mark.parametrize("make", [folder_of_photographs, copy_of_a_video])
def test_each_source_is_looked_at_a_few_times(tmp_path, monkeypatch, make):
    monkeypatch.chdir(tmp_path)
    looks, unpacked = [], catalogue.unpacked
    monkeypatch.setattr(catalogue, "unpacked", lambda *row: looks.append(row) or unpacked(*row))

    def looks_to_scan_rescan_and_follow(count):
        (archive := Path(f"archive {count}")).mkdir()
        for number in range(count):
            make(archive / str(number), number)
        counts = []
        for move in False, False, True:
            archive = archive.rename(f"moved {count}") if move else archive
            looks.clear()
            with Logger(f"project {count}", recogniser="sift") as logger:
                assert logger.scan(archive).sources == count
            counts.append(len(looks))
        return counts

    few, many = looks_to_scan_rescan_and_follow(10), looks_to_scan_rescan_and_follow(30)

    assert all(more <= 3.5 * fewer for fewer, more in zip(few, many, strict=True))
