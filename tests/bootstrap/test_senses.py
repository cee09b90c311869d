"""Which folders a name finds, in each layout."""

import pytest

from savl.errors import SavlError

BEAGLE, POODLE, DOG = "n02088364", "n02113335", "n02084071"
CAR, FRANKFURTER, COMPUTER_MOUSE = "n02958343", "n07676602", "n03793489"


def fill(shelf, *folders):
    for folder in folders:
        shelf.add(folder)
    return shelf.open()


def test_a_name_finds_its_hyponyms_without_describing_anything(shelf):
    sense = fill(shelf, BEAGLE, POODLE, FRANKFURTER, CAR).sense("Dogs")
    assert (sense.synset, sense.folders) == (DOG, {BEAGLE, POODLE})
    assert sense.description.startswith("dog, domestic dog")
    assert shelf.described == []


def test_every_sense_with_stills_is_offered_best_first(shelf):
    library = fill(shelf, FRANKFURTER, BEAGLE, "dogs")
    assert [sense.synset for sense in library.senses("dog")] == [None, DOG, FRANKFURTER]
    assert library.sense("dog").description == 'the folder "dogs"'


def test_a_rare_sense_must_be_pinned(shelf):
    library = fill(shelf, COMPUTER_MOUSE)
    assert library.sense("mouse") is None
    assert library.senses("mouse") == [library.sense("mouse", COMPUTER_MOUSE)]
    assert library.sense("mouse", DOG) is None


@pytest.mark.parametrize("synset", ["dog", "", "n2084071", "n02084072", "n99999999", "v02084071"])
def test_a_pin_must_be_a_noun(shelf, synset):
    with pytest.raises(SavlError, match=r"not the id of a WordNet 3\.0 noun"):
        fill(shelf, BEAGLE).sense("dog", synset)


@pytest.mark.parametrize(
    ("name", "folder"),
    [
        ("back pack", "Back_Packs"),
        ("mice", "mouse"),
        ("person", "people"),
        ("Anna", "anna"),
        ("glass", "glass"),
        ("glasses", "glasses"),
    ],
)
def test_folders_match_whatever_the_case_spacing_and_number(shelf, name, folder):
    library = fill(shelf, "Back_Packs", "mouse", "people", "anna", "glass", "glasses")
    assert library.sense(name).folders == {folder}


def test_an_empty_folder_is_no_sense(shelf):
    shelf.add("dog", [])
    shelf.add(BEAGLE, [])
    assert fill(shelf, CAR).senses("dog") == []


@pytest.mark.parametrize(("inside", "beside"), [(BEAGLE, "val"), ("dog", "val/dog")])
def test_the_parent_of_a_training_split_means_the_split(shelf, inside, beside):
    library = fill(shelf, f"train/{inside}", beside)
    [still] = library.typical(library.sense("dog"), 5)
    assert (still.key, still.folder) == (f"train/{inside}/0.JPEG", inside)


def test_train_can_also_be_a_category(shelf):
    assert fill(shelf, "train", "train/rejects").sense("trains").folders == {"train"}


@pytest.mark.parametrize(("name", "synset"), [("dog", None), ("beagle", BEAGLE), ("dog", DOG)])
def test_background_avoids_every_folder_that_may_show_the_sense(shelf, name, synset):
    library = fill(shelf, BEAGLE, DOG, "dogs", CAR, "boat")
    stills = library.background([library.sense(name, synset)], 10)
    assert {still.folder for still in stills} == {CAR, "boat"}


def test_the_only_category_has_no_background(shelf):
    library = fill(shelf, "dog")
    assert library.background([library.sense("dog")], 10) == []


def test_a_missing_root_is_refused(shelf):
    shelf.root.rmdir()
    with pytest.raises(SavlError, match="Cannot read the stills folder"):
        shelf.open()


def test_a_root_with_only_clutter_is_refused(shelf):
    shelf.add(".thumbnails")
    shelf.add("dog", [])
    for name in ["loose.jpg", "dog/._0.JPEG", "dog/Thumbs.db", "dog/notes.txt"]:
        (shelf.root / name).write_text("1 0")
    with pytest.raises(SavlError, match="no folders of pictures"):
        shelf.open()
