"""A page's picture socket: it cues a time, and is sent as many frames as it gives credit for."""

import asyncio
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from savl.errors import explanation
from savl.media.live.tape_source import at_or_before
from savl.pipeline.sessions.session import Session
from savl.ui.channel import Channel
from savl.ui.fields import Id, Message, Time, open_clip
from savl.ui.projector import Projector

_MAX_STRIDE = 1000
_MAX_SIDE = 8192


class Cue(Message):
    """Begin a new segment. Frames echo its number, so the page can drop those of earlier ones."""

    kind: Literal["cue"]
    segment: int
    source: Id
    time: Time | None
    """None is the live edge, which is then followed."""
    stride: int = Field(ge=1, le=_MAX_STRIDE)
    """Fast playback takes one frame in this many."""
    reverse: bool = False
    back: bool = False
    """Whether a time in a gap means the last frame before it, and not the first after."""


class Credit(Message):
    kind: Literal["credit"]
    frames: int
    """How many frames of the segment may have been sent, counting from its start."""
    side: int = Field(ge=1, le=_MAX_SIDE)
    """The longest side of the picture on the page's screen."""


_MESSAGE: TypeAdapter[Cue | Credit] = TypeAdapter(
    Annotated[Cue | Credit, Field(discriminator="kind")]
)


class PictureFeed:
    def __init__(self, session: Session, channel: Channel) -> None:
        self._session = session
        self._channel = channel
        self._projector = Projector()
        self._cue: Cue | None = None
        self._credit: Credit | None = None
        self._asked = asyncio.Event()

    async def serve(self) -> None:
        await self._channel.serve(self._listen, self._play, finish=self._projector.close)

    async def _listen(self) -> None:
        try:
            while True:
                match await self._channel.receive(_MESSAGE):
                    case Cue() as cue:
                        self._cue, self._credit = cue, None
                        self._projector.interrupt()
                    case Credit() as credit:
                        self._credit = credit
                self._asked.set()
        finally:
            self._projector.interrupt()

    async def _play(self) -> None:
        played = None
        while True:
            while self._cue is None or self._cue is played:
                await self._next_request()
            played = self._cue
            try:
                await self._play_segment(played)
            except Exception as error:
                problem = explanation(error, "Playing")
                await self._channel.send("end", segment=played.segment, problem=problem)

    async def _play_segment(self, cue: Cue) -> None:
        clip, sent = open_clip(self._session, cue.source), 0
        time = cue.time
        if cue.back and clip.tape and time is not None:
            time = at_or_before(clip.tape, time)
        await self._channel.on_thread(
            self._projector.cue, clip, cue.segment, time, cue.stride, cue.reverse
        )
        while self._cue is cue:
            if self._credit is None or sent >= self._credit.frames:
                await self._next_request()
            elif packet := await self._channel.on_thread(self._projector.next, self._credit.side):
                await self._channel.send_bytes(packet)
                sent += 1
            else:
                await self._channel.send("end", segment=cue.segment, problem=None)
                return

    async def _next_request(self) -> None:
        await self._asked.wait()
        self._asked.clear()
