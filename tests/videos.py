"""Pictures that show their own frame number, and awkward video files made of them.

The number is a row of `BITS` equal blocks across the top `1 / BAND_DIVISOR` of the picture, in
binary, most significant first, white for 1 and black for 0. To read it from a canvas, test the
pixel at x = (bit + 0.5) * width / BITS, y = height / BAND_DIVISOR / 2 against mid-grey.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
from av.container import OutputContainer

from savl.arrays import Picture

BITS = 16
BAND_DIVISOR = 8
SIZE = (320, 180)
RATE = Fraction(25)
WHITE, MID_GREY = 255, 128
SAMPLE_RATE = 48000
TS_PACKET = 188


def numbered_picture(
    number: int, size: tuple[int, int] = SIZE, background: Picture | None = None
) -> Picture:
    """Draw `number` over `background` (or grey), stretched to `size`, as (width, height)."""
    width, height = size
    if background is None:
        picture = np.full((height, width, 3), MID_GREY, np.uint8)
    else:
        picture = cv2.resize(background, size, interpolation=cv2.INTER_AREA)
    bit_of_column = BITS - 1 - np.arange(width) * BITS // width
    picture[: height // BAND_DIVISOR] = (WHITE * (number >> bit_of_column & 1))[:, np.newaxis]
    return picture


def read_number(picture: Picture) -> int:
    """The number in a numbered picture, at whatever size it now is."""
    height, width = picture.shape[:2]
    centres = ((np.arange(BITS) + 0.5) * width / BITS).astype(int)
    levels = picture[height // BAND_DIVISOR // 2, centres].mean(axis=1)
    return int("".join("1" if level > MID_GREY else "0" for level in levels), 2)


def scenery(seed: int, size: tuple[int, int] = SIZE) -> Picture:
    """A background with detail at several scales. A change of seed looks like a cut."""
    random = np.random.default_rng(seed)
    width, height = size
    picture = np.full((height, width, 3), float(MID_GREY))
    for feature_pixels, contrast in [(80, 35), (24, 25), (8, 12)]:
        shape = (height // feature_pixels + 2, width // feature_pixels + 2)
        noise = random.normal(size=(*shape, 1)) + random.normal(size=(*shape, 3)) / 3
        picture += contrast * cv2.resize(noise, size, interpolation=cv2.INTER_CUBIC)
    return picture.clip(0, WHITE).astype(np.uint8)


def numbered_video(
    path: Path,
    count: int = 50,
    *,
    rate: Fraction = RATE,
    size: tuple[int, int] = SIZE,
    background: Callable[[int], Picture] | None = None,
    times: Sequence[Fraction] | None = None,
    codec: str = "libx264",
    pixel_format: str = "yuv420p",
    options: Mapping[str, str] | None = None,
    container_options: Mapping[str, str] | None = None,
    tags: Mapping[str, str] | None = None,
    rotation: int = 0,
    mirrored: bool = False,
    pixel_aspect: Fraction = Fraction(1),
    sound_seconds: float = 0,
) -> Path:
    """Write a file, in the container that `path` suggests, whose frame n displays the number n.

    Args:
        size: The size as displayed.
        background: Gives the background of each frame from its number.
        times: Each frame's timestamp in seconds, in place of `count` frames at `rate` from zero.
        options: For the encoder. H.264 otherwise has B-frames and a key frame every 24 frames.
        tags: The container's metadata, such as `timecode`.
        rotation: Degrees anticlockwise that a player must turn the stored picture.
        mirrored: Whether a player must then flip it left to right.
        pixel_aspect: The width of a stored pixel over its height.
        sound_seconds: The length of a silent stream that comes before the video.
    """
    tick = 1 / rate if times is None else Fraction(1, 90000)
    times = [number / rate for number in range(count)] if times is None else times
    if options is None and codec == "libx264":
        options = {"preset": "veryfast", "x264-params": "keyint=24:scenecut=0:b-adapt=0"}
    width, height = size[::-1] if rotation % 180 else size
    stored_size = (round(width / pixel_aspect), height)

    with av.open(f"file:{path}", "w", container_options=dict(container_options or {})) as container:
        container.metadata.update(tags or {})
        sound = _add_sound(container) if sound_seconds else None
        stream = container.add_stream(codec, rate, dict(options or {}))
        stream.codec_context.width, stream.codec_context.height = stored_size
        stream.codec_context.pix_fmt = pixel_format
        stream.codec_context.time_base = tick
        stream.codec_context.sample_aspect_ratio = pixel_aspect
        if rotation or mirrored:
            stream.set_display_rotation(rotation, hflip=mirrored)
        if sound:
            _write_silence(container, sound, sound_seconds)
        for number, time in enumerate(times):
            shown = numbered_picture(number, size, background(number) if background else None)
            stored = np.rot90(np.fliplr(shown) if mirrored else shown, -rotation // 90)
            frame = av.VideoFrame.from_ndarray(cv2.resize(stored, stored_size), "rgb24")
            frame.pts, frame.time_base = round(time / tick), tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def sound_file(path: Path, *, cover_art: bool = False) -> Path:
    """Write a second of silence with no video, in a container that takes AAC, such as MP4."""
    with av.open(f"file:{path}", "w") as container:
        sound = _add_sound(container)
        if cover_art:
            cover = container.add_stream("png")
            (cover.codec_context.width, cover.codec_context.height), cover.codec_context.pix_fmt = (
                SIZE,
                "rgb24",
            )
            cover.disposition = av.stream.Disposition.attached_pic
            container.mux(cover.encode(av.VideoFrame.from_ndarray(scenery(0), "rgb24")))
            container.mux(cover.encode())
        _write_silence(container, sound, 1)
    return path


def video_with_late_streams(path: Path, count: int) -> Path:
    """Numbered MPEG-TS, with other streams too far from either end for a probe to meet them."""
    options = {"mpegts_start_pid": "600", "mpegts_service_id": "2"}
    late = numbered_video(path, 5, sound_seconds=1, container_options=options).read_bytes()
    data = numbered_video(path, count, size=(128, 72)).read_bytes()
    stuffing = b"\x47\x1f\xff\x10".ljust(TS_PACKET, b"\xff") * 2000
    place = len(data) * 9 // 10 // TS_PACKET * TS_PACKET
    path.write_bytes(data[:place] + late + stuffing + data[place:])
    return path


def truncate(path: Path, kept: float) -> Path:
    """Cut a file short in place, keeping the given share of its bytes."""
    data = path.read_bytes()
    path.write_bytes(data[: int(len(data) * kept)])
    return path


def _add_sound(container: OutputContainer) -> av.AudioStream:
    return container.add_stream("aac", SAMPLE_RATE, layout="mono")


def _write_silence(container: OutputContainer, stream: av.AudioStream, seconds: float) -> None:
    samples = np.zeros((1, round(seconds * SAMPLE_RATE)), np.float32)
    frame = av.AudioFrame.from_ndarray(samples, "fltp", "mono")
    frame.sample_rate, frame.pts = SAMPLE_RATE, 0
    container.mux(stream.encode(frame))
    container.mux(stream.encode())
