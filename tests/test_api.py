"""Whole jobs, from footage to a log."""

import shutil
from fractions import Fraction
from pathlib import Path

import pytest

from savl.api import Logger
from savl.errors import SavlError
from savl.pipeline.teaching.status import Activity
from savl.project.entries import Origin
from savl.project.events import Noted
from tests.pipeline.lessons import lessons
from tests.pipeline.programmes import FIRST, SECOND, shots_of, spans, write_programme
from tests.videos import truncate

CATS_AND_DOGS = shots_of(SECOND, "cat", "dog")


def unplug_the_media():
    Path("first.mp4").unlink()
    Path("second.mov").unlink()


def test_tags_on_one_programme_log_another(taught):
    assert spans(taught.entries("first.mp4"), Origin.OPERATOR) == shots_of(FIRST, "cat", "dog")
    assert spans(taught.entries("second.mov"), Origin.AUTO) == CATS_AND_DOGS
    assert [status.activity for status in taught.categories()] == [Activity.LOGGING] * 2


def test_a_single_category_learns_from_tags_on_footage_that_was_watched(logger):
    for _, start, _ in shots_of(FIRST, "cat"):
        logger.tag("first.mp4", "cat", start + 1)
    logger.watched("first.mp4")

    logger.scan("second.mov")

    assert spans(logger.entries("second.mov")) == shots_of(SECOND, "cat")


def test_two_tags_only_suggest(logger):
    logger.tag("second.mov", "cat", 5)
    logger.tag("second.mov", "cat", 11)
    logger.watched("second.mov")

    report = logger.scan("first.mp4")

    assert (report.entries, report.suggestions) == (0, 4)
    assert [(s.needs, s.precision) for s in logger.categories()] == [("tags in 1 more shot", None)]


def test_one_name_is_not_taken_for_a_list_of_letters(studio):
    with Logger(recogniser="sift", categories="cat") as logger:
        assert [status.category.name for status in logger.categories()] == ["cat"]


def test_a_scan_with_no_categories_logs_nothing(logger):
    assert logger.scan("second.mov").entries == 0


def test_reopening_carries_on_even_without_the_media(taught):
    log = taught.entries(suggestions=True)
    taught.close()
    unplug_the_media()

    with Logger() as reopened:
        reopened.edit.change_category("cat", key="c")  # Any event has everything scored again.
        again = reopened.entries(suggestions=True)

    assert (spans(again), reopened.warnings) == (spans(log), [])
    assert [e.confidence for e in again] == pytest.approx([e.confidence for e in log], abs=0.005)


def test_a_new_category_is_back_filled_without_decoding(taught):
    Path("second.mov").unlink()

    for _, start, _ in shots_of(FIRST, "field"):
        taught.tag("first.mp4", "field", start + 1)

    assert spans(taught.entries("second.mov")) == shots_of(SECOND, "cat", "dog", "field")
    assert taught.warnings == []


def test_names_are_scored_and_searched_without_decoding(studio, tiny_preset):
    with Logger(recogniser=tiny_preset, categories=["cat"]) as logger:
        logger.scan("first.mp4", "second.mov")
        unplug_the_media()
        logger.edit.add_category("dog")
        logger.entries()

        scores = [match.score for match in logger.search("a dog", limit=5)]

        assert not any(logger.logbook.is_stale(c.id) for c in logger.logbook.project.sources.all())
        assert [status.activity for status in logger.categories()] == [Activity.LOGGING] * 2
    assert (len(scores), logger.warnings) == (5, [])
    assert scores == sorted(scores, reverse=True)


