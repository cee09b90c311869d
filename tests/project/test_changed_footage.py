"""A log belongs to the very bytes that it was made from, however like them another file is."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

from savl.api import Logger
from savl.errors import SavlError
from savl.media import content
from savl.media.content import content_id
from savl.project import matching
from savl.project.entries import Origin
from tests.pipeline.programmes import spans, view, write_programme

BEFORE = ("cat", "dog", "field", "cat", "dog", "field", "cat")
AFTER = ("cat", "dog", "dog", "cat", "dog", "field", "cat")
"""Only the third shot differs, which lies between the blocks of a content id."""
UNCOMPRESSED = {"codec": "rawvideo", "pixel_format": "yuv420p"}
FILM = Path("film.avi")


@pytest.fixture(scope="module")
def renders(tmp_path_factory):
    folder = tmp_path_factory.mktemp("renders")
    before = write_programme(folder / "before.avi", BEFORE, **UNCOMPRESSED)
    after = write_programme(folder / "after.avi", AFTER, **UNCOMPRESSED)
    assert content_id(before) == content_id(after)
    return before, after


@pytest.fixture
def all_large(monkeypatch):
    """No file is small enough to be read through as it is probed."""
    for module in content, matching:
        monkeypatch.setattr(module, "SMALL_FILE_BYTES", 0)


@pytest.fixture(params=["small", "large"])
def any_size(request):
    if request.param == "large":
        request.getfixturevalue("all_large")


@pytest.fixture
def bytes_hashed(monkeypatch):
    sizes, hash_of = [], content.xxh3_128_intdigest

    def counted(data, seed):
        sizes.append(len(data))
        return hash_of(data, seed)

    monkeypatch.setattr(content, "xxh3_128_intdigest", counted)
    return sizes


@pytest.fixture
def logger(tmp_path, monkeypatch, renders):
    monkeypatch.chdir(tmp_path)
    shutil.copy(renders[0], FILM)
    with Logger(recogniser="sift") as logger:
        yield logger


def log_film(logger, path=FILM):
    logger.scan(path)
    logger.tag(path, "cat", 0.5, 1.5)
    logger.entries()


def tags(logger):
    return [(e.source, e.category) for e in logger.entries() if e.origin == Origin.OPERATOR]


def cuts(logger, path=FILM):
    clip = logger.logbook.project.sources.at(Path(path).absolute())
    return logger.logbook.footage(clip.id).survey.cuts


def rewrite(path, data):
    """In place, and with its date set back as some tools do."""
    status = path.stat()
    path.write_bytes(data)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def forget_versions():
    """Leave the project as one that knew its sources by their content ids alone."""
    with closing(sqlite3.connect("savl-project/project.sqlite", isolation_level=None)) as database:
        keys = "'$.probe', '$.version', '$.versions'"
        database.execute(f"UPDATE sources SET info = json_remove(info, {keys})")


@pytest.mark.usefixtures("any_size")
def test_a_render_of_the_same_size_is_new_footage_until_the_old_is_put_back(logger, renders):
    log_film(logger)
    rewrite(FILM, renders[1].read_bytes())

    assert logger.scan(FILM).skipped == 0
    assert tags(logger) == [("film.avi (replaced 1)", "cat")]

    shutil.copy(renders[0], FILM)
    assert logger.scan(FILM).skipped == 1
    assert tags(logger) == [("film.avi", "cat")]


@pytest.mark.usefixtures("any_size")
def test_the_console_opens_a_new_render_as_new_footage(logger, renders):
    with logger.session(FILM) as session:
        [first] = session.clips
        assert session.settle()
    shutil.copy(renders[1], FILM)

    with logger.session(FILM) as session:
        assert first not in session.clips


@pytest.mark.usefixtures("any_size")
@pytest.mark.parametrize("handling", ["touched", "renamed", "copied"])
def test_the_same_bytes_keep_their_log(logger, handling):
    log_film(logger)
    path = FILM if handling == "touched" else Path("moved.avi")
    if handling == "renamed":
        FILM.rename(path)
    elif handling == "copied":
        shutil.copy(FILM, path)
        FILM.unlink()
    else:
        os.utime(FILM, (1, 1))

    assert logger.scan(path).skipped == 1
    assert tags(logger) == [(path.name, "cat")]


@pytest.mark.usefixtures("all_large")
def test_a_large_file_is_read_through_once_and_a_move_reads_little(logger, bytes_hashed):
    size = FILM.stat().st_size
    logger.scan(FILM)
    assert size <= sum(bytes_hashed) < size * 1.01

    bytes_hashed.clear()
    logger.scan(FILM)
    Path("archive").mkdir()
    shutil.copy2(FILM, "archive")
    FILM.unlink()

    assert len(logger.relink("archive").found) == 1
    assert sum(bytes_hashed) < size * 0.01


@pytest.mark.usefixtures("any_size")
def test_relinking_passes_over_another_render(logger, renders):
    log_film(logger)
    Path("archive").mkdir()
    shutil.copy(renders[1], "archive/film.avi")
    shutil.move(FILM, "archive/z.avi")

    assert [path.name for path in logger.relink("archive").found.values()] == ["z.avi"]


@pytest.mark.usefixtures("all_large")
def test_a_file_that_changes_before_it_has_a_digest_is_analysed_again(logger, renders):
    log_film(logger)
    forget_versions()
    logger.entries()
    shutil.copy(renders[1], FILM)

    assert logger.scan(FILM).skipped == 0
    assert tags(logger) == [("film.avi", "cat")]


@pytest.mark.usefixtures("any_size")
def test_a_source_with_only_a_content_id_is_recognised_and_then_guarded(logger, renders):
    log_film(logger)
    forget_versions()
    moved = FILM.rename("moved.avi")

    assert logger.scan(moved).skipped == 1
    assert tags(logger) == [("moved.avi", "cat")]

    shutil.copy(renders[1], moved)
    logger.scan(moved)
    assert tags(logger) == [("moved.avi (replaced 1)", "cat")]


def with_hole(data, start, end):
    first, last = int(len(data) * start), int(len(data) * end)
    return data[:first] + bytes(last - first) + data[last:]


@pytest.mark.usefixtures("all_large")
@pytest.mark.parametrize(
    ("harm", "is_released"),
    [
        (lambda data: with_hole(data, 0.3, 0.45), False),
        (lambda data: with_hole(data, 0.3, 0.45), True),
        (lambda data: with_hole(data, 0.4, 0.6), False),
        (lambda data: data[: len(data) // 2], False),
    ],
    ids=["hole", "hole, with only a content id", "hole under the content id", "cut short"],
)
def test_a_repaired_copy_keeps_its_tags_and_is_no_longer_damaged(logger, harm, is_released):
    options = {"codec": "mjpeg", "pixel_format": "yuvj420p", "options": {"qmin": "1", "qmax": "1"}}
    path = write_programme(
        Path("film.mov"), BEFORE, container_options={"movflags": "faststart"}, **options
    )
    whole = path.read_bytes()
    path.write_bytes(harm(whole))
    log_film(logger, path)
    assert "is damaged" in logger.warnings[0]
    if is_released:
        forget_versions()
    path.write_bytes(whole)
    Path("tags.csv").write_text("time,end,category\n0.5,1.5,cat\n")

    logger.scan(path, tags="tags.csv")

    assert logger.warnings == []
    os.utime(path, (1, 1))
    assert logger.scan(path).skipped == 1
    assert cuts(logger, path) == list(range(2, 14, 2))
    assert tags(logger) == [("film.mov", "cat")]


@pytest.mark.parametrize("format", ["fcpxml", "premiere", "otio"])
@pytest.mark.parametrize("newcomer", ["render", "other", "not video"])
def test_no_export_links_a_log_to_what_has_taken_its_path(logger, renders, format, newcomer):
    log_film(logger)
    FILM.rename("original.avi")
    logger.export("absent", format)
    assert logger.warnings == []
    if newcomer == "other":
        write_programme(FILM, AFTER[:1])
    else:
        FILM.write_bytes(renders[1].read_bytes() if newcomer == "render" else b"Not a video.")

    logger.export("replaced", format)

    def text(name):
        files = list(Path(name).iterdir()) if Path(name).is_dir() else [Path(name)]
        return "".join(file.read_text() for file in files)

    assert str(FILM.absolute()) in text("absent")
    assert str(FILM.absolute()) not in text("replaced")
    assert "film.avi has been replaced by other footage" in logger.warnings[0]


def test_no_picture_is_taken_from_another_render(logger, renders):
    log_film(logger)
    shutil.copy(renders[1], FILM)

    logger.export("report.html")

    assert "data:image/jpeg" not in Path("report.html").read_text()
    with pytest.raises(SavlError, match="has been replaced"):
        logger.clips("clips")


def test_a_photograph_that_was_retouched_is_a_new_one(logger):
    Path("day").mkdir()
    for number in range(2):
        Image.fromarray(view("cat", number)).save(f"day/{number}.bmp")
    logger.scan("day")
    logger.tag("day", "cat", 0)
    first = Path("day/0.bmp")
    was = first.read_bytes()
    os.utime("day/1.bmp", (1, 1))
    rewrite(first, with_hole(was, 0.12, 0.2))

    logger.scan("day")

    [clip] = logger.logbook.project.sources.all()
    places = [(each.name, each.present) for each in clip.album.photographs]
    assert places == [("0.bmp", False), ("1.bmp", True), ("0.bmp", True)]
    assert spans(logger.entries(origin="operator")) == [("cat", 0, 1)]
