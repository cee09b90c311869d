"""The options that select part of the log."""

from collections.abc import Callable
from inspect import Signature, signature
from typing import Annotated

from typer import Option

from savl.cli import numbers


def filtered(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command these options in place of its `**filters`, which then receives them."""
    *own, _filters = signature(command).parameters.values()
    parameters = [*own, *signature(_options).parameters.values()]
    command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return command


def _options(
    source: Annotated[
        list[str] | None, Option("--source", metavar="SOURCE", help="Only this source. Repeatable.")
    ] = None,
    category: Annotated[
        list[str] | None,
        Option(
            "--category",
            "-c",
            metavar="NAME",
            help="Only this category and those inside it. Repeatable.",
        ),
    ] = None,
    origin: Annotated[
        str | None, Option(metavar="operator|auto", help="Only entries made this way.")
    ] = None,
    min_confidence: Annotated[
        float | None,
        Option(metavar="C", parser=numbers.share, help="Only entries this sure, from 0 to 1."),
    ] = None,
    start: Annotated[
        str | None,
        Option(
            "--from",
            metavar="TIME",
            help="Only entries that end after this: seconds, h:mm:ss.s or a timecode.",
        ),
    ] = None,
    end: Annotated[
        str | None, Option("--to", metavar="TIME", help="Only entries that start before this.")
    ] = None,
    suggestions: Annotated[bool, Option("--suggestions", help="Include suggestions.")] = False,
) -> None:
    """Named as `Logger.select` takes them."""
