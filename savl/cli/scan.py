"""`savl scan`"""

import json
import signal
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Option

from savl.cli import numbers, options
from savl.cli.loading import loading
from savl.cli.terminal import counted, progress_bars, remark
from savl.errors import SavlError, legible


def scan(
    sources: options.Sources,
    project: options.AnyProject = options.DEFAULT_PROJECT,
    category: options.Categories = None,
    category_list: options.CategoryList = None,
    recogniser: options.Recogniser = None,
    stills: options.Stills = None,
    tags: Annotated[
        Path | None,
        Option(metavar="FILE", help="A list of tags, or a corrected export: CSV or .xlsx."),
    ] = None,
    partial: Annotated[
        bool, Option("--partial", help="The tags are only examples: learn nothing from silence.")
    ] = False,
    every: options.Every = None,
    quick: Annotated[
        bool,
        Option("--quick", help="Read key frames alone: a first pass that a later scan replaces."),
    ] = False,
    device: options.Device = options.DEFAULT_DEVICE,
    tap_reach: options.TapReach = options.DEFAULT_TAP_REACH,
    record: options.Record = True,
    sound: options.Sound = True,
    new_recording: options.NewRecording = False,
    json_lines: Annotated[
        bool, Option("--json-lines", help="Print live entries as they open and close.")
    ] = False,
    watch: Annotated[
        bool, Option("--watch", help="Log files as they arrive in the folders, until Ctrl-C.")
    ] = False,
    settle: Annotated[
        float,
        Option(
            metavar="SECONDS",
            parser=numbers.seconds,
            help="How long a watched file must have been unchanged.",
        ),
    ] = 10,
    scheduler: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="Read the files on a Dask cluster: tcp://host:8786."),
    ] = None,
) -> None:
    """Log footage or live sources without the console. A live source is logged until Ctrl-C."""
    with loading():
        from savl.api import Logger, tags_for
        from savl.export.bulletins import Bulletin
        from savl.pipeline.archive.arrivals import find_watched
        from savl.pipeline.archive.cluster import Cluster
        from savl.pipeline.archive.finding import find, footage_among
        from savl.pipeline.archive.intake import checked
        from savl.pipeline.sheets.corrected_log import Corrections
        from savl.pipeline.teaching.status import Activity

    def announce(bulletin: Bulletin) -> None:
        if json_lines:
            print(json.dumps(bulletin.columns()), flush=True)

    if not settle >= 1:
        raise SavlError(f"--settle must be at least 1 second, not {settle:g}.")
    found = find_watched(sources) if watch else checked(find(sources, remark))
    footage = footage_among(found)
    live = len(footage) < len(found)
    if live or watch:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.default_int_handler)
    rows = tags_for(project, tags, footage, remark) if tags else []
    with (
        nullcontext() if scheduler is None else Cluster(scheduler) as cluster,
        progress_bars() as progress,
        Logger(
            project,
            recogniser=recogniser,
            categories=category or (),
            category_list=category_list,
            stills=stills,
            every=every,
            quick=quick,
            device=device,
            tap_reach=tap_reach,
            record=record,
            sound=sound and record,  # With no console, nobody is listening.
            progress=progress,
        ) as logger,
    ):
        if live or watch:
            remark(f"{'Watching for files' if watch else 'Logging live'}. Ctrl-C stops.")
        report = logger.scan(
            *(sources if watch else found),
            tags=rows,
            partial=partial,
            on_news=announce,
            on_problem=remark,
            watch=watch,
            on_logged=lambda clip: remark(legible(f"Logged {clip.path}.")),
            settle=settle,
            scheduler=cluster,
            resume=not new_recording,
        )
        statuses = [] if report.entries or report.suggestions else logger.categories()
    if {each.activity for each in statuses if not each.category.manual} == {Activity.WAITING}:
        remark("No category can be recognised yet. Teach them in `savl log`, or give --tags.")
    if isinstance(rows, Corrections) and any(row.imported for row in rows.rows):
        remark(f"Imported {counted(report.new_tags, 'new row')} from {tags}.")
    elif isinstance(rows, Corrections):
        remark(f"Made {counted(report.new_tags, 'new correction')} from {tags}.")
    elif tags:
        remark(f"Learnt from {counted(report.new_tags, 'new tag')} in {tags}.")
    kind = "source" if live else "file"
    skipped = f", {report.skipped:,} of them before" if report.skipped and found[1:] else ""
    remark(
        *logger.warnings,
        f"Scanned {counted(report.sources, kind)}{skipped}: "
        f"{counted(report.entries, 'entry', 'entries')} "
        f"and {counted(report.suggestions, 'suggestion')}.",
    )
    if report.failures:
        raise SavlError(f"{counted(len(report.failures), kind)} could not be read, as said above.")
