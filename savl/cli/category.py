"""`savl category`: the commands that change the tree. Those about pictures are in `examples`."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from savl.cli import examples, options
from savl.cli.terminal import counted, opened, progress_bars, remark

if TYPE_CHECKING:
    from savl.pipeline.teaching.status import CategoryStatus
    from savl.project.history import History

app = Typer(help="List and change a project's categories.", no_args_is_help=True)

Under = Annotated[str | None, Option(metavar="PARENT", help="Without it, at the top level.")]


@app.command("list")
def list_(
    as_json: options.Json = False, project: options.Project = options.DEFAULT_PROJECT
) -> None:
    """Show the tree, and how far each category has come."""
    with opened(project) as logger:
        statuses = logger.categories()
    if as_json:
        names = {status.id: status.category.name for status in statuses}
        print(json.dumps([_as_object(status, names) for status in statuses], indent=2))
        return
    indents: dict[str | None, str] = {}
    for status in statuses:
        indent = indents.get(status.parent, "")
        indents[status.id] = f"{indent}   "
        facts = [status.phase, counted(status.tags, "tag")]
        facts += [] if status.category.manual else [status.activity]
        facts += [f"needs {status.needs}"] if status.needs else []
        print(f"{indent}{status.keystrokes:2} {status.category.name}: {', '.join(facts)}")
        if not status.category.manual:
            precision, recall = _percent(status.precision), _percent(status.recall)
            print(f"{indent}   precision {precision}, recall {recall}")
        if status.sense:
            print(f"{indent}   stills: {status.sense}")


@app.command()
def add(
    name: Annotated[str, Argument(metavar="NAME[=KEY]", help="As `savl log -c` takes it.")],
    under: Under = None,
    manual: Annotated[
        bool, Option("--manual", help="Log it by hand only; never learn it.")
    ] = False,
    recogniser: options.Recogniser = None,
    project: options.AnyProject = options.DEFAULT_PROJECT,
) -> None:
    """Add a category."""
    from savl.api import Logger
    from savl.project.categories import SHORTCUT_KEYS, Category

    category = replace(Category.parse(name), manual=manual).checked()
    if under is not None:
        Logger.existing(project).close()  # A new project would have no such parent.
    with (
        progress_bars() as progress,
        Logger(project, recogniser=recogniser, progress=progress) as logger,
    ):
        logger.edit.add_category(category, under)
    if category.key in SHORTCUT_KEYS:
        remark(
            f"The key {category.key!r} now tags {category.name!r}, and is no longer a shortcut. "
            "F1 in the console shows the shortcut's other keys."
        )


@app.command()
def rename(
    old: Annotated[str, Argument(metavar="OLD", help="Its present name.")],
    new: Annotated[str, Argument(metavar="NEW", help="Taken whole, even with = or : in it.")],
    afresh: Annotated[
        bool,
        Option("--afresh", help="Go by the new name, without its description or pinned sense."),
    ] = False,
    project: options.Project = options.DEFAULT_PROJECT,
) -> None:
    """Rename a category. Its tags, stills and automatic entries stay."""
    cleared = {"description": "", "synset": None} if afresh else {}
    with opened(project) as logger:
        logger.edit.change_category(old, name=new, **cleared)


@app.command()
def move(
    name: options.Name, under: Under = None, project: options.Project = options.DEFAULT_PROJECT
) -> None:
    """Put a category under another. Its entries then count for both."""
    with opened(project) as logger:
        logger.edit.move_category(name, under)


@app.command()
def remove(name: options.Name, project: options.Project = options.DEFAULT_PROJECT) -> None:
    """Remove a category and its own entries. Its parts keep theirs, and take its place."""
    with opened(project) as logger:
        logger.edit.remove_category(name)


@app.command()
def merge(
    names: Annotated[list[str], Argument(metavar="NAME", help="The categories to merge.")],
    into: Annotated[
        str, Option(metavar="NAME[=KEY]", help="A new name, one of theirs, or their parent's.")
    ],
    project: options.Project = options.DEFAULT_PROJECT,
) -> None:
    """Make several categories one. It has all their entries and examples."""
    with opened(project) as logger:
        logger.edit.merge(names, into)


@app.command()
def split(
    name: options.Name,
    into: Annotated[list[str], Option(metavar="A B...", help="The parts, each as NAME[=KEY].")],
    # An option takes one value, so the parts after the first arrive as arguments.
    others: Annotated[list[str] | None, Argument(hidden=True, metavar="PART")] = None,
    project: options.Project = options.DEFAULT_PROJECT,
) -> None:
    """Give a category parts. The operator's entries keep its name until they are sorted."""
    with opened(project) as logger:
        logger.edit.split(name, [*into, *(others or ())])
        if logger.logbook.project.recogniser.reads_text:
            remark("Automatic entries are sorted by the parts' names.")
        else:
            remark("Automatic entries are sorted once the parts have examples or stills.")
        examples.remark_on_unsorted(logger, name)


