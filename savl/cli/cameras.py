"""`savl cameras`"""

import json

from savl.cli import options
from savl.cli.terminal import remark


def cameras(as_json: options.Json = False) -> None:
    """List the cameras that are plugged in."""
    from savl.media.live.cameras import list_cameras

    found = [{"source": each.name, "description": each.description} for each in list_cameras()]
    if as_json:
        print(json.dumps(found))
        return
    for camera in found:
        print(f"{camera['source']:12}{camera['description']}")
    if not found:
        remark("No camera was found.")
