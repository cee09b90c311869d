"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from savl.cli import numbers

DEFAULT_PROJECT = Path("savl-project")
DEFAULT_DEVICE = "cpu"
DEFAULT_TAP_REACH = 3

SOURCES_HELP = (
    "Video files, folders, camera cards, patterns such as 'day-*/**/*.mxf', or live sources: "
    "camera:N, a URL, env:NAME for a URL in that variable, growing:FILE, or - for standard input. "
    "'Goal camera=URL' names a live source."
)
Sources = Annotated[list[str], Argument(metavar="SOURCE", help=SOURCES_HELP)]
Record = Annotated[bool, Option(help="Record live sources in the project's folder.")]
Sound = Annotated[bool, Option(help="Hear and record their sound.")]
NewRecording = Annotated[
    bool, Option("--new-recording", help="Do not resume a recording of the last six hours.")
]
Project = Annotated[Path, Option("--project", "-p", metavar="DIR", help="The project's folder.")]
AnyProject = Annotated[
    Path, Option("--project", "-p", metavar="DIR", help="The project's folder, made on first use.")
]
Name = Annotated[str, Argument(metavar="NAME", help="A category's name.")]
Categories = Annotated[
    list[str] | None,
    Option(
        "--category",
        "-c",
        metavar="NAME[=KEY]",
        help="A category to log, as in car, bicycle=y or 'map: a weather map'. Repeatable.",
    ),
]
CategoryList = Annotated[
    Path | None,
    Option("--categories", metavar="FILE", help="A list of categories: CSV, .xlsx or one a line."),
]
Recogniser = Annotated[
    str | None,
    Option(
        metavar="R",
        help="neural (the default, with a large download), sift, pyramid, paper or a preset file. "
        "A project keeps its own.",
    ),
]
Stills = Annotated[
    Path | None,
    Option(metavar="DIR", help="ImageNet, or folders named after categories, to start from."),
]
Every = Annotated[int | None, Option(metavar="N", help="Recognise every Nth frame.")]
Device = Annotated[
    str, Option(metavar="D", help="Where the neural model runs: cpu, or a GPU, cuda or mps.")
]
TapReach = Annotated[
    float,
    Option(
        metavar="SECONDS",
        parser=numbers.seconds,
        help="How far either side of a tap its entry may run.",
    ),
]
Port = Annotated[
    int, Option(min=0, max=65535, metavar="N", help="The console's port; 0 takes a free one.")
]
Browser = Annotated[bool, Option(help="Open the console in a browser.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
