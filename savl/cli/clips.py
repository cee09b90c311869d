"""`savl clips`"""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from savl.cli import numbers, options
from savl.cli.filters import filtered
from savl.cli.terminal import counted, progress_bars, remark


@filtered
def clips(
    output: Annotated[
        Path,
        Option("--output", "-o", metavar="PATH", help="A folder, or for one reel a .mp4 or .mov."),
    ],
    project: options.Project = options.DEFAULT_PROJECT,
    handles: Annotated[
        float,
        Option(
            metavar="SECONDS",
            parser=numbers.seconds,
            help="Extra footage before and after each entry.",
        ),
    ] = 1,
    codec: Annotated[str, Option(metavar="C", help="h264 or prores.")] = "h264",
    channel: Annotated[
        list[int] | None,
        Option(metavar="N", help="Only this sound channel, counted from 1. Repeat it for more."),
    ] = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace earlier clips of the same names.")
    ] = False,
    **filters: Any,
) -> None:
    """Cut the entries' footage into files, or into one reel."""
    from savl.api import Logger

    with progress_bars() as progress, Logger.existing(project, progress) as logger:
        files = logger.clips(
            output, handles=handles, codec=codec, channels=channel, overwrite=overwrite, **filters
        )
    print(*files, sep="\n")
    remark(*logger.warnings, f"Wrote {counted(len(files), 'file')}.")
