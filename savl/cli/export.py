"""`savl export`"""

import gc
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from savl.cli import options
from savl.cli.filters import filtered
from savl.cli.terminal import counted, progress_bars, remark
from savl.errors import SavlError
from savl.export.formats import FORMATS, choose_format

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


@filtered
def export(
    project: options.Project = options.DEFAULT_PROJECT,
    format: Annotated[
        str | None,
        Option(metavar="F", help=f"{', '.join(FORMATS)}. By default the extension says, or csv."),
    ] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Standard output if left out. For several files, a folder or a .zip.",
        ),
    ] = None,
    **filters: Any,
) -> None:
    """Write the log for an editor, a spreadsheet or a player."""
    from savl.api import Logger
    from savl.export.saving import Export

    chosen = choose_format(format, output)
    if chosen.binary and not output and sys.stdout.isatty():
        raise SavlError(f"{chosen.name} is not text. Name a file, as in -o log{chosen.extension}.")
    # A long log is many objects that all live to the end: looking among them for garbage, as often
    # as is usual, takes a quarter of the time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    with progress_bars() as progress, Logger.existing(project, progress) as logger:
        log = logger.select(**filters)
        exported = Export.of(log, chosen)
        if output:
            exported.save(output, logger.logbook.project)
    if output:
        entries = sum(bool(entry.category) and entry.status != "gap" for entry in log)
        remark(f"Wrote {counted(entries, 'entry', 'entries')} to {output}.")
    else:
        sys.stdout.buffer.write(exported.only_file())
    remark(*log.warnings)
    if log.omitted:
        remark(f"Left out {counted(log.omitted, 'suggestion')}; --suggestions includes them.")
