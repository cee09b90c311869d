"""`savl log`"""

from contextlib import ExitStack
from typing import Annotated

from typer import Option

from savl.cli import options
from savl.cli.terminal import progress_bars, remark


def log(
    sources: options.Sources,
    project: options.Project = options.DEFAULT_PROJECT,
    category: options.Categories = None,
    recogniser: options.Recogniser = None,
    stills: options.Stills = None,
    every: options.Every = None,
    tap_reach: options.TapReach = 3,
    record: options.Record = True,
    sound: options.Sound = True,
    port: options.Port = 0,
    browser: options.Browser = True,
    host: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="Serve the network on this address; 0.0.0.0 is every one."),
    ] = None,
) -> None:
    """Play footage or live sources in the console, and log it with your keys."""
    import webbrowser

    from savl.api import Logger, probe_all
    from savl.ui.server import Console, listen

    probed = probe_all(sources)

    def announce(url: str) -> None:
        print(url, flush=True)
        remark(f"Tags are saved in {project} as you make them. Ctrl-C stops.")
        if host:
            remark("Whoever has that address can log and export. Its traffic is not encrypted.")
        if browser:
            webbrowser.open(url)

    with (
        listen(port, host) as listener,
        ExitStack() as until_ready,
        Logger(
            project,
            recogniser=recogniser,
            categories=category or (),
            stills=stills,
            every=every,
            tap_reach=tap_reach,
            record=record,
            sound=sound,
            progress=until_ready.enter_context(progress_bars()),
        ) as logger,
    ):
        session = logger.session(*probed)
        until_ready.close()
        with session:
            Console(session, listener).run(on_ready=announce)
