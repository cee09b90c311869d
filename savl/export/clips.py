"""The footage of some entries, cut into a file for each or joined into one reel."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from savl.errors import SavlError
from savl.export.log import Log, SourceLog
from savl.export.naming import distinct, file_stem
from savl.export.saving import check_expendable
from savl.files import folder_written_whole
from savl.media.cutting import CODECS, Codec, Piece, Shape, write_pieces
from savl.media.sound_tracks import SoundTrack, channel_ranges
from savl.pipeline.spans import Spans
from savl.progress import Progress
from savl.project.entries import Origin
from savl.project.project import Project
from savl.project.sources import Clip

HANDLES = Fraction(1)

_LONGEST_PART_OF_A_NAME = 50
_NOT_FOLDERS = {".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mxf", ".ts", ".webm", ".zip"}


@dataclass
class Cut:
    source: SourceLog
    start: Fraction
    end: Fraction
    categories: dict[str, None]
    """In the order in which they appear."""

    @property
    def timecode(self) -> str:
        return self.source.clip.clock.shifted(self.source.shift).timecode(self.start)

    @property
    def stem(self) -> str:
        parts = self.source.clip.path.stem, "+".join(self.categories)
        source, subject = (part[:_LONGEST_PART_OF_A_NAME] for part in parts)
        return file_stem(f"{source} {self.timecode.replace(':', '').replace(';', '')} {subject}")

    def size(self) -> tuple[int, int]:
        """As its middle frame is displayed, which need not be how its source begins."""
        clip = self.source.clip
        if clip.album:
            return clip.info.width, clip.info.height
        with clip.open(threads=1) as source:
            return source.frame_at((self.start + self.end) / 2).size

    def piece(self) -> Piece:
        title = f"{', '.join(self.categories)} ({self.source.name} {self.timecode})"
        return Piece(self.source.clip.open, self.start, self.end, title)


def cuts_of(log: Log, handles: Fraction) -> list[Cut]:
    """Source by source, in order of time. No frame is in two, so those that meet are merged."""
    cuts: list[Cut] = []
    for source in log.sources:
        unrecorded = _unrecorded(source.clip)
        if any(
            e.start < end and start < e.end for start, end in unrecorded for e in source.entries
        ):
            log.warnings.append(f"{source.name} was not all recorded, so some footage is left out.")
        for cut in _with_handles(source, handles):
            if cuts and cuts[-1].source is source and cut.start <= cuts[-1].end:
                cuts[-1].end = max(cuts[-1].end, cut.end)
                cuts[-1].categories |= cut.categories
            else:
                cuts.append(cut)
    return cuts


def write_clips(
    cuts: Sequence[Cut],
    destination: Path,
    project: Project,
    progress: Progress,
    *,
    codec: str = "h264",
    overwrite: bool = False,
    channels: Iterable[int] | None = None,
    warn: Callable[[str], object],
) -> list[Path]:
    """One reel if `destination` is named like a video, or else a folder of clips. All or none.

    Args:
        channels: The sound channels to take, numbered from 1 through all of a source's tracks.
        warn: Told of any sound track that is left out unasked.
    """
    is_reel = destination.suffix.lower() in _NOT_FOLDERS and not destination.is_dir()
    chosen = _codec(codec, destination if is_reel else None)
    if not cuts:
        raise SavlError("No entries were selected, so there is nothing to cut.")
    names = (stem + chosen.extensions[0] for stem in distinct(cut.stem for cut in cuts))
    files = [destination] if is_reel else [destination / name for name in names]
    check_expendable(files, project)
    # Footage that the project has never seen is precious too.
    if not overwrite and (taken := next(filter(Path.exists, files), None)):
        raise SavlError(f"{taken} already exists. --overwrite replaces it.")
    indexes = None if channels is None else _indexes(channels)
    for cut in {cut.source.clip: cut for cut in cuts}.values():
        # This opens the source, and an unplugged disk is better found now than in an hour.
        if sound := next(cut.piece().sound(), None):
            _check_channels(cut.source.name, sound.tracks, indexes or ())
            for loss in _left_out(sound.tracks, mixes_defaults=chosen.mixes_sound and not indexes):
                warn(f"{cut.source.name}: {loss}")
    done, total = Fraction(0), sum(cut.end - cut.start for cut in cuts)

    def write(path: Path, some: Sequence[Cut]) -> None:
        write_pieces(path, [cut.piece() for cut in some], _shape(some, chosen, indexes), advance)

    def advance(seconds: Fraction) -> None:
        nonlocal done
        if (done := done + seconds) < total:
            progress("Cutting", float(done), float(total))

    if is_reel:
        write(destination, cuts)
    else:
        with folder_written_whole(destination) as folder:
            for file, cut in zip(files, cuts, strict=True):
                write(folder / file.name, [cut])
    # The clips are made, even if the project cannot note that they are not new footage.
    with suppress(SavlError):
        for file in filter(Path.is_file, files):
            project.sources.save_exported(file)
    progress("Cutting", float(total), float(total))
    return files


def _with_handles(source: SourceLog, handles: Fraction) -> Iterator[Cut]:
    """On the frames that exports give. A handle stops at either end of a recording's take."""
    clip, clock = source.clip, source.clip.clock
    gaps = Spans([*clip.gaps, *_unrecorded(clip)])
    reach = 0 if clip.album else clock.frame(handles) / clock.rate
    for entry in source.entries:
        if entry.category and entry.origin != Origin.GAP:
            padded = (
                max(entry.start - reach, Fraction(0)),
                min(entry.end + reach, clip.info.duration),
            )
            for start, end in gaps.gaps_in(*padded):
                if start < entry.end and entry.start < end:
                    first = clock.frame(start)
                    last = max(clock.frame(end), first + 1)
                    yield Cut(source, first / clock.rate, last / clock.rate, {entry.category: None})