def test_a_search_by_example_finds_its_subject(taught):
    matches = taught.search_like("second.mov", 5, limit=6)

    programmes = {"first.mp4": FIRST, "second.mov": SECOND}
    assert [programmes[match.source][match.start // 2] for match in matches] == ["cat"] * 6


def test_a_tag_on_media_out_of_reach_is_learnt_when_it_returns(taught):
    taught.tag("second.mov", "field", 3)
    taught.tag("second.mov", "field", 7)
    Path("second.mov").rename("elsewhere")
    assert ("field", 2, 4) in spans(taught.entries("second.mov"))
    assert taught.warnings == [f"{Path('second.mov').resolve()} does not exist."]

    Path("elsewhere").rename("second.mov")

    assert ("field", 4, 6) in spans(taught.entries("first.mp4", suggestions=True))
    assert taught.warnings == []


@pytest.mark.parametrize("media", ["at hand", "unplugged"])
def test_converting_keeps_every_tag_and_entry(taught, media):
    Path("coarse.toml").write_text("[features]\nlongest_side = 160\ncolour_weight = 4")
    log, (tagged, _) = spans(taught.entries()), lessons(taught.logbook)
    if media == "unplugged":
        unplug_the_media()

    taught.convert("coarse.toml")

    assert bool(taught.warnings) == (media == "unplugged")
    with Logger(recogniser="coarse.toml") as converted:
        assert spans(converted.entries()) == log
        assert lessons(converted.logbook)[0] == tagged


def test_a_conversion_that_fails_changes_nothing(taught):
    Path("lost.toml").write_text('[features]\nkind = "siglip"\nmodel = "/no/such/model"')

    with pytest.raises(SavlError, match="no model folder"):
        taught.convert("lost.toml")

    with Logger(recogniser="sift") as reopened:
        assert spans(reopened.entries("second.mov")) == CATS_AND_DOGS


def test_a_moved_file_keeps_its_log(taught):
    Path("first.mp4").rename("renamed.mp4")

    taught.scan("renamed.mp4")

    assert {entry.source for entry in taught.entries()} == {"renamed.mp4", "second.mov"}
    assert spans(taught.entries("renamed"), Origin.OPERATOR) == shots_of(FIRST, "cat", "dog")


def test_two_files_of_one_name_are_kept_apart(taught):
    Path("card").mkdir()
    taught.scan(shutil.copy("second.mov", "card/first.mp4"))

    log = taught.entries("card/first.mp4")

    assert spans(log) == CATS_AND_DOGS
    assert {entry.source for entry in log} == {str(Path("card/first.mp4").resolve())}
    with pytest.raises(SavlError, match="Several sources are called 'first'"):
        taught.entries("first")


def test_an_overwritten_file_is_never_read_as_the_old_one(taught):
    taught.tag("second.mov", "cat", 1)
    shutil.copy("first.mp4", "second.mov")

    taught.entries()

    unlearnt, unlinked = taught.warnings
    assert "has been replaced by another file" in unlearnt
    assert "to which its log is not linked" in unlinked


def test_an_overwritten_files_log_is_kept_under_a_name_of_its_own(taught):
    shutil.copy("second.mov", "backup.mov")
    write_programme(Path("second.mov"), ["cat"])
    taught.scan("second.mov")

    assert spans(taught.entries("second.mov")) == [("cat", 0, 2)]
    assert spans(taught.entries("second.mov (replaced 1)")) == CATS_AND_DOGS
    assert len({entry.source for entry in taught.entries()}) == 3

    taught.scan(shutil.copy("backup.mov", "second.mov"))

    assert spans(taught.entries("second.mov")) == CATS_AND_DOGS
    assert spans(taught.entries("second.mov (replaced 1)")) == [("cat", 0, 2)]


def test_a_file_that_moved_to_make_way_for_another_keeps_its_tags(taught):
    Path("first.mp4").rename("old.mp4")
    write_programme(Path("first.mp4"), ["cat"])

    taught.scan("first.mp4", "old.mp4")

    assert spans(taught.entries("old.mp4"), Origin.OPERATOR) == shots_of(FIRST, "cat", "dog")
    assert {entry.source for entry in taught.entries()} == {"first.mp4", "old.mp4", "second.mov"}


def test_a_link_is_its_file_under_the_links_name(taught):
    Path("links").mkdir()
    Path("links/take 1.mp4").symlink_to("../first.mp4")

    taught.scan("links/take 1.mp4")

    assert spans(taught.entries("take 1.mp4"), Origin.OPERATOR) == shots_of(FIRST, "cat", "dog")
    assert {entry.source for entry in taught.entries("first.mp4")} == {"take 1.mp4"}
    with pytest.raises(SavlError, match="not overwritten"):
        taught.export("first.mp4", "csv")


def test_the_operators_entries_export_without_the_model(studio, tiny_preset):
    preset = shutil.copytree(tiny_preset.parent, studio / "neural") / tiny_preset.name
    with Logger(recogniser=preset) as logger:
        logger.scan("second.mov")
        logger.tag("second.mov", "cat", 4, 6)
    shutil.rmtree(preset.with_name("model"))

    with Logger() as logger:
        assert spans(logger.entries()) == [("cat", 4, 6)]
        assert ["no model folder" in warning for warning in logger.warnings] == [True]
        with pytest.raises(SavlError, match="no model folder"):
            logger.scan("second.mov")


def test_a_note_is_not_counted_as_an_entry(logger):
    logger.scan("second.mov")
    [clip] = logger.logbook.project.sources.all()
    logger.logbook.project.journal.append(Noted(source=clip.id, time=Fraction(1), text="Boom"))

    assert (logger.scan("second.mov").entries, len(logger.entries())) == (0, 1)


def test_a_truncated_file_is_logged_as_far_as_it_goes(taught):
    whole = write_programme(Path("cut.mp4"), FIRST, container_options={"movflags": "faststart"})

    taught.scan(truncate(whole, 0.35))

    assert ["is damaged" in warning for warning in taught.warnings] == [True]
    log = spans(taught.entries("cut.mp4"))
    assert log[:2] == shots_of(FIRST, "cat", "dog")[:2]
    assert log[-1][2] < 12
