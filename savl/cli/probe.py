"""`savl probe`"""

import json
from typing import Annotated

from typer import Argument

from savl.cli import options


def probe(
    source: Annotated[str, Argument(metavar="SOURCE", help="A video file or a live source.")],
    as_json: options.Json = False,
) -> None:
    """Show a video's size, rate, duration and timecode."""
    from savl.media.probe import probe_source

    info = probe_source(source)
    facts = {
        "width": info.width,
        "height": info.height,
        "rate": f"{info.rate.numerator}/{info.rate.denominator}",
        "duration_s": round(float(info.duration), 6) if info.duration else None,
        "start_timecode": info.start_timecode,
        "codec": info.codec,
    }
    lines = (f"{name:16}{'none' if value is None else value}" for name, value in facts.items())
    print(json.dumps(facts) if as_json else "\n".join(lines))
