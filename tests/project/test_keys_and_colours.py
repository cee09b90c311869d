"""A category keeps its keystrokes and its colour, whatever becomes of the others."""

from savl.api import Logger
from savl.project.categories import MAX_CATEGORIES, SHORTCUT_KEYS


def looks(logger: Logger) -> dict[str, tuple[str, int]]:
    tree = logger.logbook.history().tree
    return {c.name: (tree.keystrokes(i), tree.colours[i]) for i, c in tree.categories.items()}


def test_every_category_has_keystrokes_of_its_own_and_none_is_a_shortcut(tmp_path) -> None:
    names = [f"kind {number}" for number in range(MAX_CATEGORIES)]
    with Logger(tmp_path, recogniser="sift", categories=names) as logger:
        keystrokes = {keys for keys, _ in looks(logger).values()}
    assert len(keystrokes) == MAX_CATEGORIES
    assert keystrokes.isdisjoint(SHORTCUT_KEYS)


def test_they_outlast_edits_of_other_categories_and_reopening(tmp_path) -> None:
    names = ["chosen=e", *(f"kind {number}" for number in range(30))]
    with Logger(tmp_path, recogniser="sift", categories=names) as logger:
        before = looks(logger)
        logger.edit.remove_category("kind 23")
        logger.edit.merge(["kind 24", "kind 25"], "kind 24")
        logger.edit.move_category("kind 29", "kind 0")
        logger.edit.add_category("new")
    with Logger(tmp_path) as logger:
        after = looks(logger)

    assert before["chosen"] == ("e", 0)
    assert after.pop("new") == before.pop("kind 23")
    del before["kind 25"]
    assert after == before
