"""`savl category`"""

from dataclasses import replace
from typing import Annotated

from typer import Argument, Option, Typer

from savl.cli import options
from savl.cli.terminal import counted, progress_bars, remark

app = Typer(help="List and change a project's categories.", no_args_is_help=True)


@app.command("list")
def list_(project: options.Project = options.DEFAULT_PROJECT) -> None:
    """Show each category's key, how far it has come and what it still needs."""
    from savl.api import Logger

    with progress_bars() as progress, Logger.existing(project, progress) as logger:
        statuses = logger.categories()
    for status in statuses:
        facts = [status.phase, counted(status.tags, "tag")]
        facts += [] if status.category.manual else [status.activity]
        facts += [f"needs {status.needs}"] if status.needs else []
        print(f"{status.category.key or ' '}  {status.category.name}: {', '.join(facts)}")
        if not status.category.manual:
            print(f"   precision {_percent(status.precision)}, recall {_percent(status.recall)}")
        if status.sense:
            print(f"   stills: {status.sense}")


@app.command()
def add(
    name: Annotated[str, Argument(metavar="NAME[=KEY]")],
    manual: Annotated[
        bool, Option("--manual", help="Log it by hand only; never learn it.")
    ] = False,
    project: options.Project = options.DEFAULT_PROJECT,
) -> None:
    """Add a category."""
    from savl.api import Logger
    from savl.project.categories import Category

    category = replace(Category.parse(name), manual=manual).checked()
    with Logger(project) as logger:
        logger.add_category(category)


@app.command()
def rename(old: str, new: str, project: options.Project = options.DEFAULT_PROJECT) -> None:
    """Rename a category, keeping its tags."""
    from savl.api import Logger

    with Logger.existing(project) as logger:
        logger.change_category(old, name=new)


@app.command()
def remove(name: str, project: options.Project = options.DEFAULT_PROJECT) -> None:
    """Remove a category and its entries from the log."""
    from savl.api import Logger

    with Logger.existing(project) as logger:
        logger.remove_category(name)


@app.command()
def pin(
    name: str,
    synset: Annotated[str | None, Argument(help="Leave it out to list the choices.")] = None,
    project: options.Project = options.DEFAULT_PROJECT,
) -> None:
    """Choose which WordNet sense of its name a category takes its stills from."""
    from savl.api import Logger

    with Logger.existing(project) as logger:
        if synset:
            logger.change_category(name, synset=synset)
        elif senses := logger.logbook.senses(name):
            print("\n".join(f"{sense.synset or '':10} {sense.description}" for sense in senses))
        else:
            remark(f"The project has no stills for any sense of {name!r}.")


def _percent(estimate: tuple[float, float, float] | None) -> str:
    return "{:.0%} ({:.0%} to {:.0%})".format(*estimate) if estimate else "unknown"
