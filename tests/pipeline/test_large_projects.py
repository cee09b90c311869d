"""The short cuts that a large project depends on, which must change no result."""

import gc
import weakref
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from savl.api import Logger
from savl.bootstrap.prompts import Subject, name_prior
from savl.errors import SavlError
from savl.learning.model import Model
from savl.media.source import MediaInfo
from savl.pipeline.search import search_text
from savl.project import events
from savl.project.categories import Category
from savl.project.features import CHUNK_SECONDS, Chunk, TaughtFrame
from savl.project.packing import pack_vectors, unpack_vectors
from savl.project.sources import Clip
from tests.bootstrap.test_prompts import WIDTH, encode
from tests.pipeline.workshop import Workshop

SOURCES, CHUNKS = 10, 14


def test_every_half_precision_number_is_read_back_exactly():
    halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    vectors = halves[np.isfinite(halves)].astype(np.float32).reshape(2, -1)

    assert np.array_equal(unpack_vectors(pack_vectors(vectors), 2), vectors)


def test_a_ceiling_is_never_below_its_score():
    prior = name_prior([Subject(name) for name in ("cat", "dog", "person")], encode)
    mixtures = np.random.default_rng(0).normal(size=(200, len(prior.directions))) ** 5
    windows = np.float32(mixtures @ prior.directions)
    vectors = (windows / np.linalg.norm(windows, axis=1, keepdims=True)).reshape(-1, 4 * WIDTH) / 2

    assert (prior.ceiling(vectors) >= prior.score(vectors)).all()


@pytest.fixture(scope="module")
def archive(tiny_preset, tmp_path_factory):
    """Random features, in shots of which some run through several chunks."""
    random = np.random.default_rng(0)
    with Logger(tmp_path_factory.mktemp("archive"), recogniser=tiny_preset) as logger:
        project = logger.logbook.project
        info = MediaInfo(16, 9, Fraction(25), Fraction(CHUNKS * CHUNK_SECONDS), None, "h264")
        for name in map(str, range(SOURCES)):
            project.sources.add(Clip(name, Path(f"/{name}.mp4"), name, info))
            for number in range(CHUNKS):
                until = (number + 1) * CHUNK_SECONDS
                times = [Fraction(time) for time in range(until - CHUNK_SECONDS, until)]
                cuts = [time for time in times[1:] if random.random() < 0.1]
                vectors = random.normal(size=(len(times), project.recogniser.extractor.dimensions))
                vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
                chunk = Chunk(number, 25, Fraction(until), cuts, times)
                project.features.save_chunk(name, chunk, vectors)
        yield logger.logbook


@pytest.mark.parametrize("limit", [1, 5, 30])
@pytest.mark.parametrize("text", ["a dog", "person"])
def test_a_search_of_all_finds_the_best_of_each_source_alone(archive, text, limit, monkeypatch):
    alone = []
    for clip in archive.project.sources.all():
        with monkeypatch.context() as patch:
            patch.setattr(archive.project.sources, "all", lambda clip=clip: [clip])
            alone += search_text(archive, text, limit)

    assert search_text(archive, text, limit) == sorted(alone, key=lambda h: -h.score)[:limit]


def test_a_search_for_fewer_than_one_hit_is_refused(archive):
    with pytest.raises(SavlError, match="at least one"):
        search_text(archive, "a dog", -1)


def test_examples_come_back_in_order_however_many_there_are(tmp_path):
    with closing(Workshop(tmp_path).project) as project:
        times = [Fraction(number) for number in range(1000, 0, -1)]
        frames = [(TaughtFrame(time, np.float32([time])), b"JPEG") for time in times]
        project.features.save_examples("tag", frames)

        assert [frame.time for frame in project.features.examples()["tag"]] == times


def test_only_footage_that_is_held_or_recent_stays_open(tmp_path):
    shop = Workshop(tmp_path, "cat")
    with closing(shop.project):
        held = shop.logbook.footage(shop.source)
        dropped = weakref.ref(shop.logbook.footage(shop.add_source("dropped")))
        shop.logbook.log("dropped")
        for number in range(20):
            shop.add_source(f"later {number}")
        gc.collect()

        assert dropped() is None
        assert shop.logbook.footage(shop.source) is held


@pytest.fixture
def scorings(taught, monkeypatch):
    """A list that grows whenever footage is scored."""
    taught.entries()
    calls, score = [], Model.score
    monkeypatch.setattr(Model, "score", lambda *given: calls.append(1) or score(*given))
    return calls


def test_what_cannot_teach_leaves_every_source_fresh(taught):
    logbook, time = taught.logbook, Fraction(1)
    source, cat = logbook.project.sources.all()[0].id, logbook.history().require("cat")

    logbook.project.journal.append(
        note := events.Noted(source=source, time=time, text="Look"),
        events.Undone(event=note.id),
        events.Reviewed(source=source, reviewed=True),
        events.Shifted(source=source, offset=time),
        slip := events.Tagged(source=source, category=cat, time=time),
        events.Undone(event=slip.id),
    )

    assert not any(logbook.is_stale(clip.id) for clip in logbook.project.sources.all())


def test_footage_is_scored_again_only_for_what_changes_the_syllabus(taught, scorings):
    taught.logbook.set_up([Category("good take", manual=True)])
    before = taught.entries("second.mov")
    assert scorings == []
    assert not taught.logbook.is_stale(before[0].clip.id)

    taught.tag("first.mp4", "cat", 1.2, present=False)
    taught.entries("second.mov")
    assert scorings
