"""`savl probe`"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument

from savl.cli import options


def probe(
    source: Annotated[Path, Argument(metavar="SOURCE", help="A video file.")],
    as_json: options.Json = False,
) -> None:
    """Show a video's size, rate, duration and timecode."""
    from savl.media.file import FileSource

    with FileSource(source, threads=1) as video:
        info = video.info
    facts = {
        "width": info.width,
        "height": info.height,
        "rate": f"{info.rate.numerator}/{info.rate.denominator}",
        "duration_s": round(float(info.duration), 6),
        "start_timecode": info.start_timecode,
        "codec": info.codec,
    }
    lines = (f"{name:16}{'none' if value is None else value}" for name, value in facts.items())
    print(json.dumps(facts) if as_json else "\n".join(lines))
