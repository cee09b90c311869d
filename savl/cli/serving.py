"""What `savl log` and `savl demo` do once there is a page to show."""

import gc
import webbrowser
from contextlib import nullcontext
from socket import socket

from starlette.types import ASGIApp

from savl.cli.terminal import remark
from savl.ui.server import Console
from savl.ui.way_back import WayBack


def serve(
    app: ASGIApp, listener: socket, *greeting: str, browser: bool, way_back: WayBack | None = None
) -> None:
    """Print the address, open it if `browser`, and serve until Ctrl-C."""

    console = Console(app, listener, way_back.secrets if way_back else ())

    def announce(url: str) -> None:
        print(url, flush=True)
        remark("The console is at that address. Ctrl-C stops it.", *greeting)
        if browser:
            webbrowser.open(console.invitation)

    gc.freeze()  # A full collection stops playback while it walks all that has been loaded.
    with way_back.keeping(console.secret) if way_back else nullcontext():
        console.run(on_ready=announce)
