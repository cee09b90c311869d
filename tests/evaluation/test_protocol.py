import json

import pytest
from typer.testing import CliRunner

from savl.cli.main import app
from savl.errors import SavlError
from savl.media.pictures import read_picture, to_jpeg
from tests.pipeline.programmes import view, write_stills

HEADER = "path,split,group,categories\n"


@pytest.fixture
def folder(tmp_path):
    """Twelve frames to train on and six to test, a third of them showing no category."""
    rows = []
    for number, subject in enumerate(["cat", "dog", "field"] * 6):
        (tmp_path / f"{number}.jpg").write_bytes(to_jpeg(view(subject, 100 + number)))
        split = "train" if number < 12 else "test"
        rows.append(f"{number}.jpg,{split},{number},{'' if subject == 'field' else subject}\n")
    (tmp_path / "labels.csv").write_text(HEADER + "".join(rows))
    (tmp_path / "quick.toml").write_text(
        "[features]\nlongest_side = 160\ncolour_weight = 2\n[bank.warp]\nrank = 20"
    )
    return tmp_path


def evaluate(folder, *options, recogniser="quick.toml"):
    arguments = "eval", folder, "--recogniser", folder / recogniser, *options
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_json_has_null_where_a_method_has_no_model(folder):
    report = json.loads(evaluate(folder, "--json"))

    assert report["tags"] == [0, 10]
    assert report["map"] == {m: [None, 100] for m in ("savl", "no-warp", "a-svm", "video-only")}
    assert report["ap"]["savl"] == {"cat": [None, 100], "dog": [None, 100]}


def test_stills_give_a_model_before_any_tag_to_all_but_video_only(folder):
    stills = write_stills(folder / "stills", {"cat": "cat", "dog": "dog", "field": "field"})

    curves = json.loads(evaluate(folder, "--json", "--stills", stills))["map"]

    assert curves.pop("video-only") == [None, 100]
    assert list(curves.values()) == [[100, 100]] * 3


def test_names_give_a_model_before_any_tag(folder, tiny_preset):
    curves = json.loads(evaluate(folder, "--json", recogniser=tiny_preset))["map"]

    assert curves["savl"] == curves["no-warp"]
    assert [method for method, curve in curves.items() if None in curve] == ["video-only"]


def test_the_test_rows_are_never_taught(folder):
    labels = folder / "labels.csv"
    train, first, rest = labels.read_text().partition("test")
    labels.write_text(train + first + rest.replace("cat", "bird").replace("dog", "cat"))

    precisions = json.loads(evaluate(folder, "--json"))["ap"]["savl"]

    assert precisions["bird"][1] == pytest.approx(100 / 3, abs=0.01)
    assert precisions["cat"][1] < 50


def test_text_and_plot(folder):
    lines = evaluate(folder, "--plot", folder / "curves.png").splitlines()

    assert lines[0] == f"Mean average precision (%) of quick.toml on {folder.name}"
    assert [line.split() for line in lines[1:3]] == [["tags", "0", "10"], ["savl", "-", "100.0"]]
    assert read_picture(folder / "curves.png").std() > 0


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("0.jpg,validation,0,cat", "line 2: The split must be train or test"),
        ("0.jpg,train,0,cat", "no test row with a category"),
        ("lost.jpg,test,0,cat", "lost.jpg cannot be read"),
        ("0.jpg,test,0,cat\x1b", "line 2: .* not text"),
        (",test,0,cat", "line 2: A row needs a path"),
    ],
)
def test_a_bad_set_is_refused(folder, rows, cause):
    (folder / "labels.csv").write_text(HEADER + rows)

    with pytest.raises(SavlError, match=cause):
        evaluate(folder)
