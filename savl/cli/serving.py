"""What `savl log` and `savl demo` do once there is a page to show."""

import gc
import webbrowser
from socket import socket

from starlette.types import ASGIApp

from savl.cli.terminal import remark
from savl.ui.server import Console


def serve(app: ASGIApp, listener: socket, *greeting: str, browser: bool) -> None:
    """Print the address, open it if `browser`, and serve until Ctrl-C."""

    console = Console(app, listener)

    def announce(url: str) -> None:
        print(url, flush=True)
        remark("The console is at that address. Ctrl-C stops it.", *greeting)
        if browser:
            webbrowser.open(console.invitation)

    gc.freeze()  # A full collection stops playback while it walks all that has been loaded.
    console.run(on_ready=announce)
