"""A mistake gets one message that names its cause, and harms nothing."""

import shlex
from pathlib import Path

import pytest

FILES = {
    "empty.mp4": "",
    "notes.txt": "Not a video.\n" * 50,
    "broken.toml": "every =",
    "misspelt.toml": "[bank.warp]\nrnak = 3",
    "lost.toml": '[features]\nkind = "siglip"\nmodel = "/no/such/model"',
    "late.csv": "time,category\n1,cat\n99,cat",
    "crowd.csv": "time,category\n" + "".join(f"1,extra {n}\n" for n in range(201)),
}
SIFT = "--recogniser sift"
ON_ANY_PROJECT = {
    f"scan first.mp4 missing.mp4 {SIFT}": "missing.mp4 does not exist",
    f"scan empty.mp4 {SIFT}": "empty.mp4 is empty",
    f"scan notes.txt {SIFT}": "notes.txt is not a video",
    f"log notes.txt {SIFT} --no-browser": "notes.txt is not a video",
    "probe .": "is a folder",
    "scan first.mp4 --recogniser surf": "no recogniser 'surf'",
    "scan first.mp4 --recogniser broken.toml": "not valid TOML",
    "scan first.mp4 --recogniser misspelt.toml": "bank.warp.rnak: there is no such setting",
    f"scan first.mp4 {SIFT} -c car=x -c bus=X": "'x' is given to both 'car' and 'bus'",
    f"scan first.mp4 {SIFT} -c car=0": "nothing here",
    f"scan first.mp4 {SIFT} -c car=xy": "one letter or digit",
    f"scan first.mp4 {SIFT} -c E=mc2": "add a key after it, as in 'E=mc2=k'",
    f"scan first.mp4 {SIFT} --stills missing": "Cannot read the stills folder missing",
    f"scan first.mp4 {SIFT} --stills .": "no folders of pictures",
    f"scan first.mp4 {SIFT} --every 0": "Frames between samples",
    f"scan first.mp4 {SIFT} --device cuda": "sift has no neural model",
    "log --device tpu --no-browser": "no device 'tpu'",
    f"eval . {SIFT} --device mps": "sift has no neural model",
    f"scan first.mp4 {SIFT} --tap-reach nan": "not a number of seconds",
    f"scan first.mp4 {SIFT} --tags missing.csv": "missing.csv cannot be read",
    f"scan first.mp4 {SIFT} --tags first.mp4": "not UTF-8 text",
    f"scan first.mp4 {SIFT} --tags late.csv -c car": "late.csv, line 3",
    f"scan first.mp4 {SIFT} --tags crowd.csv": "at most 200 categories",
    f"scan first.mp4 {SIFT} -p notes.txt": "notes.txt cannot be used",
    "export --format doc": "no format 'doc'",
    "export -o log": "which format",
    f"eval . {SIFT}": "labels.csv cannot be read",
    f"eval . {SIFT} --stills missing": "stills folder missing",
    f"eval . {SIFT} --plot curves.doc": "use .png",
}
ON_NO_PROJECT = {
    "scan first.mp4 --recogniser lost.toml": "--recogniser sift",
    "export --format csv": "no project",
    "category list": "no project",
    "category add kitten --under cat": "no project",
    "category import last-week": "no project in last-week",
    "search cat": "no project",
    f"convert {SIFT}": "no project",
}
ON_A_PROJECT = {
    "scan first.mp4 --recogniser paper": "savl convert --recogniser paper",
    "scan first.mp4 -c car -c bus=1": "'1' is given to both 'cat' and 'bus'",
    "export --format csv --source third.mp4": "no source 'third.mp4'",
    "export --format csv -o missing/log.csv": "cannot be written",
    "export --format csv -o .": "cannot be written",
    "category add Cat": "already a category",
    "category rename cat dog": "already a category",
    "category remove car": "no category 'car'",
    "category add kitten --under car": "no category 'car'",
    "category move cat --under cat": "cycle",
    "category merge cat car --into pet": "no category 'car'",
    "category merge cat cat --into pet": "two different categories",
    "category split cat --into tabby dog": "already a category called 'dog'",
    "category split cat --into tabby": "at least two",
    "category split car --into bus van": "no category 'car'",
    "category redo": "nothing to redo",
    "category candidates car": "no category 'car'",
    "category relabel cat 1 --to dog": "--source",
    "category pin cat n0": "n0",
    "convert --recogniser lost.toml": "no model folder",
}


@pytest.fixture
def refuse(savl):
    for name, text in FILES.items():
        Path(name).write_text(text)

    def run(command, cause):
        status, out, err = savl(*shlex.split(command))
        [message] = err.splitlines()
        assert (status, out) == (1, "")
        assert cause in message

    return run


@pytest.mark.parametrize(("command", "cause"), (ON_ANY_PROJECT | ON_NO_PROJECT).items())
def test_a_mistake_makes_no_project(refuse, command, cause):
    refuse(command, cause)

    assert not Path("savl-project").exists()


@pytest.mark.parametrize(("command", "cause"), (ON_ANY_PROJECT | ON_A_PROJECT).items())
def test_a_mistake_leaves_a_project_as_it_was(refuse, logger, command, cause):
    logger.edit.add_category("cat")
    logger.edit.add_category("dog")
    journal = logger.logbook.history().journal

    refuse(command, cause)

    assert logger.logbook.history().journal == journal
    assert logger.logbook.project.sources.all() == []
