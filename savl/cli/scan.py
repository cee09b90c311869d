"""`savl scan`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from savl.cli import options
from savl.cli.terminal import counted, progress_bars, remark


def scan(
    sources: Annotated[list[Path], Argument(metavar="SOURCE...", help="Video files.")],
    project: options.Project = options.DEFAULT_PROJECT,
    category: options.Categories = None,
    recogniser: options.Recogniser = None,
    stills: options.Stills = None,
    tags: Annotated[
        Path | None, Option(metavar="FILE", help="A CSV of times and categories to learn from.")
    ] = None,
    every: options.Every = None,
    tap_reach: options.TapReach = 3,
) -> None:
    """Log whole files without the console."""
    from savl.api import Logger, probe_all
    from savl.pipeline.tag_file import read_tags

    clips = probe_all(sources)
    rows = read_tags(tags, clips) if tags else []
    with (
        progress_bars() as progress,
        Logger(
            project,
            recogniser=recogniser,
            categories=category or (),
            stills=stills,
            every=every,
            tap_reach=tap_reach,
            progress=progress,
        ) as logger,
    ):
        report = logger.scan(*clips, tags=rows)
    if tags:
        remark(f"Learnt from {counted(report.new_tags, 'new tag')} in {tags}.")
    remark(
        *logger.warnings,
        f"Scanned {counted(len(clips), 'file')}: {counted(report.entries, 'entry', 'entries')} "
        f"and {counted(report.suggestions, 'suggestion')}.",
    )
