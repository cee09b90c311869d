"""The file that makes a folder of takes one recording."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Self

from pydantic import StringConstraints, TypeAdapter, ValidationError

from savl.errors import SavlError
from savl.files import written_whole
from savl.media.file import FileSource
from savl.media.limits import check_duration, check_rate, check_size
from savl.media.source import MediaInfo

FILE_NAME = "recording.json"


@dataclass(frozen=True)
class Take:
    """An unbroken run of pictures, from `start` up to `end` on the recording's timeline."""

    start: Fraction
    end: Fraction
    file: Annotated[str, StringConstraints(pattern=r"^[\w-]+\.mov$")] | None
    """Its name in the folder, or None if it was not recorded."""

    def salvaged(self, folder: Path) -> list[Self]:
        """What reached the disk before writing was cut short, and then what did not."""
        kept = self.start
        if self.file:
            try:
                with FileSource(folder / self.file, threads=1) as source:
                    kept += source.frame_at(source.info.duration).end
            except SavlError:
                pass  # Not even its first fragment was written.
        parts = replace(self, end=kept), replace(self, start=kept, file=None)
        return [part for part in parts if part.start < part.end]


@dataclass(frozen=True)
class Manifest:
    id: str
    source: str
    """The name of the live source, which holds no secret and is never contacted."""
    began: datetime
    """When the first picture arrived."""
    first: MediaInfo
    """As it was at the first picture."""
    takes: tuple[Take, ...]
    closed: bool = False

    @classmethod
    def read(cls, folder: Path) -> Manifest:
        path = folder / FILE_NAME
        try:
            manifest = MANIFEST.validate_json(path.read_bytes())
        except OSError as error:
            raise SavlError(f"{path} cannot be read: {error.strerror}.") from error
        except ValidationError as error:
            raise SavlError(f"{path} is damaged.") from error
        check_size(path, manifest.first.width, manifest.first.height)
        check_rate(path, manifest.first.rate)
        check_duration(path, manifest.duration)
        return manifest

    def write(self, folder: Path) -> None:
        # While pictures are arriving, they must not wait for the disk.
        with written_whole(folder / FILE_NAME, synced=self.closed) as draft:
            draft.write_bytes(MANIFEST.dump_json(self, indent=1))

    @property
    def duration(self) -> Fraction:
        return self.takes[-1].end if self.takes else Fraction(0)

    @property
    def gaps(self) -> list[tuple[Fraction, Fraction]]:
        """Where the signal was lost, for a frame or more."""
        holes = ((earlier.end, later.start) for earlier, later in pairwise(self.takes))
        return [(start, end) for start, end in holes if (end - start) * self.first.rate >= 1]

    def take_at(self, time: Fraction) -> Take | None:
        index = bisect_right(self.takes, time, key=lambda take: take.start) - 1
        return self.takes[index] if index >= 0 and time < self.takes[index].end else None

    def first_picture(self, time: Fraction) -> Fraction:
        """The time itself, or if that is in a gap, the end of the gap."""
        return next((max(take.start, time) for take in self.takes if time < take.end), time)

    def utc(self, time: Fraction) -> datetime:
        return self.began + timedelta(seconds=float(time))


MANIFEST = TypeAdapter(Manifest)


def is_recording(folder: Path) -> bool:
    return (folder / FILE_NAME).is_file()
