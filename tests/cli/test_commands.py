import csv
import io
import json
from pathlib import Path

from savl.api import Logger
from savl.recognisers import load_recogniser
from tests.pipeline.programmes import SECOND, shots_of, write_stills


def rows(outcome):
    return list(csv.DictReader(io.StringIO(outcome.out)))


def test_scan_and_export(savl):
    taught = savl("scan", "first.mp4", "--tags", "tags.csv", "--recogniser", "sift")
    scanned = savl("scan", "second.mov")
    exported = savl("export", "--format", "csv", "--source", "second.mov")

    assert (taught.status, taught.out) == (0, "")
    assert "8 new tags" in taught.err
    assert scanned.err == "Scanned 1 file: 4 entries and 0 suggestions.\n"
    log = [(r["category"], float(r["start_s"]), float(r["end_s"])) for r in rows(exported)]
    assert log == shots_of(SECOND, "cat", "dog")
    assert {row["origin"] for row in rows(exported)} == {"auto"}


def test_a_scan_that_could_find_nothing_says_why(savl):
    scanned = savl("scan", "second.mov", "-c", "cat", "--recogniser", "sift")

    assert scanned.err.startswith("No category can be recognised yet.")


def test_suggestions_are_counted_unless_they_are_asked_for(savl, logger):
    logger.tag("second.mov", "cat", 5)
    logger.tag("second.mov", "cat", 11)
    logger.watched("second.mov")
    logger.scan("first.mp4")

    plain = savl("export", "--format", "csv")
    full = savl("export", "--format", "csv", "--suggestions")

    assert [row["origin"] for row in rows(plain)] == ["operator"] * 2
    assert plain.err.startswith("Left out 4 suggestions")
    assert [row["origin"] for row in rows(full)] == ["operator"] * 2 + ["auto"] * 4
    assert full.err == ""
    assert savl("export", "-o", "log.otio").err.startswith("Wrote 2 entries to log.otio.\n")


def test_probe(savl):
    facts = json.loads(savl("probe", "second.mov", "--json").out)

    expected = {"width": 160, "height": 90, "rate": "25/1", "duration_s": 12}
    assert facts.items() >= (expected | {"start_timecode": "10:00:00:00"}).items()
    assert json.loads(savl("probe", "first.mp4", "--json").out)["start_timecode"] is None
    assert "10:00:00:00" in savl("probe", "second.mov").out


def test_categories_are_added_renamed_and_removed(savl, taught):
    savl("category", "add", "good bite=G", "--manual")
    savl("category", "rename", "CAT", "kitten")
    savl("category", "remove", "dog")

    kitten, estimates, bite = savl("category", "list").out.splitlines()

    assert kitten == "1  kitten: updating, 4 tags, logging"
    assert estimates.startswith("   precision 100% (")
    assert bite == "g  good bite: manual, 0 tags"
    assert {row["category"] for row in rows(savl("export", "--format", "csv"))} == {"kitten"}


def test_a_first_category_may_choose_the_recogniser(savl):
    savl("category", "add", "cat", "--recogniser", "paper")

    with Logger(recogniser="paper") as logger:
        assert [each.category.name for each in logger.categories()] == ["cat"]


def test_convert_and_search(savl, taught, tiny_preset):
    assert savl("convert", "--recogniser", tiny_preset).status == 0

    matches = json.loads(savl("search", "a cat", "--json", "--limit", 3).out)

    assert len(matches) == 3
    assert all(match.keys() >= {"source", "start_s", "end_s", "score"} for match in matches)


def test_a_codebook_of_ones_own_serves_a_preset(savl, studio):
    write_stills(studio / "stills", {"cat": "cat"})
    Path("mine.toml").write_text('codebook = "mine.npy"')

    assert savl("codebook", "stills", "-o", "mine.npy", "--words", 12, "--pictures", 2).status == 0

    assert load_recogniser("mine.toml").extractor.dimensions == 12
    assert savl("scan", "first.mp4", "--tags", "tags.csv", "--recogniser", "mine.toml").status == 0
