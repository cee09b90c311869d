"""What a source's sound tracks are, and which of them are heard unless someone chooses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from av import AudioLayout, AudioStream
from av.stream import Disposition

SAMPLE_RATE = 48000
"""Every track is resampled to this."""

_UNLABELLED = {"NONE", "UNK", "UNSD"}
_NO_LANGUAGE = {"und", "mis", "mul", "zxx"}
_EXTRA = Disposition.comment | Disposition.visual_impaired | Disposition.hearing_impaired


@dataclass(frozen=True)
class SoundTrack:
    """One sound stream of a source.

    Attributes:
        speakers: For each channel, FFmpeg's name for its loudspeaker, such as `FL`, or `""` if
            it is unlabelled. A track that cannot be decoded has no channels.
        default: False for an alternative to the main sound, such as another language.
    """

    speakers: tuple[str, ...]
    default: bool = True
    language: str = ""
    title: str = ""

    @property
    def channels(self) -> int:
        return len(self.speakers)

    @property
    def placed(self) -> tuple[str, ...]:
        """As `speakers`, but an unlabelled channel alone is mono, and a pair is left and right."""
        return _USUAL_SPEAKERS.get(self.speakers, self.speakers)

    @property
    def layout(self) -> str:
        """FFmpeg's name for it."""
        return "+".join(self.speakers) if all(self.speakers) else f"{self.channels} channels"

    def only(self, count: int) -> Self:
        """With this many of its channels. Any that are parted from the rest lose their labels."""
        return self if count == self.channels else replace(self, speakers=("",) * count)


STEREO = SoundTrack(("FL", "FR"))
_USUAL_SPEAKERS: dict[tuple[str, ...], tuple[str, ...]] = {
    ("",): ("FC",),
    ("", ""): STEREO.speakers,
}


def channel_ranges(tracks: Sequence[SoundTrack]) -> Iterator[tuple[SoundTrack, range]]:
    """Each track, with the indexes of its channels among those of them all."""
    first = 0
    for track in tracks:
        yield track, range(first, first + track.channels)
        first += track.channels


def default_channels(tracks: Sequence[SoundTrack]) -> list[int]:
    """The indexes of the channels that are heard unless someone chooses."""
    return [index for track, own in channel_ranges(tracks) if track.default for index in own]


def speakers_of(layout: AudioLayout) -> tuple[str, ...]:
    return tuple("" if each.name in _UNLABELLED else each.name for each in layout.channels)


def sound_tracks(streams: Sequence[AudioStream]) -> tuple[SoundTrack, ...]:
    """A track for each of a source's sound streams, in order."""
    tracks = {stream.index: _described(stream) for stream in streams}
    heard = _heard([stream for stream in streams if tracks[stream.index].channels])
    return tuple(
        replace(track, default=index in heard or not track.channels)
        for index, track in tracks.items()
    )


def _described(stream: AudioStream) -> SoundTrack:
    speakers = speakers_of(stream.codec_context.layout) if stream.codec_context else ()
    title = stream.metadata.get("title") or stream.metadata.get("name", "")
    return SoundTrack(speakers, language=_language(stream), title=title)


def _heard(streams: Sequence[AudioStream]) -> set[int]:
    """The indexes of the streams that play together.

    Muxers flag the first track as the default unasked, even among a camera's microphones, so
    that flag alone leaves nothing out. Any other flags are somebody's choice.
    """
    flagged = [stream for stream in streams if stream.disposition & Disposition.default]
    eligible = streams if flagged in ([], streams[:1]) else flagged
    ordinary = [stream for stream in eligible if not stream.disposition & _EXTRA]
    main = (flagged if len(flagged) == 1 else ordinary or eligible)[:1]
    others = [stream for stream in ordinary if not _are_alternatives(main[0], stream)]
    return {stream.index for stream in [*main, *others]}


def _are_alternatives(one: AudioStream, other: AudioStream) -> bool:
    languages = {_language(one), _language(other)} - {""}
    return len(languages) > 1 or _is_finished_mix(one) or _is_finished_mix(other)


def _is_finished_mix(stream: AudioStream) -> bool:
    """Compressed surround. Recorders write PCM, and may label any six microphones as 5.1."""
    is_pcm = stream.codec_context.name.startswith("pcm_")
    return "LFE" in speakers_of(stream.codec_context.layout) and not is_pcm


def _language(stream: AudioStream) -> str:
    language = stream.language or ""
    return "" if language in _NO_LANGUAGE else language
