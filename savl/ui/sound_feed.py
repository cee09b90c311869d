"""A page's sound socket: each request is answered with the next block of its segment."""

import asyncio
from collections.abc import Generator
from contextlib import suppress

from pydantic import Field, TypeAdapter

from savl.errors import SavlError, explanation
from savl.media.mixing import Mixer
from savl.media.sound_tracks import SAMPLE_RATE
from savl.media.source import Source
from savl.pipeline.sessions.session import Session
from savl.ui.channel import Channel
from savl.ui.fields import Id, Message, Time, open_clip
from savl.ui.meters import layout_id, meters
from savl.ui.packets import packet

_SAMPLE_TYPE = "<f4"
_MOST_REQUESTS = 64
_MOST_CHOICES = 16


class Choice(Message):
    """The indexes of the channels to mix, wherever the sound's tracks have this `layout_id`."""

    layout: Id
    heard: list[int]


class Segment(Message):
    """The sound of a source from a time. Asking again for the same one continues it."""

    segment: int
    source: Id
    time: Time
    choices: list[Choice] = Field(default=[], max_length=_MOST_CHOICES)
    """Several, since the tracks may change as a source plays."""


_MESSAGE = TypeAdapter(Segment)


class SoundFeed:
    """A packet's body is the mix: all its left samples and then all its right ones."""

    def __init__(self, session: Session, channel: Channel) -> None:
        self._session = session
        self._channel = channel
        self._playing: tuple[Segment, Generator[bytes]] | None = None
        self._source: Source | None = None
        self._wanted: Segment | None = None
        self._requests: asyncio.Queue[Segment] = asyncio.Queue(_MOST_REQUESTS)

    async def serve(self) -> None:
        await self._channel.serve(self._listen, self._answer, finish=self._close)

    async def _listen(self) -> None:
        try:
            while True:
                self._want(wanted := await self._channel.receive(_MESSAGE))
                with suppress(asyncio.QueueFull):
                    self._requests.put_nowait(wanted)
        finally:
            self._want(None)

    def _want(self, wanted: Segment | None) -> None:
        """A live source may be waiting for sound that never comes, or that is no longer wanted."""
        if wanted != self._wanted:
            self._wanted, source = wanted, self._source
            while not self._requests.empty():
                self._requests.get_nowait()
            if source:
                source.interrupt()

    async def _answer(self) -> None:
        while True:
            wanted = await self._requests.get()
            try:
                block = await self._channel.on_thread(self._next, wanted)
            except Exception as error:
                await self._channel.send("problem", problem=explanation(error, "The sound"))
            else:
                if block:
                    await self._channel.send_bytes(block)

    def _next(self, wanted: Segment) -> bytes | None:
        if self._playing is None or self._playing[0] != wanted:
            self._close()
            self._playing = wanted, self._packets(wanted)
        return next(self._playing[1], None)

    def _packets(self, wanted: Segment) -> Generator[bytes]:
        # Whatever stops a source from being read is reported with its pictures.
        with suppress(SavlError), open_clip(self._session, wanted.source).open(threads=1) as source:
            # In this order, a change of mind either interrupts the sound or is seen before it.
            sounds, self._source = source.sound(wanted.time), source
            mixer, heard = Mixer(), {each.layout: set(each.heard) for each in wanted.choices}
            for sound in sounds if wanted == self._wanted else ():
                mix = mixer.stereo(sound, heard.get(layout_id(sound.tracks)))
                body = mix.samples.astype(_SAMPLE_TYPE).tobytes()
                facts = {"rate": SAMPLE_RATE} | meters(sound)
                yield packet(body, wanted.source, wanted.segment, sound.time, sound.end, **facts)

    def _close(self) -> None:
        if self._playing:
            self._playing[1].close()
