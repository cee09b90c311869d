"""Whatever a page sends, its socket lives on, and its project can still be read."""

import json
from enum import Enum
from fractions import Fraction
from types import NoneType, UnionType
from typing import Annotated, Literal, TypeAliasType, Union, get_args, get_origin, get_type_hints
from urllib.parse import urlencode

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from savl.api import Logger
from savl.ui.actions import Action
from savl.ui.control import Hello, Look
from savl.ui.fields import Id, Message, exact
from savl.ui.picture_feed import Credit, Cue
from savl.ui.routes import application
from savl.ui.sound_feed import Segment
from tests.fuzz.inputs import categories, fuzzing, times
from tests.ui.client import open_socket, serving
from tests.ui.desk import PATIENCE_SECONDS
from tests.videos import numbered_video

MOST_QUERY_BYTES = 30_000

anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | times,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)
SIMPLE = {
    NoneType: st.none(),
    bool: st.booleans(),
    int: st.integers(-1, 9) | st.sampled_from([100, 2**63, -(10**30)]),
    float: st.floats(0, 1) | st.floats(),
    str: st.sampled_from(["fox", "hen", "1"]) | categories | times,
    Fraction: st.fractions(0, 2, max_denominator=25).map(exact)
    | st.sampled_from(["999999999/1", f"{'9' * 20}/1", f"1/{'9' * 20}"]),
}


def shaped_like(kind, ids, name=""):
    """JSON of a declared type, so that a new message is fuzzed without being listed here."""
    origin, arguments = get_origin(kind), get_args(kind)
    if kind == Id:
        return ids.get(name, ids["category"])
    if isinstance(kind, TypeAliasType):
        return shaped_like(kind.__value__, ids, name)
    if origin is Annotated:
        return shaped_like(arguments[0], ids, name)
    if origin in (Union, UnionType):
        return st.one_of([shaped_like(each, ids, name) for each in arguments])
    if origin in (list, tuple):
        return st.lists(shaped_like(arguments[0], ids, name), max_size=3)
    if origin is Literal or issubclass(kind, Enum):
        return st.sampled_from(arguments or kind)
    if issubclass(kind, Message):
        hints = get_type_hints(kind, include_extras=True)
        return st.fixed_dictionaries({f: shaped_like(hints[f], ids, f) for f in kind.model_fields})
    return SIMPLE[kind]


def spoilt(messages):
    """Most are left whole. The rest have one field replaced."""

    def spoil(message):
        names = st.sampled_from(sorted(message))
        return st.builds(lambda name, value: message | {name: value}, names, anything)

    return st.integers(0, 3).flatmap(lambda n: messages if n < 3 else messages.flatmap(spoil))


@pytest.fixture
def session(tmp_path):
    video = numbered_video(tmp_path / "short.mp4", 50, sound_seconds=2)
    with (
        Logger(tmp_path / "project", recogniser="sift", categories=["cat", "dog"]) as logger,
        logger.session(video) as session,
    ):
        yield session


@pytest.fixture
def ids(session):
    history = session.logbook.history()
    events = st.sampled_from([event.id for event in history.journal] + ["0", "1", "2"])
    return {
        "source": st.sampled_from(list(session.clips) * 9 + ["none"]),
        "category": st.sampled_from([*history.categories, "none"]),
        **dict.fromkeys(("tag", "target", "note"), events),
    }


@pytest.fixture
def url(session, caplog):
    """The test fails if the server logs a fault."""
    with serving(session) as url:
        yield url
    assert not caplog.get_records("call") + caplog.records


def test_actions(url, session, ids):
    refusals = []
    with open_socket(url + "control") as control:

        @fuzzing
        @given(spoilt(shaped_like(Action, ids)))
        def send(action):
            control.send(json.dumps({"kind": "act", "id": str(len(refusals)), "action": action}))
            refusals.append(json.loads(control.recv(PATIENCE_SECONDS)).get("refusal", ""))

        send()
    assert {refusal is None for refusal in refusals} == {True, False}
    assert session.settle()
    assert session.view(next(iter(session.clips))).problems == []


@pytest.mark.parametrize(
    ("path", "kind"), [("control", Hello | Look), ("pictures", Cue | Credit), ("sound", Segment)]
)
def test_other_messages(url, ids, path, kind):
    with open_socket(url + path, max_queue=None) as socket:

        @fuzzing
        @given(spoilt(shaped_like(kind, ids)).map(json.dumps) | st.text())
        def send(message):
            socket.send(message)
            assert socket.ping(ack_on_close=True).wait(PATIENCE_SECONDS)

        send()
        assert socket.close_code is None


def test_queries(url, session, ids):
    """Each route in the console's own table, with each of its parameters."""
    values = {
        "source": ids["source"],
        "category": ids["category"],
        "name": st.sampled_from(["examples", "unsorted", "doubts"]) | categories,
        "format": st.just("csv"),
        **dict.fromkeys(("time", "start", "end"), SIMPLE[Fraction]),
        **dict.fromkeys(("page", "parts", "labels", "points"), SIMPLE[int]),
    }

    def queries(path, parameters):
        required, optional = (
            {p["name"]: values.get(p["name"], times) for p in parameters if p["required"] is needed}
            for needed in (True, False)
        )
        return st.tuples(st.just(path[1:]), st.fixed_dictionaries(required, optional=optional))

    routes = application(session).openapi()["paths"]
    gets = {
        path: each["get"].get("parameters", []) for path, each in routes.items() if "get" in each
    }
    with httpx.Client(trust_env=False, timeout=PATIENCE_SECONDS) as client:

        @fuzzing
        @given(st.one_of([queries(*each) for each in gets.items()]))
        def ask(request):
            path, query = request
            encoded = urlencode(query, errors="surrogatepass")[:MOST_QUERY_BYTES]
            assert not client.get(f"{url}{path}?{encoded}").is_server_error

        ask()
