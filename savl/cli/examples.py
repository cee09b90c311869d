"""The commands of `savl category` that list and move a category's pictures."""

import json
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from savl.cli import options
from savl.cli.terminal import command, counted, opened, remark
from savl.errors import SavlError

if TYPE_CHECKING:
    from savl.api import Logger
    from savl.pipeline.organiser.exhibits import Exhibit

_TIME_HELP = "A timecode, seconds, or a photograph's file name."
Times = Annotated[list[str], Argument(metavar="TIME", help=_TIME_HELP)]
Source = Annotated[
    str | None, Option("--source", metavar="SOURCE", help="Needed if the project has several.")
]


def examples(
    name: options.Name,
    as_json: options.Json = False,
    project: options.Project = options.DEFAULT_PROJECT,
) -> None:
    """List the frames that a category learns from, the latest first."""
    with opened(project) as logger:
        _show(logger, logger.shelves.examples(name), as_json)


def candidates(
    name: options.Name,
    limit: Annotated[int, Option(min=1, metavar="N", help="How many to list.")] = 12,
    as_json: options.Json = False,
    project: options.Project = options.DEFAULT_PROJECT,
) -> None:
    """List the untagged shots that a category is likeliest to be in."""
    with opened(project) as logger:
        _show(logger, logger.shelves.candidates(name, limit), as_json)


def doubts(
    name: options.Name,
    as_json: options.Json = False,
    project: options.Project = options.DEFAULT_PROJECT,
) -> None:
    """List examples that look mislabelled. Each comes with the likelier category."""
    with opened(project) as logger:
        _show(logger, logger.shelves.doubts(name), as_json)


def unsorted(
    name: options.Name,
    accept: Annotated[bool, Option("--accept", help="Sort each as it is suggested.")] = False,
    as_json: options.Json = False,
    project: options.Project = options.DEFAULT_PROJECT,
) -> None:
    """List the operator's entries that a split left to sort. Each may have a suggested part."""
    with opened(project) as logger:
        waiting, _ = logger.shelves.unsorted(name)
        if accept:
            waiting = [each for each in waiting if each.suggestion]
            logger.edit.file(waiting)
        _show(logger, waiting, as_json)
        if accept:
            remark_on_unsorted(logger, name)


def relabel(
    name: options.Name,
    times: Times,
    to: Annotated[str, Option(metavar="OTHER", help="The category that they belong to.")],
    source: Source = None,
    project: options.Project = options.DEFAULT_PROJECT,
) -> None:
    """Give some of the operator's entries to another category. Their examples go too."""
    with opened(project) as logger:
        moments = _moments(logger, source, times)
        logger.edit.file([logger.shelves.entry_at(name, *each) for each in moments], to)


def forget(
    name: options.Name,
    times: Times,
    source: Source = None,
    project: options.Project = options.DEFAULT_PROJECT,
) -> None:
    """Stop learning from some examples. The log stays as it is."""
    with opened(project) as logger:
        moments = _moments(logger, source, times)
        logger.edit.forget([logger.shelves.example_at(name, *each) for each in moments])


def weigh(
    name: options.Name,
    time: Annotated[str, Argument(metavar="TIME", help=_TIME_HELP)],
    shape: Annotated[
        float | None,
        Option(metavar="W", help="From 0 to 1. Without it, the recogniser's usual balance."),
    ] = None,
    source: Source = None,
    project: options.Project = options.DEFAULT_PROJECT,
) -> None:
    """Say how far one example's shape counts against its appearance."""
    with opened(project) as logger:
        [moment] = _moments(logger, source, [time])
        logger.edit.weigh(logger.shelves.example_at(name, *moment), shape)


COMMANDS = examples, candidates, doubts, unsorted, relabel, forget, weigh


def remark_on_unsorted(logger: Logger, name: str) -> None:
    """It needs no model, so that a split never waits for one."""
    history, logbook = logger.logbook.history(), logger.logbook
    id_, sources = history.require(name), logbook.project.sources.all()
    logs = (logbook.operator_log(clip.id) for clip in sources)
    if not (count := sum(entry.category == id_ for log in logs for entry in log.entries)):
        return
    category = partial(command, logbook.project.folder, "category")
    ways = [f"{category('relabel', name, 'TIME...', '--to', 'PART')} moves them"]
    if history.tree.children(id_):
        ways.insert(0, f"{category('unsorted', name)} lists them")
    remark(
        f"Still logged as {name!r}: {counted(count, 'entry', 'entries')} of the operator's. "
        f"{', '.join(ways)}, and so does the console's organiser."
    )


def _moments(
    logger: Logger, source: str | None, times: Sequence[str]
) -> Iterator[tuple[str, Fraction]]:
    from savl.project.sources import find_clip

    clips = logger.logbook.project.sources.all()
    if source is None and len(clips) != 1:
        raise SavlError(f"The project has {len(clips)} sources, so name one with --source.")
    clip = clips[0] if source is None else find_clip(clips, source)
    return ((clip.id, clip.album.time_of(t) if clip.album else clip.clock.parse(t)) for t in times)


def _show(logger: Logger, exhibits: Sequence[Exhibit], as_json: bool) -> None:
    from savl.export.table import seconds
    from savl.pipeline.organiser.exhibits import captions

    every = zip(exhibits, captions(exhibits, logger.logbook.project.sources.all()), strict=True)
    if as_json:
        rows = [
            {
                "source": caption.source,
                "time_s": seconds(each.time),
                "place": caption.place,
                "suggested": each.suggestion and each.suggestion.name,
                "confidence": each.suggestion and round(each.suggestion.confidence, 3),
                "shape_weight": each.shape_weight,
            }
            for each, caption in every
        ]
        print(json.dumps(rows, indent=2))
        return
    for each, caption in every:
        facts = list(caption)
        if each.suggestion:
            facts.append(f"{each.suggestion.name} {each.suggestion.confidence:.0%}")
        if each.shape_weight is not None:
            facts.append(f"shape {each.shape_weight:g}")
        print("  ".join(facts))
