"""A category that is renamed or merged goes on being recognised."""

import shutil

import pytest

from savl.api import Logger
from savl.errors import SavlError
from savl.pipeline.teaching.tutor import Tutor
from savl.progress import unwatched
from savl.project.categories import MAX_DESCRIPTION_LENGTH, Category
from savl.project.events import CategoryChanged
from tests.pipeline.programmes import SECOND, shots_of, spans, write_stills

NAMED = {"cat": "cat", "dog": "dog", "field": "field"}
IMAGENET = {"cat": "train/n02123045", "dog": "train/n02099601", "field": "train/n02958343"}


def with_stills(studio, folders=NAMED):
    stills = write_stills(studio / "stills", folders)
    logger = Logger(recogniser="sift", categories=["cat", "dog"], stills=stills)
    logger.scan("second.mov")
    return logger


def found(logger):
    """With their confidences, and without their names."""
    return [(each.start, each.end, each.confidence) for each in logger.entries(suggestions=True)]


def details(logger):
    return logger.categories()[0].category


@pytest.mark.parametrize("folders", [NAMED, IMAGENET], ids=["named", "ImageNet"])
def test_stills_and_entries_stay_through_renames_and_reopening(studio, folders):
    with with_stills(studio, folders) as logger:
        before, stills = found(logger), logger.shelves.stills("cat")
        assert spans(logger.entries(suggestions=True)) == shots_of(SECOND, "cat", "dog")
        logger.edit.change_category("cat", name="kitten")
        assert (found(logger), logger.shelves.stills("kitten")) == (before, stills)
        logger.edit.change_category("kitten", name="field")  # Which has stills of its own.

    shutil.rmtree(studio / "stills")
    with Logger() as logger:
        assert (found(logger), logger.shelves.stills("field")) == (before, stills)
        assert not logger.warnings
        logger.edit.change_category("field", name="cat")
        assert details(logger) == Category("cat", "1")


def test_pinned_stills_stay_when_their_folder_has_gone(studio):
    with with_stills(studio, IMAGENET) as logger:
        logger.edit.change_category("cat", synset="n02123045")
        before = logger.shelves.stills("cat")
    shutil.rmtree(studio / "stills")

    with Logger() as logger:
        logger.edit.change_category("cat", name="Tom")
        assert logger.shelves.stills("Tom") == before != []


@pytest.mark.parametrize("category", ["tabby_cat", "cat: a striped cat"])
def test_a_model_that_reads_names_scores_as_before(studio, tiny_preset, category):
    with Logger(recogniser=tiny_preset, categories=[category, "dog"]) as logger:
        logger.scan("second.mov")
        logbook, first = logger.logbook, details(logger)
        footage = logbook.footage(logbook.project.sources.all()[0].id)
        [vector] = footage.samples(footage.survey.times_in(0, 1)[:1])

        def scores():
            tutor = Tutor(logbook.project, logbook.footage, unwatched)
            return tutor.catch_up().model.score(vector[None]).tolist()

        before = scores()
        logger.edit.change_category(first.name, name="kitten")
        assert scores() == before
        logger.edit.change_category("kitten", name=first.name)
        assert details(logger) == first
        logger.edit.change_category(first.name, name="kitten", description="")
        assert scores() != before


def test_nothing_is_kept_of_a_name_that_did_no_job(logger):
    logger.edit.add_category("cta")
    logger.edit.change_category("cta", name="cat")

    assert details(logger) == Category("cat", "1")


def test_a_rename_that_is_already_in_the_journal_means_what_it_did(studio):
    with with_stills(studio) as logger:
        cat = logger.logbook.history().require("cat")
        renaming = CategoryChanged(category=cat, details=Category("field", "1"))
        logger.logbook.project.journal.append(renaming)

        assert {still.partition("/")[0] for still in logger.shelves.stills("field")} == {"field"}


@pytest.mark.parametrize(
    ("categories", "into", "description"),
    [
        (["cat: a tabby", "dog: a collie"], "pet", "a tabby or a collie"),
        (["cat: a tabby", "dog"], "pet", "a tabby or dog"),
        (["cat", "dog"], "pet", ""),
        (["cat: a tabby", "dog: a collie"], "pet: a tame animal", "a tame animal"),
        (["cat: a tabby", "dog: a collie"], "dog", "a collie"),
    ],
)
def test_a_merge_into_a_new_name_keeps_the_descriptions(logger, categories, into, description):
    for category in categories:
        logger.edit.add_category(category)
    logger.edit.merge(["cat", "dog"], into)

    assert details(logger).description == description


def test_descriptions_that_are_too_long_together_are_not_cut(logger):
    logger.edit.add_category(Category("cat", description="c" * MAX_DESCRIPTION_LENGTH))
    logger.edit.add_category("dog")

    with pytest.raises(SavlError, match="Shorten them first"):
        logger.edit.merge(["cat", "dog"], "pet")
    assert len(logger.categories()) == 2
