"""One project, used by two programs at once."""

from pathlib import Path

import pytest

from savl.api import Logger
from savl.errors import SavlError
from savl.project import project
from savl.project.database import Database
from tests.pipeline.programmes import SECOND, shots_of, spans


def interrupt(monkeypatch, owner, method, other_program):
    """Let another program run just before a method is next called."""
    original = getattr(owner, method)

    def interrupted(*arguments):
        monkeypatch.setattr(owner, method, original)
        other_program()
        return original(*arguments)

    monkeypatch.setattr(owner, method, interrupted)


@pytest.mark.parametrize(
    "add_cat",
    [lambda _: Logger(categories=["cat"]).close(), lambda own: own.tag("first.mp4", "cat", 1)],
    ids=["named", "tagged"],
)
def test_a_category_that_both_add_is_added_once(logger, monkeypatch, add_cat):
    interrupt(monkeypatch, Database, "transaction", lambda: Logger(categories=["Cat"]).close())

    add_cat(logger)

    with Logger() as reopened:
        assert [status.category.name for status in reopened.categories()] == ["Cat"]


def test_the_first_to_make_a_project_chooses_its_recogniser(studio, monkeypatch):
    interrupt(monkeypatch, project, "make_database", lambda: Logger(recogniser="paper").close())

    with pytest.raises(SavlError, match="uses paper, not sift"):
        Logger(recogniser="sift")


@pytest.mark.parametrize("every", [1, 40])
def test_footage_that_the_other_samples_again_is_still_scored(taught, every):
    with Logger(every=every) as other:
        other.scan("second.mov")

    taught.edit.change_category("cat", key="c")

    assert spans(taught.entries("second.mov")) == shots_of(SECOND, "cat", "dog")
    assert taught.warnings == []


def test_features_that_the_other_converts_are_never_scored(taught):
    Path("coarse.toml").write_text("[features]\nlongest_side = 160")
    with Logger() as other:
        other.convert("coarse.toml")
        other.edit.change_category("cat", key="c")

    with pytest.raises(SavlError, match="converted to another recogniser"):
        taught.scan("second.mov")
