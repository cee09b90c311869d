"""`savl shift`"""

from typing import Annotated

from typer import Argument, Option

from savl.cli import options
from savl.cli.terminal import remark


def shift(
    source: Annotated[str, Argument(metavar="SOURCE", help="A source in the project.")],
    by: Annotated[
        str,
        Option(metavar="OFFSET", help="Seconds or hh:mm:ss:ff, with a sign. 0 takes it back."),
    ],
    project: options.Project = options.DEFAULT_PROJECT,
) -> None:
    """Move a source's exported timecodes to match a camera's clock. It replaces any last shift."""
    from savl.api import Logger
    from savl.media.live.address import without_secrets

    with Logger.existing(project) as logger:
        offset = logger.shift(source, by)
    name = without_secrets(source)
    remark(f"The timecodes of {name} are exported {float(offset):+g} s from its own.")
