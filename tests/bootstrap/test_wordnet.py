"""What names mean."""

import pytest

from savl.bootstrap.noun_table import nouns
from savl.bootstrap.wordnet import definition, kinds_of, likely_meanings, meanings

AIRPLANE = "n02691156"
CATTLE = "n02402425"
COMPUTER_MOUSE = "n03793489"
DOG = "n02084071"
HOT_DOG = "n07697537"
PERSON = "n00007846"


@pytest.mark.parametrize(
    ("name", "synset"),
    [
        ("aeroplane", AIRPLANE),
        ("Air-Plane", AIRPLANE),
        ("planes", AIRPLANE),
        ("people", PERSON),
        (" DOGS ", DOG),
        ("Bird", "n01503061"),
        ("boat", "n02858304"),
        ("train", "n04468005"),
        ("cat", "n02121620"),
        ("cow", CATTLE),
        ("cows", CATTLE),
        ("motorbike", "n03790512"),
        ("racehorse", "n02382948"),
        ("buses", "n02924116"),
        ("geese", "n01855672"),
        ("puppies", "n01322604"),
        ("men", "n10287213"),
        ("women", "n10787470"),
        ("mice", "n02330245"),
        ("glasses", "n04272054"),
        ("shoes", "n04199027"),
        ("table", "n04379243"),
        ("traffic_lights", "n06874185"),
    ],
)
def test_the_first_meaning_is_the_one_that_would_be_filmed(name, synset):
    assert likely_meanings(name)[0] == synset


@pytest.mark.parametrize(("name", "rare"), [("mouse", COMPUTER_MOUSE), ("dog", "n07676602")])
def test_a_rare_sense_is_known_but_not_assumed(name, rare):
    assert rare in meanings(name)
    assert rare not in likely_meanings(name)


@pytest.mark.parametrize("name", ["Anna", "John", "Bob", "Robin", "good bite", "", "日本"])
def test_nothing_is_assumed_of_people_and_unknown_words(name):
    assert likely_meanings(name) == []


def test_a_given_name_in_lower_case_keeps_only_the_senses_that_it_heads():
    toilet, american_robin = "n04446276", "n01558993"
    assert toilet not in likely_meanings("john")
    assert american_robin in likely_meanings("robin")


def test_a_family_holds_hyponyms_and_instances():
    beagle, scuba_diver, einstein = "n02088364", "n10565667", "n10954498"
    assert {DOG, beagle} <= nouns().family(DOG)
    assert HOT_DOG not in nouns().family(DOG)
    assert {scuba_diver, einstein} <= nouns().family(PERSON)


def test_ancestors_are_reached_by_the_shortest_route():
    animal = "n00015388"
    assert nouns().ancestors(DOG)[animal] == 2


def test_a_synset_without_a_gloss_is_defined_by_its_parent():
    assert definition("n06874185") == "traffic light, traffic signal, stoplight: a kind of light"


def test_broad_names_have_everyday_kinds():
    assert {"man", "woman", "child"} <= set(kinds_of("person", 6))
    assert {"horse", "dog", "bird"} <= set(kinds_of("animals", 5))
    assert len(kinds_of("person", 5)) == 5


@pytest.mark.parametrize("name", ["beagle", "laptop", "Anna"])
def test_narrow_names_have_none(name):
    assert kinds_of(name, 5) == []
