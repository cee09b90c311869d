"""`savl probe`"""

import json
from typing import Annotated

from typer import Argument

from savl.cli import options
from savl.cli.terminal import remark


def probe(
    source: Annotated[str, Argument(metavar="SOURCE", help="A video file or a live source.")],
    as_json: options.Json = False,
) -> None:
    """Show a video's size, rate, duration, timecode and reel name."""
    from savl.media.probe import probe_source
    from savl.media.start_timecode import timecode_warning

    info = probe_source(source)
    facts = {
        "width": info.width,
        "height": info.height,
        "rate": f"{info.rate.numerator}/{info.rate.denominator}",
        "duration_s": round(float(info.duration), 6) if info.duration else None,
        "start_timecode": info.start_timecode,
        "codec": info.codec,
    }
    optional = {"reel_name": info.reel_name, "timecode_fault": info.timecode_fault}
    facts |= {name: value for name, value in optional.items() if value}
    lines = (f"{name:16}{'none' if value is None else value}" for name, value in facts.items())
    print(json.dumps(facts) if as_json else "\n".join(lines))
    if warning := timecode_warning(source, info):
        remark(warning)
