import sys
from typing import NamedTuple

import pytest

from savl.cli.main import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def savl(studio, capfd, monkeypatch):
    """Run a command in the studio. An exception that would be a traceback fails the test."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["savl", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Outcome(stopped.value.code, *capfd.readouterr())

    return run
