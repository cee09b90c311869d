"""The script that makes the noun table, run on a four-synset WordNet."""

import pytest

from savl.bootstrap.noun_table import NounTable, Usage
from scripts.make_noun_table import LICENCE_NAME, write_table

DATABASE = {
    "data.noun": """\
  1 Free to use.
00001930 03 n 01 thing 0 000 | anything solid
00002000 05 n 02 goose 0 Grey_Lag 1 001 @ 00001930 n 0000 | a large bird; "the goose hissed"
00002100 18 n 02 fool 0 goose a 001 @ 00001930 n 0000 | someone silly
00002200 18 n 01 Simon_Simple 0 001 @i 00002100 n 0000 | a fool in a rhyme
""",
    "index.noun": """\
  1 Free to use.
fool n 1 1 @ 1 0 00002100
goose n 2 1 @ 2 2 00002000 00002100
grey_lag n 1 1 @ 1 0 00002000
simon_simple n 1 1 @ 1 0 00002200
thing n 1 0 1 0 00001930
""",
    "cntlist.rev": "goose%1:05:00:: 1 7\ngoose%1:18:10:: 2 2\n",
    "noun.exc": "geese goose\n",
}


@pytest.fixture
def wordnet(tmp_path):
    for name, text in DATABASE.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def test_the_table_reads_back(wordnet):
    write_table(wordnet, wordnet / "nouns.npz")
    table = NounTable(wordnet / "nouns.npz")
    assert table.usages("goose") == [
        Usage("goose", "n00002000", 7, is_headword=True, is_physical=True, is_individual=False),
        Usage("goose", "n00002100", 2, is_headword=False, is_physical=True, is_individual=False),
    ]
    assert table.words("n00002000") == ["goose", "Grey Lag"]
    assert table.gloss("n00002000") == "a large bird"
    assert table.family("n00002100") == {"n00002100", "n00002200"}
    assert table.irregular_plurals == {"geese": ["goose"]}
    assert table.given_names == {"simon"}
    assert (wordnet / LICENCE_NAME).read_text() == "Free to use.\n"


def test_the_same_files_give_the_same_bytes(wordnet):
    for name in ["first.npz", "second.npz"]:
        write_table(wordnet, wordnet / name)
    assert (wordnet / "first.npz").read_bytes() == (wordnet / "second.npz").read_bytes()