def _unrecorded(clip: Clip) -> list[tuple[Fraction, Fraction]]:
    """Where a recording has nothing to cut. One with nothing at all says so when it is opened."""
    if clip.tape is None or not any(take.file for take in clip.tape.manifest.takes):
        return []
    return clip.tape.manifest.unrecorded


def _codec(name: str, reel: Path | None) -> Codec:
    if (codec := CODECS.get(name.lower())) is None:
        raise SavlError(f"There is no codec {name!r}: choose {' or '.join(CODECS)}.")
    if reel and reel.suffix.lower() not in codec.extensions:
        raise SavlError(f"A reel in {name} must be named {' or '.join(codec.extensions)}.")
    return codec


def _indexes(channels: Iterable[int]) -> set[int]:
    numbers = set(channels)
    if not numbers or not all(isinstance(number, int) and number > 0 for number in numbers):
        raise SavlError("Choose sound channels by their numbers, which start from 1.")
    return {number - 1 for number in numbers}


def _check_channels(name: str, tracks: Sequence[SoundTrack], indexes: Iterable[int]) -> None:
    count = sum(track.channels for track in tracks)
    if (last := max(indexes, default=0)) >= count:
        raise SavlError(f"{name} has no sound channel {last + 1}: its last is {count}.")


def _left_out(tracks: Sequence[SoundTrack], *, mixes_defaults: bool) -> Iterator[str]:
    for number, (track, indexes) in enumerate(channel_ranges(tracks), 1):
        if not indexes:
            yield f"sound track {number} cannot be decoded, so it was left out."
        elif mixes_defaults and not track.default:
            options = " ".join(f"--channel {index + 1}" for index in indexes)
            yield f"sound track {number} is not the default, so it was left out ({options})."


def _shape(cuts: Sequence[Cut], codec: Codec, channels: set[int] | None) -> Shape:
    """That of most of the running time. Only a single cut has one timecode to keep."""
    seconds: Counter[tuple[int, int, Fraction]] = Counter()
    for cut in cuts:
        seconds[*cut.size(), cut.source.clip.info.rate] += round((cut.end - cut.start) * 1000)
    [(commonest, _)] = seconds.most_common(1)
    if len(cuts) > 1:
        return Shape(*commonest, codec, None, channels)
    return Shape(*commonest, codec, cuts[0].timecode, channels, cuts[0].source.clip.info.reel_name)
