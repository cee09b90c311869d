"""The file that makes a folder of takes one recording."""

from bisect import bisect_right
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Self

from pydantic import StringConstraints, TypeAdapter, ValidationError

from savl.errors import SavlError
from savl.files import written_whole
from savl.media.file import SLACK, FileSource
from savl.media.limits import check_duration, check_rate, check_size
from savl.media.sound_tracks import SoundTrack
from savl.media.source import MediaInfo
from savl.media.timecode import Clock, time_of_day

FILE_NAME = "recording.json"


@dataclass(frozen=True)
class Take:
    """An unbroken run of pictures, from `start` up to `end` on the recording's timeline."""

    start: Fraction
    end: Fraction
    file: Annotated[str, StringConstraints(pattern=r"^[\w-]+\.mov$")] | None
    """Its name in the folder, or None if it was not recorded."""
    info: MediaInfo | None = None
    """Its own facts, less its duration, or None if they have yet to be read from its file."""
    tracks: tuple[SoundTrack, ...] = ()
    """Its sound as the sender described it. QuickTime cannot say which tracks are alternatives."""

    @property
    def lacks_info(self) -> bool:
        return self.file is not None and self.info is None

    def with_info(self, folder: Path) -> Self:
        """With its file's facts if it lacks them, unless the file cannot be read."""
        if self.file and self.lacks_info:
            with suppress(SavlError), FileSource(folder / self.file, threads=1) as source:
                return replace(self, info=replace(source.info, duration=Fraction(0)))
        return self

    def salvaged(self, folder: Path, *, was_growing: bool) -> list[Self]:
        """What reached the disk before writing was cut short, and then what did not.

        Args:
            was_growing: Whether the file may have gone further than `end` says.
        """
        kept = self.start
        if self.file:
            try:
                with FileSource(folder / self.file, threads=1) as source:
                    kept += source.frame_at(source.info.duration).end
            except SavlError:
                pass  # Not even its first fragment was written.
        if self.end - kept <= SLACK:
            kept = max(kept, self.end) if was_growing else self.end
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
    name: str = ""
    """What the user calls the feed."""
    feed: str | None = None
    """The fingerprint of its address, by which it is resumed. It gives no secret away."""
    silent_until: Fraction | None = None
    """How long SAVL is known to have waited, if the signal was lost after the last take."""

    @classmethod
    def read(cls, folder: Path) -> Manifest:
        path = folder / FILE_NAME
        try:
            manifest = MANIFEST.validate_json(path.read_bytes())
        except OSError as error:
            raise SavlError(f"{path} cannot be read: {error.strerror}.") from error
        except ValidationError as error:
            raise SavlError(f"{path} is damaged.") from error
        for info in (manifest.first, *(take.info for take in manifest.takes if take.info)):
            check_size(path, info.width, info.height)
            check_rate(path, info.rate)
        check_duration(path, max(manifest.duration, manifest.silent_until or Fraction(0)))
        return manifest

    def write(self, folder: Path) -> None:
        # While pictures are arriving, they must not wait for the disk.
        with written_whole(folder / FILE_NAME, synced=self.closed) as draft:
            draft.write_bytes(MANIFEST.dump_json(self, indent=1))

    @property
    def duration(self) -> Fraction:
        return self.takes[-1].end if self.takes else Fraction(0)

    @property
    def ended(self) -> datetime:
        """When SAVL was last known to be receiving it, or waiting to."""
        return self.utc(self.silent_until or self.duration)

    @property
    def info(self) -> MediaInfo:
        """The facts of the first picture, with the sound of the take that has most channels."""
        infos = (self.first, *(take.info for take in self.takes if take.info))
        fullest = max(infos, key=lambda info: info.sound_channels)
        return replace(
            self.first,
            duration=self.duration,
            sound_channels=fullest.sound_channels,
            sound_tracks=fullest.sound_tracks,
        )

    def info_of(self, take: Take) -> MediaInfo:
        """The facts of one take, as an editor finds them in its file."""
        duration = take.end - take.start
        if take.info:
            return replace(take.info, duration=duration)
        timecode = self.timecode(take.start, self.first.rate)
        return replace(self.first, duration=duration, start_timecode=timecode)

    def timecode(self, time: Fraction, rate: Fraction) -> str:
        """The label of a time, for a file of this rate."""
        clock = Clock(self.first.rate, self.first.start_timecode)
        if rate == clock.rate:
            return clock.timecode(time)
        labels_a_second = clock.label_rate if clock.drop_frame else clock.base
        reading = timedelta(seconds=float(clock.shifted(time).start_frame / labels_a_second))
        return time_of_day(datetime.min + reading, rate)

    @property
    def gaps(self) -> list[tuple[Fraction, Fraction]]:
        """Where the signal was lost, for a frame or more. The last may follow every picture."""
        holes = [(earlier.end, later.start) for earlier, later in pairwise(self.takes)]
        if self.closed and self.silent_until:
            holes.append((self.duration, self.silent_until))
        return [(start, end) for start, end in holes if (end - start) * self.first.rate >= 1]

    @property
    def unrecorded(self) -> list[tuple[Fraction, Fraction]]:
        """Where pictures came, but were not written to the disk."""
        return [(take.start, take.end) for take in self.takes if not take.file]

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
