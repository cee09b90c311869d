"""`savl log`"""

from pathlib import Path
from typing import Annotated

from typer import Argument

from savl.cli import options


def log(
    sources: Annotated[list[Path], Argument(metavar="SOURCE...", help="Video files.")],
    project: options.Project = options.DEFAULT_PROJECT,
    category: options.Categories = None,
    recogniser: options.Recogniser = None,
    stills: options.Stills = None,
    every: options.Every = None,
    tap_reach: options.TapReach = 3,
    port: options.Port = 0,
    browser: options.Browser = True,
) -> None:
    """Play footage in the console, and log it with your keys."""
    import webbrowser

    from savl.api import Logger, probe_all
    from savl.cli.terminal import remark
    from savl.ui.server import Console, listen

    clips = probe_all(sources)

    def announce(url: str) -> None:
        print(url, flush=True)
        remark(f"Tags are saved in {project} as you make them. Ctrl-C stops.")
        if browser:
            webbrowser.open(url)

    with (
        listen(port) as listener,
        Logger(
            project,
            recogniser=recogniser,
            categories=category or (),
            stills=stills,
            every=every,
            tap_reach=tap_reach,
        ) as logger,
        logger.session(*clips) as session,
    ):
        Console(session, listener).run(on_ready=announce)
