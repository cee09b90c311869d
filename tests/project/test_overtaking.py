"""Long work finishes, and is right, whatever another program saves meanwhile."""

from fractions import Fraction
from pathlib import Path

import pytest

from savl.api import Logger
from savl.errors import SavlError
from savl.project.events import Tagged, Undone, Watched
from savl.project.features import Features
from savl.project.journal import Journal
from tests.pipeline.programmes import FIRST, SECOND, shots_of, spans
from tests.project.test_sharing import interrupt


def test_an_import_is_worked_out_once_while_a_console_logs(taught, monkeypatch):
    Path("more.csv").write_text("time,end,category\n2,4,field\n6,8,field\n")
    source = taught.entries("second.mov")[0].clip.id
    cat, amend, rounds = taught.logbook.history().require("cat"), Journal.amend, []

    with Logger() as console:

        def amend_slowly(journal, decide):
            def decide_slowly(history):
                rounds.append(history)
                assert len(rounds) < 5
                console.logbook.project.journal.append(
                    Watched(source=source, time=Fraction(0), end=Fraction(1)),
                    slip := Tagged(source=source, category=cat, time=Fraction(1)),
                    Undone(event=slip.id),
                    Tagged(source=source, category=cat, time=Fraction(5)),
                )
                return decide(history)

            return amend(journal, decide_slowly)

        monkeypatch.setattr(Journal, "amend", amend_slowly)
        assert taught.scan("second.mov", tags="more.csv").new_tags == 2

    assert len(rounds) == 1
    logged = spans(taught.entries("second.mov", origin="operator"))
    assert logged == [("field", 2, 4), ("cat", 4, 6), ("field", 6, 8)]


def test_a_conversion_is_not_undone_by_a_scan_that_it_overtakes(logger, monkeypatch):
    logger.scan("first.mp4", tags="tags.csv")
    Path("coarse.toml").write_text("[features]\nlongest_side = 160")

    with Logger() as converter, Logger(every=5) as scanner:

        def scan_on():
            with pytest.raises(SavlError, match="converted to another recogniser"):
                scanner.scan("first.mp4", "second.mov")

        interrupt(monkeypatch, Features, "vectors", scan_on)
        converter.convert("coarse.toml")
        assert converter.warnings == []
        converter.scan("second.mov")

        assert spans(converter.entries("first.mp4")) == shots_of(FIRST, "cat", "dog")
        assert spans(converter.entries("second.mov")) == shots_of(SECOND, "cat", "dog")
