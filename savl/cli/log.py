"""`savl log`"""

from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from savl.cli import options
from savl.cli.terminal import command, progress_bars, remark


def log(
    sources: Annotated[
        list[str] | None,
        Argument(metavar="SOURCE", help=f"{options.SOURCES_HELP} With none, a page asks."),
    ] = None,
    project: options.AnyProject = options.DEFAULT_PROJECT,
    category: options.Categories = None,
    category_list: options.CategoryList = None,
    recogniser: options.Recogniser = None,
    stills: options.Stills = None,
    every: options.Every = None,
    device: options.Device = options.DEFAULT_DEVICE,
    tap_reach: options.TapReach = options.DEFAULT_TAP_REACH,
    record: options.Record = True,
    sound: options.Sound = True,
    new_recording: options.NewRecording = False,
    port: options.Port = 0,
    browser: options.Browser = True,
    host: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="Serve the network on this address; 0.0.0.0 is every one."),
    ] = None,
    allow: Annotated[
        list[Path] | None,
        Option(metavar="DIR", help="A folder that the page may browse, besides this one."),
    ] = None,
    new_address: Annotated[
        bool, Option("--new-address", help="Shut out the pages that were open before a restart.")
    ] = False,
) -> None:
    """Log footage or live sources in the console, with your keys."""
    from savl.api import Logger
    from savl.cli.serving import serve
    from savl.features.siglip.gpu import check_device
    from savl.media.live.address import Address
    from savl.pipeline.archive.finding import find
    from savl.pipeline.archive.intake import checked
    from savl.project.project import is_project
    from savl.ui.launcher import Launcher
    from savl.ui.library import Library
    from savl.ui.routes import application
    from savl.ui.start_routes import start_application
    from savl.ui.way_back import WayBack

    found = checked(find(sources, remark)) if sources else []
    library = Library([Path(), *(allow or ())])
    greeting = [f"Tags are saved in {project} as you make them."]
    if host:
        greeting += ["Whoever has the address can log and export. Its traffic is not encrypted."]
    open_logger = partial(
        Logger,
        project,
        categories=category or (),
        category_list=category_list,
        stills=stills,
        every=every,
        device=device,
        tap_reach=tap_reach,
        record=record,
        sound=sound,
    )
    way_back = WayBack(project, port, host, forget=new_address)
    if way_back.is_blocked:
        greeting += ["Its last port is in use, so pages that were open there will not find it."]
    with way_back.listener as listener, ExitStack() as opened:
        if found:
            with progress_bars() as progress:
                logger = opened.enter_context(open_logger(recogniser=recogniser, progress=progress))
                for address in (each for each in found if isinstance(each, Address)):
                    progress(f"Opening {address.title}", 0, 1)
                session = opened.enter_context(logger.session(*found, resume=not new_recording))
            remark(*logger.warnings, *session.feeds.notices, *session.feeds.problems)
            app = application(session, library)
        else:
            check_device(device)
            launcher = Launcher(project, recogniser, open_logger, resume=not new_recording)
            app = start_application(opened.enter_context(launcher), library)
        serve(app, listener, *greeting, browser=browser, way_back=way_back)
    if is_project(project):
        again, export = command(project, "log"), command(project, "export", "-o", "log.csv")
        remark(f"Stopped. {again} opens the project again, and {export} writes its log.")
