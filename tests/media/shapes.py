"""Video of one figure, stored in many shapes, and how that figure is seen.

As displayed it is a white square on black, with a red mark in its top left quarter.
"""

import struct
from fractions import Fraction

import av
import cv2
import numpy as np

from tests.videos import RATE

PART = 12
"""The frames in each part of a video."""
SQUARE = 48
_UNTIL_THE_NEXT = 0b01001
_ENCLOSING_BOXES = (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"avc1")


def figure(size):
    width, height = size
    picture = np.zeros((height, width, 3), np.uint8)
    square = picture[(height - SQUARE) // 2 :, (width - SQUARE) // 2 :][:SQUARE, :SQUARE]
    square[:] = 255
    square[6:14, 6:22] = 255, 0, 0
    return picture


def assert_is_figure(picture):
    """It is upright, unmirrored and in proportion, at whatever scale."""
    left, top, width, height = cv2.boundingRect((picture[..., 0] > 128).astype(np.uint8))
    assert abs(width - height) <= 2, f"The square is {width} by {height}."
    red = (picture[..., 0] > 128) & (picture[..., 0] // 2 > picture[..., 1])
    y, x = np.argwhere(red).mean(axis=0)
    place = (x - left) / width * SQUARE, (y - top) / height * SQUARE
    assert np.allclose(place, (13.5, 9.5), atol=1.5), f"The mark is at {place}."


def part(size, pixel_aspect=Fraction(1), *, turns=0, mirrored=False, late=False, codec="libx264"):
    """The packets of a figure displayed at `size`.

    An SEI message tells a player to turn it anticlockwise by quarters, and to mirror it. One that
    is `late` follows its key frame.
    """
    shown = figure(size)
    stored = np.rot90(np.fliplr(shown) if mirrored else shown, -turns)
    stored = cv2.resize(stored, (round(stored.shape[1] / pixel_aspect), stored.shape[0]))
    encoder = av.CodecContext.create(codec, "w")
    encoder.height, encoder.width = stored.shape[:2]
    encoder.pix_fmt, encoder.time_base, encoder.framerate = "yuv420p", 1 / RATE, RATE
    encoder.sample_aspect_ratio, encoder.gop_size, encoder.max_b_frames = pixel_aspect, PART // 2, 2
    encoder.options = {
        "libx264": {"x264-params": "b-adapt=0"},
        "libx265": {"x265-params": "log-level=none:open-gop=0:pools=none"},
        "mpeg2video": {"flags": "+cgop", "sc_threshold": "1000000000"},
    }[codec]
    packets = []
    for number in range(PART):
        frame = av.VideoFrame.from_ndarray(stored, "rgb24")
        frame.pts = number
        packets += encoder.encode(frame)
    packets += encoder.encode()
    payload = (mirrored << 22 | turns << 19 | _UNTIL_THE_NEXT).to_bytes(3)
    message = b"\0\0\0\x01\x06\x2f\x03" + payload + b"\x80" if turns or mirrored else b""

    def data(packet):
        told = message if packet.is_keyframe else b""
        return bytes(packet) + told if late else told + bytes(packet)

    return encoder.codec.canonical_name, [(data(packet), packet) for packet in packets]


def joined(path, *parts):
    """A transport stream of one part after another."""
    with av.open(path, "w") as container:
        stream = container.add_mux_stream(parts[0][0], RATE, width=16, height=16)
        for number, (_, packets) in enumerate(parts):
            for data, coded in packets:
                packet = av.Packet(data)
                packet.pts, packet.dts = (t + PART * (number + 1) for t in (coded.pts, coded.dts))
                packet.stream, packet.time_base = stream, 1 / RATE
                packet.is_keyframe, packet.duration = coded.is_keyframe, 1
                container.mux(packet)
    return path


def remuxed(path, suffix, pixel_aspect=None, through="null"):
    """The same packets in another container, which may state a pixel aspect of its own."""
    copy = path.with_name(f"remuxed{suffix}")
    with av.open(path) as original, av.open(copy, "w") as container:
        stream = container.add_stream_from_template(original.streams.video[0], opaque=True)
        if pixel_aspect:
            stream.sample_aspect_ratio = pixel_aspect
        change = av.bitstream.BitStreamFilterContext(through, original.streams.video[0])
        for packet in original.demux(video=0):
            for changed in change.filter(packet if packet.size else None):
                changed.stream = stream
                container.mux(changed)
    return copy


def with_clean_aperture(path, size, offset):
    """Give an H.264 MOV a `clap` box, whose centre is `offset` from the picture's."""
    data = bytearray(path.read_bytes())
    ratios = (number for value in (*size, *offset) for number in (value, 1))
    box = struct.pack(">I4s8i", 40, b"clap", *ratios)
    place = data.rindex(b"moov")
    for name in _ENCLOSING_BOXES:
        place = data.index(name, place)
        data[place - 4 : place] = (int.from_bytes(data[place - 4 : place]) + len(box)).to_bytes(4)
    place = data.index(b"avcC", place) - 4
    path.write_bytes(data[:place] + box + data[place:])
    return path


def bordered(path):
    """A MOV of the figure at 128 × 72, stored amid white that its clean aperture hides."""
    stored = np.pad(figure((128, 72)), [(16, 8), (8, 24), (0, 0)], constant_values=255)
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", RATE)
        stream.cctx.height, stream.cctx.width = stored.shape[:2]
        for _ in range(PART):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(stored, "rgb24")))
        container.mux(stream.encode())
    return with_clean_aperture(path, (128, 72), (-8, 4))


CHANGES = {
    "size": [((128, 72), {}), ((72, 128), {}), ((192, 108), {})],
    "pixel aspect": [((96, 72), {}), ((128, 72), {"pixel_aspect": Fraction(4, 3)}), ((96, 72), {})],
    "size and aspect": [((128, 72), {"pixel_aspect": Fraction(2)}), ((160, 96), {})],
    "rotation": [((128, 72), {}), ((72, 128), {"turns": 1}), ((128, 72), {"turns": 2})],
    "rotation that ends": [((72, 128), {"turns": 3}), ((128, 72), {})],
    "mirroring": [((128, 72), {}), ((128, 72), {"mirrored": True}), ((128, 72), {})],
}


def changing(folder, change, codec="libx264"):
    """A transport stream with one of the `CHANGES`, and the size that each frame is shown at."""
    parts = [part(size, codec=codec, **details) for size, details in CHANGES[change]]
    sizes = [size for size, _ in CHANGES[change] for _ in range(PART)]
    return joined(folder / "changing.ts", *parts), sizes
