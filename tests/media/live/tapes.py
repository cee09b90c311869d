"""Feeding a tape, and reading back what is on it."""

from dataclasses import replace
from fractions import Fraction
from unittest.mock import patch

from savl.media.live import clock
from savl.media.live.address import Address
from savl.media.live.feed import Feed
from savl.media.live.tape import Tape
from savl.media.live.tape_source import TapeSource
from tests.senders import until
from tests.tones import tone_onsets
from tests.videos import RATE, read_number


def receive(path, **choices):
    """The feed of a file that is read as if live, to its end.

    It all arrives at one moment, so that a busy machine is not taken for a lost signal.
    """
    address, now = Address("test", str(path), reconnects=False), clock.now()
    with (
        patch.object(clock, "now", lambda: now),
        Feed(address, path.parent / "recordings", **choices) as feed,
    ):
        until(lambda: feed.status().ended)
    return feed


def receive_bytes(folder, data, **choices):
    (folder / "feed.ts").write_bytes(data)
    return receive(folder / "feed.ts", **choices).tape


def pid_of(packet):
    """The stream that a packet of MPEG-TS belongs to."""
    return int.from_bytes(packet[1:3]) & 0x1FFF


def shown(frames):
    return [(frame.time, read_number(frame.picture())) for frame in frames]


def played(tape):
    """Each frame's time and number, which must be the same from memory as from the disk."""
    with TapeSource(tape) as remembered, TapeSource(Tape.load(tape.folder)) as recorded:
        frames = shown(remembered.frames())
        assert shown(recorded.frames()) == frames
    return frames


def steady(numbers):
    return [(index / RATE, number) for index, number in enumerate(numbers)]


def files(tape):
    return [tape.folder / take.file for take in tape.manifest.takes if take.file]


def sounds(tape, start=0):
    with TapeSource(tape) as source:
        return list(source.sound(Fraction(start)))


def onsets(tape, start=0):
    """In any channel."""
    blocks = sounds(tape, start)
    return tone_onsets(replace(b, samples=abs(b.samples).max(0, keepdims=True)) for b in blocks)
