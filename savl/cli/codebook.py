"""`savl codebook`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from savl.cli.terminal import progress_bars, remark


def codebook(
    stills: Annotated[Path, Argument(metavar="DIR", help="ImageNet, or any folders of pictures.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="Where to save it.")],
    words: Annotated[int, Option(min=2, max=16384, metavar="N")] = 1000,
    pictures: Annotated[
        int, Option(min=1, max=20000, metavar="N", help="How many to read.")
    ] = 1000,
) -> None:
    """Learn your own visual words, for a preset's `codebook` setting."""
    from savl.pipeline.codebook import codebook_from

    with progress_bars() as progress:
        codebook_from(stills, words, pictures, progress).save(output)
    remark(f"Saved {words} words in {output}.")