@app.command("import")
def import_(
    other: Annotated[Path, Argument(metavar="DIR", help="Another project's folder.")],
    recogniser: options.Recogniser = None,
    project: options.AnyProject = options.DEFAULT_PROJECT,
) -> None:
    """Take another project's categories and examples. Its log stays behind."""
    from savl.api import Logger
    from savl.presets import shipped_presets
    from savl.project.project import is_project

    with opened(other) as earlier:
        theirs = earlier.logbook.project.recogniser.name
    if not (recogniser or is_project(project)) and theirs in shipped_presets():
        recogniser = theirs
    with (
        progress_bars() as progress,
        Logger(project, recogniser=recogniser, progress=progress) as logger,
    ):
        taken = logger.start_from(other)
    categories = counted(taken.categories, "category", "categories")
    remark(*taken.problems, f"Imported {categories} and {counted(taken.examples, 'example')}.")


@app.command()
def undo(project: options.Project = options.DEFAULT_PROJECT) -> None:
    """Take back the latest edit or tag. Those made under an operator's name are left alone."""
    with opened(project) as logger:
        history = logger.logbook.history()
        logger.edit.undo()
        remark(f"Undid {_step(history, history.to_undo('')[-1])}.")


@app.command()
def redo(project: options.Project = options.DEFAULT_PROJECT) -> None:
    """Restore what was last undone."""
    with opened(project) as logger:
        history = logger.logbook.history()
        logger.edit.redo()
        remark(f"Redid {_step(history, list(history.to_redo(''))[-1])}.")


@app.command()
def pin(
    name: options.Name,
    synset: Annotated[
        str | None, Argument(metavar="SYNSET", help="Leave it out to list the choices.")
    ] = None,
    project: options.Project = options.DEFAULT_PROJECT,
) -> None:
    """Choose the WordNet sense that a category's stills show."""
    with opened(project) as logger:
        if synset:
            logger.edit.change_category(name, synset=synset)
        elif senses := logger.logbook.senses(name):
            print("\n".join(f"{sense.synset or '':10} {sense.description}" for sense in senses))
        else:
            remark(f"The project has no stills for any sense of {name!r}.")


for command in examples.COMMANDS:
    app.command()(command)


def _step(history: History, step: str) -> str:
    """The latest step may be one that was forgotten about, so it is named by its first event."""
    first = history.journal[history.positions[step]]
    kind = "category-split" if getattr(first, "split_from", None) else first.kind
    return f"the step “{kind.replace('-', ' ')}”"


def _as_object(status: CategoryStatus, names: dict[str, str]) -> dict[str, object]:
    return {
        **asdict(status.category),
        "parent": status.parent and names[status.parent],
        "phase": status.phase,
        "activity": status.activity,
        "tags": status.tags,
        "needs": status.needs,
        "stills": status.sense,
        "precision": status.precision and status.precision._asdict(),
        "recall": status.recall and status.recall._asdict(),
    }


def _percent(estimate: tuple[float, float, float] | None) -> str:
    return "{:.0%} ({:.0%} to {:.0%})".format(*estimate) if estimate else "unknown"
