"""`savl export`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from savl.cli import options
from savl.cli.terminal import counted, progress_bars, remark


def export(
    project: options.Project = options.DEFAULT_PROJECT,
    format: Annotated[
        str | None, Option(metavar="F", help="csv or json, if the file's extension does not say.")
    ] = None,
    source: Annotated[
        str | None, Option("--source", metavar="SOURCE", help="Only this source's entries.")
    ] = None,
    suggestions: Annotated[bool, Option("--suggestions", help="Include suggestions.")] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Standard output if left out.")
    ] = None,
) -> None:
    """Write the log."""
    from savl.api import Logger
    from savl.export.formats import choose_format
    from savl.export.log import without_suggestions

    render = choose_format(format, output).render
    with progress_bars() as progress, Logger.existing(project, progress) as logger:
        everything = logger.entries(source, suggestions=True)
        entries = everything if suggestions else without_suggestions(everything)
        if output:
            logger.write(output, render(entries))
    if not output:
        sys.stdout.buffer.write(render(entries))
    remark(*logger.warnings)
    if left_out := len(everything) - len(entries):
        remark(f"Left out {counted(left_out, 'suggestion')}; --suggestions includes them.")
