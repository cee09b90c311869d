"""What the rest of the program needs from anything that yields frames."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, Protocol, Self

from savl.media.frame import Frame
from savl.media.sound import Sound

type FieldOrder = Literal["upper", "lower"]


@dataclass(frozen=True)
class Anamorphic:
    """A row of stored pixels: how many, and how much wider than tall each is shown."""

    width: int
    pixel_aspect: Fraction


@dataclass(frozen=True)
class MediaInfo:
    """The facts about a source that are known once it is open.

    Attributes:
        width: In square pixels, as displayed.
        height: In square pixels, as displayed.
        rate: The nominal frames a second. It numbers frames for editors; it never times them.
        duration: Seconds from the first picture to the end of the last. A damaged file may
            yield less than it states.
        start_timecode: The first picture's label, with `;` before the frames if drop-frame.
        codec: FFmpeg's name for the video's format.
        sound_channels: In all a file's sound streams together.
        timecode_in_rtmd: Whether only a Sony camera's metadata stream gives the timecode.
            Final Cut Pro does not read it there.
        anamorphic: How the picture is stored, if it is stretched sideways for display.
        sound_tracks: The channels in each sound stream, in the file's order. Empty if unknown.
        picture_delay: The seconds that a player has played when it shows the first picture.
        timecode_in_video: Whether only the coded pictures of a MOV or MP4 give the timecode.
            Final Cut Pro does not read it there either.
        timecode_seconds: Where a QuickTime timecode track puts the first picture, if the label
            says otherwise: beyond 24 hours, or at a rate that is not the label's.
        timecode_fault: Why the file's timecode cannot be read, if it has one that cannot.
        former_timecode: The start that a project held until the file was probed again, if that
            was another. Spreadsheets that were exported then count from it.
        reel_name: The tape or card that the file says it came from.
        field_order: Which field is shown first, if the picture is interlaced.
        flipped: Whether the stored picture is flipped left to right for display.
        rotation: The degrees clockwise by which it is then turned: 0, 90, 180 or 270.
    """

    width: int
    height: int
    rate: Fraction
    duration: Fraction
    start_timecode: str | None
    codec: str
    sound_channels: int = 0
    timecode_in_rtmd: bool = False
    anamorphic: Anamorphic | None = None
    sound_tracks: tuple[int, ...] = ()
    picture_delay: Fraction = Fraction(0)
    timecode_in_video: bool = False
    timecode_seconds: Fraction | None = None
    timecode_fault: str | None = None
    former_timecode: str | None = None
    reel_name: str | None = None
    field_order: FieldOrder | None = None
    flipped: bool = False
    rotation: int = 0

    @property
    def stored_width(self) -> int:
        return self.anamorphic.width if self.anamorphic else self.width

    @property
    def channels_by_track(self) -> tuple[int, ...]:
        """As `sound_tracks`, or if those are unknown, one track that has every channel."""
        return tuple(filter(None, self.sound_tracks or [self.sound_channels]))


class Source(Protocol):
    """Something that plays."""

    def __enter__(self) -> Self: ...

    def __exit__(self, *exception: object) -> None: ...

    @property
    def info(self) -> MediaInfo:
        """The source's size, rate, duration and timecode."""

    def frames(self, start: Fraction = Fraction(0)) -> Iterator[Frame]:
        """Yield frames in presentation order, from the one on screen at `start`."""

    def frame_at(self, time: Fraction) -> Frame:
        """The frame on screen at `time`."""

    def sound(self, start: Fraction) -> Iterator[Sound]:
        """Yield the sound from `start`, if there is any."""

    def is_behind(self, frame: Frame) -> bool:
        """Whether the source is live, and has gone on well past this frame."""

    def interrupt(self) -> None:
        """From any thread, make `frames` and `sound` end if they are waiting for a live source."""

    def close(self) -> None:
        """Release the source. Frames already yielded stay usable."""
