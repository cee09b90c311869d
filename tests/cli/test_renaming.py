import json

from tests.pipeline.programmes import write_stills


def test_a_rename_keeps_the_stills_unless_it_is_afresh(savl, studio):
    def stills():
        return [each["stills"] for each in json.loads(savl("category", "list", "--json").out)]

    write_stills(studio / "stills", {"cat": "cat", "dog": "dog"})
    savl("scan", "second.mov", "--recogniser", "sift", "--stills", "stills", "-c", "cat")

    savl("category", "rename", "cat", "kitten")
    assert stills() == ['the folder "cat"']
    savl("category", "rename", "kitten", "dog", "--afresh")
    assert stills() == ['the folder "dog"']
