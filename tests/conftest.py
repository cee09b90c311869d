"""A private cache for every test, and footage and projects that are made only once."""

import shutil
from contextlib import closing

import pytest

from savl.api import Logger
from tests.features.siglip.tiny_model import make_tiny_model
from tests.pipeline.programmes import FIRST, SECOND, TAGS, write_programme
from tests.senders import Sender


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAVL_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("SAVL_STATE", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(scope="session")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    write_programme(folder / "first.mp4", FIRST)
    write_programme(folder / "second.mov", SECOND, seed=1, tags={"timecode": "10:00:00:00"})
    (folder / "tags.csv").write_text(TAGS)
    return folder


@pytest.fixture
def studio(originals, tmp_path, monkeypatch):
    """Work in a folder that holds first.mp4, the tags.csv that goes with it, and second.mov."""
    folder = shutil.copytree(originals, tmp_path / "studio")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def logger(studio):
    """A new project in the studio, in the folder that commands use by default."""
    with Logger(recogniser="sift") as logger:
        yield logger


@pytest.fixture(scope="session")
def taught_original(originals, tmp_path_factory):
    """Its footage is removed, so that a copy takes a studio's files for the same ones, moved."""
    folder = tmp_path_factory.mktemp("taught")
    footage = shutil.copytree(originals, folder / "footage")
    with Logger(folder / "project", recogniser="sift") as logger:
        logger.scan(footage / "first.mp4", tags=footage / "tags.csv")
        logger.scan(footage / "second.mov")
    shutil.rmtree(footage)
    return folder / "project"


@pytest.fixture
def taught(studio, taught_original):
    """A project in the studio that has learnt from first.mp4's tags and scanned second.mov."""
    with Logger(shutil.copytree(taught_original, studio / "savl-project")) as logger:
        logger.scan("first.mp4", "second.mov")
        yield logger


@pytest.fixture(scope="session")
def tiny_preset(tmp_path_factory):
    """A preset file for a neural model whose weights are random."""
    folder = tmp_path_factory.mktemp("neural")
    make_tiny_model(folder / "model")
    preset = folder / "tiny.toml"
    preset.write_text('reuse_below = 4\n[features]\nkind = "siglip"\nmodel = "model"\n')
    return preset


@pytest.fixture
def sender():
    with closing(Sender()) as sender:
        yield sender
