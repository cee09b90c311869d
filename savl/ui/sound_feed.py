"""A page's sound socket: each request is answered with the next block of its segment."""

from collections.abc import Generator
from contextlib import suppress

from pydantic import TypeAdapter

from savl.errors import SavlError
from savl.media.sound import SAMPLE_RATE
from savl.pipeline.session import Session
from savl.ui.channel import Channel
from savl.ui.fields import Id, Message, Time, open_clip
from savl.ui.packets import packet

_SAMPLE_TYPE = "<f4"


class Segment(Message):
    """The sound of a source from a time. Asking again for the same one continues it."""

    segment: int
    source: Id
    time: Time


_MESSAGE = TypeAdapter(Segment)


class SoundFeed:
    """A packet's body is all its left samples and then all its right ones."""

    def __init__(self, session: Session, channel: Channel) -> None:
        self._session = session
        self._channel = channel
        self._playing: tuple[Segment, Generator[bytes, None, None]] | None = None

    async def serve(self) -> None:
        await self._channel.serve(self._answer, finish=self._close)

    async def _answer(self) -> None:
        while True:
            wanted = await self._channel.receive(_MESSAGE)
            if block := await self._channel.on_thread(self._next, wanted):
                await self._channel.send_bytes(block)

    def _next(self, wanted: Segment) -> bytes | None:
        if self._playing is None or self._playing[0] != wanted:
            self._close()
            self._playing = wanted, self._packets(wanted)
        return next(self._playing[1], None)

    def _packets(self, wanted: Segment) -> Generator[bytes, None, None]:
        # Whatever stops a source from being read is reported with its pictures.
        with suppress(SavlError), open_clip(self._session, wanted.source).open(threads=1) as source:
            for sound in source.sound(wanted.time):
                body = sound.samples.astype(_SAMPLE_TYPE).tobytes()
                stamp = wanted.source, wanted.segment, sound.time, sound.end
                yield packet(body, *stamp, rate=SAMPLE_RATE)

    def _close(self) -> None:
        if self._playing:
            self._playing[1].close()
