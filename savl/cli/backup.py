"""`savl backup`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from savl.cli import options
from savl.cli.terminal import progress_bars, remark


def backup(
    destination: Annotated[
        Path, Argument(metavar="FOLDER", help="A new folder, which becomes a project itself.")
    ],
    project: options.Project = options.DEFAULT_PROJECT,
    recordings: Annotated[
        bool, Option(help="Copy the recordings of live sources too. Other footage never is.")
    ] = True,
) -> None:
    """Copy a project safely, even while it is being logged."""
    from savl.api import Logger

    with progress_bars() as progress, Logger.existing(project, progress) as logger:
        logger.back_up(destination, recordings=recordings)
    remark(*logger.warnings)
    remark(f"{project} is backed up in {destination}, which -p opens like any project.")
