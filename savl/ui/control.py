"""A page's control socket: actions and its playhead come in; answers, views and scores go out."""

import asyncio
from contextlib import suppress
from typing import Annotated, Literal

from pydantic import Field, JsonValue, TypeAdapter

from savl.errors import SavlError, explanation
from savl.pipeline.sessions.session import Session
from savl.ui.actions import attempt
from savl.ui.channel import Channel
from savl.ui.fields import Id, Message, Operator, Time
from savl.ui.inbox import Inbox
from savl.ui.reversals import reversal
from savl.ui.view_changes import ViewChanges

_SECONDS_BETWEEN_VIEWS = 0.1
_REST_PER_SECOND_OF_WORK = 3
"""A long log is refreshed less often, so that it never takes the processor from the picture."""
_SECONDS_BETWEEN_PLAYHEAD_SAVES = 2
_SECONDS_BETWEEN_PROBLEMS = 2
_STEPS_TOLD = 100
"""How far a page can undo or redo without hearing from the server."""


class Hello(Message):
    kind: Literal["hello"]
    operator: Operator


class Act(Message):
    kind: Literal["act"]
    id: Id
    action: JsonValue
    """Checked later, so that a faulty one can be refused by its id."""


class Look(Message):
    kind: Literal["look"]
    source: Id
    time: Time


_MESSAGE: TypeAdapter[Hello | Act | Look] = TypeAdapter(
    Annotated[Hello | Act | Look, Field(discriminator="kind")]
)


class Control:
    def __init__(self, session: Session, channel: Channel) -> None:
        self._session = session
        self._channel = channel
        self._operator = ""
        self._inbox = Inbox(self._answer, lambda cause: channel.send("delay", cause=cause))
        self._look: Look | None = None
        self._view_is_stale = asyncio.Event()
        self._scores_are_stale = asyncio.Event()
        self._playhead_moved = asyncio.Event()

    async def serve(self) -> None:
        loop = asyncio.get_running_loop()

        def on_change() -> None:
            loop.call_soon_threadsafe(self._view_is_stale.set)

        unsubscribe = self._session.subscribe(on_change)
        try:
            await self._channel.serve(
                self._listen,
                self._inbox.keep_trying,
                self._send_views,
                self._send_scores,
                self._keep_playhead,
                finish=self._save_playhead,
            )
        finally:
            unsubscribe()
            self._session.look_away(self)

    async def _listen(self) -> None:
        while True:
            match await self._channel.receive(_MESSAGE):
                case Hello(operator=operator):
                    self._operator = operator
                    await self._channel.send(
                        "welcome", steps=await self._channel.on_thread(self._steps)
                    )
                case Act() as act:
                    await self._inbox.take(act)
                case Look(source=source) as look if source in self._session.clips:
                    if self._look is None or self._look.source != source:
                        await self._channel.on_thread(self._save_playhead)
                        self._view_is_stale.set()
                    self._look = look
                    self._scores_are_stale.set()
                    self._playhead_moved.set()

    async def _answer(self, act: Act) -> None:
        on_thread = self._channel.on_thread
        refusal = await on_thread(attempt, self._session, act.id, act.action, self._operator)
        steps = await on_thread(self._steps)
        undid = await on_thread(self._reversal, act.id)
        await self._channel.send("answer", id=act.id, refusal=refusal, steps=steps, reversal=undid)

    async def _send_views(self) -> None:
        changes = ViewChanges(self._session)
        while True:
            look = await self._look_after(self._view_is_stale)
            try:
                view = await asyncio.to_thread(changes.of, look.source)
            except Exception as error:
                await self._tell_of(error, "Showing the log")
                changes = ViewChanges(self._session)  # It may count as sent what was not.
            else:
                await self._channel.send("view", **view)
            self._scores_are_stale.set()
            rest = changes.seconds_worked * _REST_PER_SECOND_OF_WORK
            await asyncio.sleep(max(rest, _SECONDS_BETWEEN_VIEWS))

    async def _send_scores(self) -> None:
        while True:
            look = await self._look_after(self._scores_are_stale)
            try:
                scores = await asyncio.to_thread(
                    self._session.look_at, look.source, look.time, viewer=self
                )
            except Exception as error:
                await self._tell_of(error, "Showing the scores")
            else:
                await self._channel.send("scores", scores=scores)

    async def _tell_of(self, error: Exception, activity: str) -> None:
        """Whatever else fails, the socket stays open for actions."""
        await self._channel.send("problem", problem=explanation(error, activity))
        await asyncio.sleep(_SECONDS_BETWEEN_PROBLEMS)

    async def _keep_playhead(self) -> None:
        while True:
            await self._look_after(self._playhead_moved)
            await asyncio.to_thread(self._save_playhead)
            await asyncio.sleep(_SECONDS_BETWEEN_PLAYHEAD_SAVES)

    async def _look_after(self, event: asyncio.Event) -> Look:
        """Wait for `event`, and give the page's latest playhead."""
        while True:
            await event.wait()
            event.clear()
            if self._look:
                return self._look

    def _steps(self) -> dict[str, list[str]] | None:
        """What the operator can undo and redo, or None if the project cannot be read."""
        try:
            history = self._session.logbook.history()
        except SavlError:
            return None
        return {
            "done": history.to_undo(self._operator)[-_STEPS_TOLD:],
            "undone": list(history.to_redo(self._operator))[-_STEPS_TOLD:],
        }

    def _reversal(self, id_: str) -> dict[str, str | None] | None:
        with suppress(SavlError):
            return reversal(self._session, id_)
        return None

    def _save_playhead(self) -> None:
        # If the disk has failed, the next key press says so; a playhead is not worth a message.
        with suppress(SavlError):
            if look := self._look:
                self._session.save_playhead(look.source, look.time, self._operator)
